// `StringTable`, and how it goes onto the tape and comes off it.
'use strict'

const { checkString, deliver, fill, isBinary, listLength, toBytes } = require('../arguments.js')
const { backend } = require('./backend.js')
const { withTape } = require('./packer.js')

/** @import { MessageType } from './types.js' */
/** @import { Packer } from './packer.js' */
/** @import { Unpacker } from './unpacker.js' */

// Loaded on first use, since each file adds to a cold start.
const errors = () => require('../errors.js')
const tableBytes = () => require('./table-bytes.js')

/**
 * For each table, by index, the bytes of its entries that were not UTF-8, as in labels that Go writes. Such an
 * entry reads with U+FFFD in it, and encodes back to its own bytes for as long as it still equals `text`.
 * Every table of ours is a key, which tells it from one of pprof-format's.
 * @type {WeakMap<object, Map<number, { text: string, bytes: Uint8Array }> | undefined>}
 */
const originals = new WeakMap()

/**
 * @param {object} table
 * @param {number} index
 * @param {string} text
 * @param {Uint8Array} bytes
 */
function keepOriginal(table, index, text, bytes) {
  const kept = originals.get(table) ?? new Map()
  kept.set(index, { text, bytes })
  originals.set(table, kept)
}

const emptyTableToken = Symbol('emptyTableToken')

/** The table's field in a pprof profile. */
const PPROF_FIELD = 6

/** Shorter texts are their own keys, so most programs never load `text-keys.js`. */
const LONG_TEXT = 2 ** 13

/**
 * A table by itself, as a message that has only that field.
 * @type {MessageType}
 */
const TYPE = {
  package: 'pprof',
  name: 'StringTable',
  pack: (tape, at, list, path) => packStringTable(tape, tape.integer(at, 1, path), list[0], path),
  unpack: unpackStringTable,
  schema: () => require('../generated/pprof-schema.js')(TYPE, StringTable),
}

/** The strings of a profile. `strings` is what gets written, and callers may edit it, so the rest is only a cache. */
class StringTable {
  /**
   * The index of each text. It may be stale, so every hit is checked against `strings`.
   * @type {Map<unknown, number>}
   */
  #positions = new Map()
  /** The array that `#positions` describes, and how much of it. @type {string[]} */
  #indexed
  #indexedLength = 0
  /** The index of each `String` object and buffer that was added. @type {WeakMap<object, number> | undefined} */
  #objects

  /** @param {typeof emptyTableToken} [token] Leaves out the empty string at index 0. */
  constructor(token) {
    /** @type {string[]} */
    this.strings = this.#indexed = token === emptyTableToken ? [] : ['']
    originals.set(this, undefined)
  }

  /**
   * @param {string} value
   * @returns {number}
   */
  dedup(value) {
    if (typeof value === 'number') return value
    const position = this.#positions.get(value)
    return position !== undefined && this.strings[position] === value ? position : this.#add(value)
  }

  /**
   * The slow half of `dedup`, for a value that the cache did not have.
   * @param {string} value
   * @returns {number}
   */
  #add(value) {
    if (typeof value !== 'string') return this.#addObject(value)
    const strings = this.strings
    if (strings !== this.#indexed || strings.length !== this.#indexedLength) this.#catchUp()
    const key = this.#key(value)
    const position = this.#positions.get(key)
    if (position !== undefined && strings[position] === value) return position
    this.#positions.set(key, strings.length)
    this.#indexedLength = strings.push(value)
    return this.#indexedLength - 1
  }

