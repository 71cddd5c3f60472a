// Makes objects from what `src/node/maple/pack.rs` wrote.
'use strict'

const { Form, KINDS } = require('./sections.js')

/** @import { Kind } from './sections.js' */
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
  /** @type {Map<string, string>} */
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
    return this.#bytes.subarray(this.#bytesAt, (this.#bytesAt += this.word()))
  }

  /**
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
    this.#blob()
    return texts
  }

  /**
   * Other bytes may read as the same text, which then gets a number, so that each is written back as it was.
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
    const items = this.#list(/** @type {(tape: Unpacker) => any} */ (read))
    if (name === 'bbInfo') {
      for (const item of items) item.counters = this.#list(tape => tape.word())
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

  /** @returns {any} The data of a `MapleProfile`. */
  profile() {
    return {
      version: [this.word(), this.word(), this.word()],
      checksum: this.word(),
      fileType: this.word(),
      headerSize: this.word(),
      strings: (this.#strings = this.#texts(NUL)),
      sections: this.#list(() => this.#section()),
    }
  }
}

module.exports = { Unpacker }
