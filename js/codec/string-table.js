'use strict'

const { checkString, deliver, fill, isBinary, listLength, toBytes } = require('../arguments.js')
const { backend } = require('./backend.js')
const { withTape } = require('./packer.js')

/** @import { MessageType } from './backend.js' */
/** @import { Packer } from './packer.js' */
/** @import { Unpacker } from './unpacker.js' */

// Loaded on first use, since each file adds to a cold start.
const errors = () => require('../errors.js')
const tableBytes = () => require('./table-bytes.js')

/**
 * Go writes labels that are not UTF-8. They read as U+FFFD and must encode back to their own bytes, which
 * count only while their entry still equals `text`. Every table of ours is a key.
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
  originals.set(table, (originals.get(table) ?? new Map()).set(index, { text, bytes }))
}

const emptyTableToken = Symbol('emptyTableToken')

/** The table's field in a pprof profile. */
const PPROF_FIELD = 6

/** @type {MessageType} */
const TYPE = {
  package: 'pprof',
  name: 'StringTable',
  pack: (tape, at, list, path) => packStringTable(tape, tape.bool(at, true), list[0], path),
  unpack: unpackStringTable,
  schema: () => require('../generated/pprof-schema.js')(TYPE, StringTable),
}

/** `strings` is the truth: callers edit it, and it is what gets written. */
class StringTable {
  /** A hint, checked against `strings` on every hit. @type {Map<unknown, number>} */
  #positions = new Map()
  /** The array that `#positions` describes, and how much of it. @type {string[]} */
  #indexed
  #indexedLength = 0
  /** @type {WeakMap<object, number> | undefined} */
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
   * As in pprof-format, a `String` object or a buffer of UTF-8 equals only itself.
   * @param {any} value
   * @returns {number}
   */
  #addObject(value) {
    const isText = Object.prototype.toString.call(value) === '[object String]'
    if (!isText && !isBinary(value)) throw errors().wrongType('value', 'a string, its bytes or a number', value)
    const text = isText ? String(value) : tableBytes().decodeUtf8(toBytes(value, 'value'))
    const known = this.#objects?.get(value)
    if (known !== undefined && this.strings[known] === text) return known
    // Keeps the new entry from standing in for an equal string later.
    this.#catchUp()
    if (isText) this.strings.push(text)
    else this._decodeString(value)
    this.#indexedLength = this.strings.length
    ;(this.#objects ??= new WeakMap()).set(value, this.#indexedLength - 1)
    return this.#indexedLength - 1
  }

  /** @param {string} text */
  #key(text) {
    return text.length < 2 ** 13 ? text : require('../text-keys.js').keyOf(this.#positions, text)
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
      const key = typeof strings[index] === 'string' && this.#key(strings[index])
      if (key !== false && !this.#positions.has(key)) this.#positions.set(key, index)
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
    return this.encodedLength + this.strings.length * (tableBytes().tagOf(field).length - 1)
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

  /** @param {Uint8Array} buffer */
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
 * @param {any} table
 * @param {string} path
 * @returns {number}
 */
function packStringTable(tape, at, table, path) {
  const strings = table ? table.strings : ['']
  if (!Array.isArray(strings)) throw errors().wrongType(path, 'a StringTable', table)
  listLength(strings, path)
  // Only a table from pprof-format has to be asked for its bytes.
  const isForeign = table && !originals.has(table) && typeof table.encode === 'function'
  return tape.strings(at, strings, path, isForeign ? tableBytes().originalsOf(table, strings) : originals.get(table))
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
