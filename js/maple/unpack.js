// Makes objects from what `src/node/maple/pack.rs` wrote.
'use strict'

const { Form, KINDS } = require('./sections.js')

/** @import { Kind } from './sections.js' */
/** @import { MapleBlockInfo, MapleData, MapleSection } from './types.js' */

/** @typedef {{ words: ArrayBuffer, bytes: ArrayBuffer }} Tape */

const NUL = 0
const LINE_FEED = 10

class Unpacker {
  #words
  #bytes
  #at = 0
  #bytesAt = 0
  /** @type {string[]} */
  #strings = []
  /** The bytes of each string that is not UTF-8, so that it can be written back. @type {Map<string, Uint8Array>} */
  spellings = new Map()
  /** The reverse of `spellings`, with the bytes read as Latin-1. @type {Map<string, string>} */
  #textsBySpelling = new Map()

  /** @param {Tape} tape */
  constructor({ words, bytes }) {
    this.#words = new Uint32Array(words)
    this.#bytes = Buffer.from(bytes)
  }

  word() {
    return this.#words[this.#at++]
  }

  uint64() {
    return BigInt(this.word()) | (BigInt(this.word()) << 32n)
  }

  string() {
    return this.#strings[this.word()]
  }

  /**
   * @template T
   * @param {(tape: Unpacker) => T} read
   * @returns {T[]}
   */
  #list(read) {
    const items = new Array(this.word())
    for (let index = 0; index < items.length; index++) items[index] = read(this)
    return items
  }

  #blob() {
    const start = this.#bytesAt
    this.#bytesAt += this.word()
    return this.#bytes.subarray(start, this.#bytesAt)
  }

  /**
   * Reads a list of texts, each of which ends with the byte `terminator`.
   * @param {number} terminator
   * @returns {string[]}
   */
  #texts(terminator) {
    const bytes = this.#bytes
    let start = this.#bytesAt
    const texts = this.#list(() => {
      let end = start
      while (bytes[end] !== terminator) end++
      let text = bytes.toString('utf8', start, end)
      if (text.includes('\ufffd')) text = this.#keepSpelling(text, bytes.subarray(start, end))
      start = end + 1
      return text
    })
    // Steps over the bytes that were just read.
    this.#blob()
    return texts
  }

  /**
   * Keeps the bytes of a text that is not UTF-8, and returns the string that stands for them. If other bytes read as
   * the same text, this one gets a number, so that each is written back as it was.
   * @param {string} text
   * @param {Buffer} spelling
   * @returns {string}
   */
  #keepSpelling(text, spelling) {
    const key = spelling.toString('latin1')
    let unique = this.#textsBySpelling.get(key)
    if (unique !== undefined) return unique
    unique = text
    while (this.spellings.has(unique)) unique += `#${this.spellings.size}`
    this.spellings.set(unique, spelling)
    this.#textsBySpelling.set(key, unique)
    return unique
  }

  /** @param {Kind} kind */
  #block({ name, read }) {
    const module = this.string()
    const items = this.#list(/** @type {(tape: Unpacker) => unknown} */ (read))
    if (name === 'bbInfo') {
      for (const item of /** @type {MapleBlockInfo[]} */ (items)) item.counters = this.#list(tape => tape.word())
    }
    return { module, items }
  }

  #section() {
    const type = this.word()
    const form = this.word()
    const kind = KINDS.find(kind => kind.type === type && kind.form === form)
    if (!kind) return { name: 'unknown', type, blockCount: this.word(), bytes: new Uint8Array(this.#blob()) }
    const { name } = kind
    if (form === Form.BLOCKS) return { name, type, blocks: this.#list(() => this.#block(kind)) }
    if (form === Form.LITERALS) return { name, type, lines: this.#texts(LINE_FEED) }
    if (form === Form.FILE_DESC) return { name, type, packageName: this.string() }
    const items = this.#texts(LINE_FEED).map(name => {
      const count = this.uint64()
      return { name, count: count <= Number.MAX_SAFE_INTEGER ? Number(count) : count }
    })
    return { name, type, items }
  }

  /** @returns {MapleData} */
  profile() {
    /** @type {[number, number, number]} */
    const version = [this.word(), this.word(), this.word()]
    const checksum = this.word()
    const fileType = this.word()
    const headerSize = this.word()
    this.#strings = this.#texts(NUL)
    const sections = /** @type {MapleSection[]} */ (this.#list(() => this.#section()))
    return { version, checksum, fileType, headerSize, strings: this.#strings, sections }
  }
}

module.exports = { Unpacker }