  /**
   * Adds a `String` object or a buffer of UTF-8. As in pprof-format, each equals only itself.
   * @param {object} value
   * @returns {number}
   */
  #addObject(value) {
    const isText = Object.prototype.toString.call(value) === '[object String]'
    if (!isText && !isBinary(value)) throw errors().wrongType('value', 'a string, its bytes or a number', value)
    const text = isText ? String(value) : tableBytes().decodeUtf8(toBytes(value, 'value'))
    const known = this.#objects?.get(value)
    if (known !== undefined && this.strings[known] === text) return known
    // The new entry is counted as indexed but left out of `#positions`, so an equal string will not find it.
    this.#catchUp()
    if (isText) this.strings.push(text)
    else this._decodeString(/** @type {Uint8Array} */ (value))
    this.#indexedLength = this.strings.length
    const position = this.#indexedLength - 1
    this.#objects ??= new WeakMap()
    this.#objects.set(value, position)
    return position
  }

  /** @param {string} text */
  #key(text) {
    return text.length < LONG_TEXT ? text : require('../text-keys.js').keyOf(this.#positions, text)
  }

  /** Indexes the entries that did not come through `dedup`. Of equal ones, the first counts. */
  #catchUp() {
    const strings = this.strings
    if (listLength(strings, 'strings') < this.#indexedLength || strings !== this.#indexed) {
      this.#positions.clear()
      this.#indexed = strings
      this.#indexedLength = 0
    }
    for (let index = this.#indexedLength; index < strings.length; index++) {
      if (typeof strings[index] !== 'string') continue
      const key = this.#key(strings[index])
      if (!this.#positions.has(key)) this.#positions.set(key, index)
    }
    this.#indexedLength = strings.length
  }

  /** @returns {number} */
  get encodedLength() {
    return withTape(TYPE, this, backend.measure)
  }

  /**
   * @param {Uint8Array} [buffer]
   * @returns {Uint8Array}
   */
  encode(buffer) {
    return deliver(withTape(TYPE, this, backend.encode), buffer)
  }

  /**
   * @param {number} [field]
   * @returns {number}
   */
  _measure(field = PPROF_FIELD) {
    // `encodedLength` counts one byte for each entry's tag.
    const extraTagBytes = tableBytes().tagOf(field).length - 1
    return this.encodedLength + this.strings.length * extraTagBytes
  }

  /**
   * @param {Uint8Array} buffer
   * @param {number} [offset]
   * @param {number} [field]
   * @returns {number}
   */
  _encodeToBuffer(buffer, offset = 0, field = PPROF_FIELD) {
    const bytes = withTape(TYPE, this, backend.encode)
    return fill(buffer, offset, field === PPROF_FIELD ? bytes : tableBytes().retag(bytes, field))
  }

  /**
   * Appends an entry from its bytes, even if an equal one is there.
   * @param {Uint8Array} buffer
   */
  _decodeString(buffer) {
    const bytes = toBytes(buffer)
    const text = tableBytes().decodeUtf8(bytes)
    const index = this.strings.push(text) - 1
    if (text.includes('\ufffd')) keepOriginal(this, index, text, bytes.slice())
  }

  /**
   * @param {Uint8Array} stringBuffer
   * @returns {Uint8Array}
   */
  static _encodeStringFromUtf8(stringBuffer) {
    const table = new StringTable(emptyTableToken)
    table._decodeString(stringBuffer)
    return table.encode()
  }

  /**
   * @param {string} string
   * @returns {Uint8Array}
   */
  static _encodeString(string) {
    const table = new StringTable(emptyTableToken)
    table.dedup(typeof string === 'object' ? string : checkString(string, 'string'))
    return table.encode()
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {{ strings?: unknown, encode?: unknown } | undefined} table Ours, pprof-format's, or a plain `{ strings }`.
 * @param {string} path
 * @returns {number}
 */
function packStringTable(tape, at, table, path) {
  const strings = table ? table.strings : ['']
  if (!Array.isArray(strings)) throw errors().wrongType(path, 'a StringTable', table)
  listLength(strings, path)
  return tape.strings(at, strings, path, table ? originalsIn(table, strings) : undefined)
}

/**
 * The bytes of a table's entries that were not UTF-8. Only a table from pprof-format has to be asked for them.
 * @param {{ encode?: unknown }} table
 * @param {unknown[]} strings
 */
function originalsIn(table, strings) {
  const isForeign = !originals.has(table) && typeof table.encode === 'function'
  if (!isForeign) return originals.get(table)
  return tableBytes().foreignOriginals(/** @type {{ encode(): Uint8Array }} */ (table), strings)
}

/**
 * @param {Unpacker} tape
 * @returns {StringTable}
 */
function unpackStringTable(tape) {
  const table = new StringTable(emptyTableToken)
  table.strings = tape.strings((index, text, bytes) => keepOriginal(table, index, text, bytes))
  return table
}

module.exports = { StringTable, emptyTableToken, packStringTable, unpackStringTable }
