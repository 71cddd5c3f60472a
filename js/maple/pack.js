// Checks a profile's data, and writes it as the words and bytes that `src/node/maple/unpack.rs` reads.
'use strict'

const { checkChoice, checkInteger, toBytes } = require('../arguments.js')
const { failure, within, wrongType } = require('../errors.js')
const { keyOf } = require('../text-keys.js')
const { Form, KINDS } = require('./sections.js')

/** @import { Kind } from './sections.js' */
/** @import { MapleData } from './types.js' */

const MAX_UINT32 = 2 ** 32 - 1
/** In place of the number of a description's counters. */
const ABSENT = MAX_UINT32
const NAMES = [...KINDS.map(kind => kind.name), 'unknown']

/**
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
 * @param {(item: any) => void} visit
 * @param {(length: number) => void} [begin]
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
  /** @type {string[]} */
  #strings = []
  /** @type {Map<unknown, number>} */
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
   * @param {unknown} value
   * @param {string} [name]
   */
  string(value, name) {
    this.word(this.#positions.get(typeof value === 'string' && keyOf(this, value)) ?? this.#addString(value, name))
  }

  /**
   * @param {unknown} value
   * @returns {any}
   */
  object(value) {
    if (typeof value !== 'object' || value === null) throw wrongType(undefined, 'an object', value)
    return value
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
   * @param {unknown} list
   * @param {string} name
   * @param {(item: any) => void} write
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
    const blob = Buffer.alloc(size, terminator)
    let at = 0
    for (const text of texts) {
      const spelling = spellings.get(text)
      if (spelling) blob.set(spelling, at)
      at += (spelling?.length ?? blob.write(text, at)) + 1
    }
    this.#blobs.push(blob)
  }

  /**
   * @param {Kind} kind
   * @param {any} block
   */
  #block(kind, block) {
    const write = /** @type {NonNullable<Kind['write']>} */ (kind.write)
    /** @type {unknown[]} */
    const counterLists = []
    this.string(this.object(block).module, 'module')
    this.#list(block.items, 'items', item => {
      write(this, item)
      if (kind.name === 'bbInfo') counterLists.push(item.counters)
    })
    each(counterLists, 'items', counters => {
      if (counters === undefined) this.word(ABSENT)
      else this.#list(counters, 'counters', counter => this.uint32(counter))
    })
  }

  /** @param {any} section */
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

  /** @param {any} section */
  #section(section) {
    const name = checkChoice(this.object(section).name, 'name', NAMES)
    const kind = KINDS.find(kind => kind.name === name)
    if (!kind) return this.#unknown(section)
    const { type = kind.type } = section
    if (type !== kind.type) throw wrongType('type', `${kind.type}, the type of ${name}`, type)
    this.word(type)
    this.word(kind.form)
    if (kind.form === Form.BLOCKS) return this.#list(section.blocks, 'blocks', block => this.#block(kind, block))
    if (kind.form === Form.FILE_DESC) return this.string(section.packageName, 'packageName')
    /** @type {string[]} */
    const lines = []
    /** @type {unknown[]} */
    const counts = []
    if (kind.form === Form.LITERALS) {
      each(section.lines, 'lines', line => lines.push(checkText(line, undefined, '\n')))
    } else {
      each(section.items, 'items', item => {
        lines.push(checkText(this.object(item).name, 'name', '\n'))
        counts.push(item.count)
      })
    }
    this.#texts(lines, '\n')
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
    this.#list(sections, 'sections', section => this.#section(section))
    this.#texts(this.#strings, '\0')
    return [this.#words.subarray(0, this.#length), Buffer.concat(this.#blobs)]
  }
}

module.exports = { Packer }
