// Checks a profile's data, and writes it as the words and bytes that `src/node/maple/unpack.rs` reads.
'use strict'

const { checkChoice, checkInteger, toBytes } = require('../arguments.js')
const { failure, within, wrongType } = require('../errors.js')
const { keyOf } = require('../text-keys.js')
const { Form, KINDS, checkObject } = require('./sections.js')

/** @import { Kind } from './sections.js' */
/** @import { MapleData } from './types.js' */

const MAX_UINT32 = 2 ** 32 - 1
/** Written in place of a count, for a `bbInfo` item that has no `counters`. */
const ABSENT = MAX_UINT32
const NAMES = [...KINDS.map(kind => kind.name), 'unknown']

/**
 * Checks a string that the file ends with `terminator`, and that so must not hold it.
 * @param {unknown} value
 * @param {string | undefined} path
 * @param {string} terminator
 * @returns {string}
 */
function checkText(value, path, terminator) {
  if (typeof value === 'string' && !value.includes(terminator)) return value
  throw wrongType(path, `a string without ${terminator === '\0' ? 'NUL' : 'a line feed'}`, value)
}

/**
 * Visits each item, and says which one an error is about.
 * @param {unknown} list
 * @param {string} name
 * @param {(item: unknown) => void} visit
 * @param {(length: number) => void} [begin] Told the length before the first item is visited.
 */
function each(list, name, visit, begin) {
  if (!Array.isArray(list)) throw wrongType(name, 'an array', list)
  const { length } = list
  begin?.(length)
  let index = 0
  try {
    for (; index < length; index++) visit(list[index])
  } catch (error) {
    throw within(error, name, index)
  }
}

class Packer {
  #words = new Uint32Array(1024)
  #length = 0
  /** @type {Uint8Array[]} */
  #blobs = []
  /** The string table. @type {string[]} */
  #strings = []
  /** Where each string first is in the table. @type {Map<unknown, number>} */
  #positions = new Map()
  #spellings

  /** @param {Map<string, Uint8Array>} spellings The bytes of strings that were not UTF-8. */
  constructor(spellings) {
    this.#spellings = spellings
  }

  /** @param {number} word */
  word(word) {
    if (this.#length === this.#words.length) {
      const words = new Uint32Array(2 * this.#length)
      words.set(this.#words)
      this.#words = words
    }
    this.#words[this.#length++] = word
  }

  /**
   * @param {unknown} value
   * @param {string} name
   */
  uint8(value, name) {
    this.word(checkInteger(value, name, 0, 255))
  }

  /**
   * @param {unknown} value
   * @param {string} [name]
   */
  uint32(value, name = '') {
    this.word(checkInteger(value, name, 0, MAX_UINT32))
  }

  /**
   * @param {unknown} value
   * @param {string} path
   */
  uint64(value, path) {
    const wide = typeof value === 'bigint' ? value : BigInt(checkInteger(value, path, 0))
    if (wide !== BigInt.asUintN(64, wide)) {
      throw failure('ERR_PPROF_OUT_OF_RANGE', `expected an integer from 0 to 2^64 - 1, got ${wide}`, { path })
    }
    this.word(Number(BigInt.asUintN(32, wide)))
    this.word(Number(wide >> 32n))
  }

  /**
   * Writes a string as its position in the table, to which it is added if it is new.
   * @param {unknown} value
   * @param {string} [name]
   */
  string(value, name) {
    const known = typeof value === 'string' ? this.#positions.get(keyOf(this, value)) : undefined
    this.word(known ?? this.#addString(value, name))
  }

  /**
   * @param {unknown} value
   * @param {string} [name]
   * @returns {number}
   */
  #addString(value, name) {
    const position = this.#strings.push(checkText(value, name, '\0')) - 1
    const key = keyOf(this, this.#strings[position])
    if (!this.#positions.has(key)) this.#positions.set(key, position)
    return position
  }

  /**
   * Writes a list's length, and then its items.
   * @param {unknown} list
   * @param {string} name
   * @param {(item: unknown) => void} write
   */
  #list(list, name, write) {
    each(list, name, write, length => this.word(length))
  }

  /** @param {number} size */
  #size(size) {
    if (size > MAX_UINT32) throw failure('ERR_PPROF_TOO_LARGE', `${size} bytes are more than the format can hold`)
    this.word(size)
  }

  /**
   * Writes texts as one run of bytes, each with `terminator` after it.
   * @param {string[]} texts
   * @param {string} terminator
   */
  #texts(texts, terminator) {
    const spellings = this.#spellings
    let size = 0
    for (let index = 0; index < texts.length && size <= MAX_UINT32; index++) {
      size += (spellings.get(texts[index])?.length ?? Buffer.byteLength(texts[index])) + 1
    }
    this.#size(size)
    // Filled with the terminator, which then stays in the gap after each text.
    const blob = Buffer.alloc(size, terminator)
    let at = 0
    for (const text of texts) {
      const spelling = spellings.get(text)
      if (spelling) blob.set(spelling, at)
      const length = spelling ? spelling.length : blob.write(text, at)
      at += length + 1
    }
    this.#blobs.push(blob)
  }

  /**
   * Writes one module's items. In a `bbInfo` block, the counters of all the items follow them.
   * @param {Kind} kind
   * @param {Record<string, unknown>} block
   */
  #block(kind, block) {
    const write = /** @type {NonNullable<Kind['write']>} */ (kind.write)
    /** @type {unknown[]} */
    const counterLists = []
    this.string(block.module, 'module')
    this.#list(block.items, 'items', item => {
      write(this, item)
      if (kind.name === 'bbInfo') counterLists.push(/** @type {{ counters?: unknown }} */ (item).counters)
    })
    each(counterLists, 'items', counters => {
      if (counters === undefined) this.word(ABSENT)
      else this.#list(counters, 'counters', counter => this.uint32(counter))
    })
  }

  /** @param {Record<string, unknown>} section */
  #unknown({ type, blockCount = 0, bytes }) {
    const known = KINDS.find(kind => kind.type === type)
    if (known) throw failure('ERR_PPROF_INVALID_ARGUMENT', `${type} is the type of ${known.name}`, { path: 'type' })
    this.uint8(type, 'type')
    this.word(Form.UNKNOWN)
    this.uint8(blockCount, 'blockCount')
    const copy = toBytes(bytes, 'bytes').slice()
    this.#size(copy.length)
    this.#blobs.push(copy)
  }

  /** @param {Record<string, unknown>} section */
  #section(section) {
    const name = checkChoice(section.name, 'name', NAMES)
    const kind = KINDS.find(kind => kind.name === name)
    if (!kind) return this.#unknown(section)
    const { type = kind.type } = section
    if (type !== kind.type) throw wrongType('type', `${kind.type}, the type of ${name}`, type)
    this.word(kind.type)
    this.word(kind.form)
    if (kind.form === Form.BLOCKS) {
      return this.#list(section.blocks, 'blocks', block => this.#block(kind, checkObject(block)))
    }
    if (kind.form === Form.FILE_DESC) return this.string(section.packageName, 'packageName')
    if (kind.form === Form.LITERALS) return this.#literals(section)
    return this.#blockText(section)
  }

  /** @param {Record<string, unknown>} section */
  #literals(section) {
    /** @type {string[]} */
    const lines = []
    each(section.lines, 'lines', line => lines.push(checkText(line, undefined, '\n')))
    this.#texts(lines, '\n')
  }

  /**
   * Writes all the names of a `bbText` section, and then all its counts.
   * @param {Record<string, unknown>} section
   */
  #blockText(section) {
    /** @type {string[]} */
    const names = []
    /** @type {unknown[]} */
    const counts = []
    each(section.items, 'items', value => {
      const item = checkObject(value)
      names.push(checkText(item.name, 'name', '\n'))
      counts.push(item.count)
    })
    this.#texts(names, '\n')
    each(counts, 'items', count => this.uint64(count, 'count'))
  }

  /**
   * @param {Required<MapleData>} data
   * @returns {[words: Uint32Array, bytes: Uint8Array]}
   */
  profile({ version, checksum, fileType, headerSize, strings, sections }) {
    if (!Array.isArray(version) || version.length !== 3) throw wrongType('version', 'three numbers', version)
    for (let part = 0; part < 3; part++) this.uint8(version[part], `version[${part}]`)
    this.uint32(checksum, 'checksum')
    this.uint8(fileType, 'fileType')
    this.uint32(headerSize, 'headerSize')
    each(strings, 'strings', text => this.#addString(text))
    this.#list(sections, 'sections', section => this.#section(checkObject(section)))
    this.#texts(this.#strings, '\0')
    return [this.#words.subarray(0, this.#length), Buffer.concat(this.#blobs)]
  }
}

module.exports = { Packer }
