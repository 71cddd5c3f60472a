// Decodes the wire format to objects. It also serves `decodeValue` and `decodeInput` on both back ends, since only the
// wire tells which fields were present.
'use strict'

const { decodeUtf8 } = require('../codec/table-bytes.js')
const { numberIfExact } = require('../codec/unpacker.js')
const { failure, within } = require('../errors.js')
const { MAX_LIST_LENGTH } = require('../generated/constants.js')
const { Reader } = require('./reader.js')
const { DELIMITED, VARINT } = require('./schema.js')

/** @import { DecodeSettings } from '../codec/types.js' */
/** @import { StringTable } from '../codec/string-table.js' */
/** @import { Field, Message, Schema } from './schema.js' */

const BLANK = {}
const WIDE_KINDS = ['int64', 'uint64', 'fixed64']

class Decoder extends Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {DecodeSettings['integers']} integers
   * @param {boolean} plain Whether messages become plain objects that hold only the fields present.
   */
  constructor(bytes, integers, plain) {
    super(bytes)
    this.integers = integers
    this.plain = plain
    /** A dictionary's default tables, until the wire replaces them. @type {WeakSet<object>} */
    this.defaults = new WeakSet()
  }

  /**
   * A message with nothing read into it yet.
   * @param {Schema} schema
   * @returns {Message}
   */
  blank(schema) {
    if (this.plain) return {}
    const message = new schema.Class(BLANK)
    if (this.integers === 'bigint' || schema.hasTables) {
      for (const { name, kind, shape } of schema.fields) {
        if (shape === 'table') this.defaults.add(/** @type {object} */ (message[name]))
        else if (this.integers === 'bigint' && shape === 'single' && WIDE_KINDS.includes(kind)) message[name] = 0n
      }
    }
    return message
  }

  /**
   * Reads fields into `message` up to `end`.
   * @param {Schema} schema
   * @param {Message} message
   * @param {number} end
   */
  merge(schema, message, end) {
    const outerEnd = this.end
    this.end = end
    if (schema.isOneof) this.descend()
    const { bytes } = this
    const hasFastPath = !schema.isOneof && this.integers !== 'bigint'
    while (this.at < end) {
      // Most fields are a one-byte tag and a one-byte integer.
      const { at } = this
      const name = hasFastPath && at + 1 < end && bytes[at + 1] < 128 ? schema.integerNames[bytes[at]] : ''
      if (name) {
        message[name] = bytes[at + 1]
        this.at = at + 2
        continue
      }
      const tag = this.tag()
      const field = schema.byNumber[tag >>> 3]
      if (field === undefined || !accepts(field, tag & 7)) this.skip(tag)
      else this.field(schema, field, message, tag & 7, false)
    }
    if (schema.isOneof) this.depth--
    this.end = outerEnd
    return message
  }

  /**
   * Reads the value of a field whose tag has been read, and sets it in `message` or adds it to its list.
   * @param {Schema} schema
   * @param {Field} field
   * @param {Message} message
   * @param {number} wireType
   * @param {boolean} isBare Whether a delimited value lacks its length, and is the rest of the input.
   */
  field(schema, field, message, wireType, isBare) {
    const name = field.name
    /** The items so far, whose count is the index in an error's path. @type {unknown[] | undefined} */
    let list
    try {
      if (!field.isList) {
        const earlier = field.message && /** @type {Message | undefined} */ (message[name])
        const value = this.value(field, isBare, earlier)
        if (schema.isOneof) this.clearOneof(schema, message)
        message[name] = value
        return
      }
      const isPacked = wireType !== field.wireType
      const packedEnd = isPacked ? this.contentsEnd(isBare) : 0
      const container = this.container(field, message)
      if (field.shape === 'table' && field.kind === 'string') {
        const table = /** @type {StringTable} */ (container)
        list = table.strings
        table._decodeString(this.blob(isBare))
      } else {
        const items = /** @type {unknown[]} */ (container)
        const isFirstPacked = isPacked && !isBare && !this.plain && items.length === 0
        if (isFirstPacked && this.shortVarints(field, message, packedEnd)) return
        list = items
        if (isPacked) this.packed(field, items, packedEnd)
        else items.push(this.value(field, isBare, undefined))
      }
    } catch (error) {
      throw within(error, name, list?.length)
    }
    if (list && list.length > MAX_LIST_LENGTH) {
      throw failure('ERR_PPROF_TOO_LARGE', `a list is past the limit of ${MAX_LIST_LENGTH} items`)
    }
  }

  /**
   * Clears every member of a oneof, since the last one on the wire wins.
   * @param {Schema} schema
   * @param {Message} message
   */
  clearOneof(schema, message) {
    for (const { name } of schema.fields) {
      if (this.plain) delete message[name]
      else message[name] = undefined
    }
  }

  /**
   * The array or string table that a field's items go in. It is made if there is none, or only the default.
   * @param {Field} field
   * @param {Message} message
   * @returns {unknown[] | StringTable}
   */
  container(field, message) {
    const existing = /** @type {unknown[] | StringTable | undefined} */ (message[field.name])
    const isTable = field.shape === 'table'
    if (existing != null && !(isTable && this.defaults.has(existing))) return existing
    const empty = isTable && field.kind === 'string' ? Object.assign(new field.Table(), { strings: [] }) : []
    message[field.name] = empty
    return empty
  }

  /**
   * Reads the usual packed list, of varints up to four bytes, into an array of the right size.
   * @param {Field} field
   * @param {Message} message
   * @param {number} end
   * @returns {boolean} Whether it was of that kind.
   */
  shortVarints(field, message, end) {
    const { bytes } = this
    // Each varint ends in one byte whose top bit is clear.
    let count = 0
    for (let at = this.at; at < end; at++) count += (~bytes[at] >> 7) & 1
    const isCutShort = bytes[end - 1] > 127
    if (field.wireType !== VARINT || this.integers === 'bigint' || isCutShort || count > MAX_LIST_LENGTH) return false
    const list = new Array(count)
    for (let index = 0, at = this.at; index < count; index++) {
      let byte = bytes[at++]
      let value = byte & 127
      for (let shift = 7; byte > 127; shift += 7) {
        if (shift === 28) return false
        byte = bytes[at++]
        value |= (byte & 127) << shift
      }
      list[index] = value
    }
    message[field.name] = list
    this.at = end
    return true
  }

  /**
   * Reads any packed list of numbers.
   * @param {Field} field
   * @param {unknown[]} list
   * @param {number} end
   */
  packed(field, list, end) {
    const outerEnd = this.end
    this.end = end
    while (this.at < end && list.length <= MAX_LIST_LENGTH) list.push(this.number(field))
    this.end = outerEnd
  }

  /**
   * @param {boolean} isBare
   * @returns {number} Where a delimited value ends.
   */
  contentsEnd(isBare) {
    return isBare ? this.end : this.delimited()
  }

  /**
   * Reads a delimited value, as a view of the input.
   * @param {boolean} isBare
   * @returns {Uint8Array}
   */
  blob(isBare) {
    const end = this.contentsEnd(isBare)
    const contents = this.bytes.subarray(this.at, end)
    this.at = end
    return contents
  }

  /**
   * @param {Field} field
   * @param {boolean} isBare
   * @param {Message | undefined} earlier A message to merge into.
   * @returns {unknown}
   */
  value(field, isBare, earlier) {
    if (field.wireType !== DELIMITED) return this.number(field)
    if (field.message) return this.merge(field.message, earlier ?? this.blank(field.message), this.contentsEnd(isBare))
    return field.kind === 'string' ? decodeUtf8(this.blob(isBare)) : this.blob(isBare).slice()
  }

  /**
   * @param {Field} field
   * @returns {number | bigint | boolean}
   */
  number({ kind, wireType }) {
    const low = wireType === VARINT ? this.varint() : this.fixed64()
    if (kind === 'int32') return low
    if (kind === 'uint32') return low >>> 0
    if (kind === 'bool') return low !== 0 || this.high !== 0
    if (kind === 'double') return this.toDouble(low)
    // By default, as in pprof-format, a 64-bit integer is a number only if it fits 28 bits.
    if (this.high === 0 && low >>> 28 === 0 && this.integers !== 'bigint') return low
    const value = this.toBigInt(low, kind === 'int64')
    const prefersNumber = this.integers === 'safe' || (this.integers === 'compat' && kind === 'fixed64')
    return prefersNumber ? numberIfExact(value) : value
  }
}

/**
 * Whether a field can come in this wire type. Any list may be packed.
 * @param {Field} field
 * @param {number} wireType
 * @returns {boolean}
 */
function accepts(field, wireType) {
  return wireType === field.wireType || (field.isList && wireType === DELIMITED)
}

/**
 * @param {Schema} schema
 * @param {Uint8Array} bytes
 * @param {DecodeSettings['integers']} integers
 * @returns {Message}
 */
function decode(schema, bytes, integers) {
  const decoder = new Decoder(bytes, integers, false)
  try {
    return decoder.merge(schema, decoder.blank(schema), bytes.length)
  } catch (error) {
    throw within(error, schema.name)
  }
}

module.exports = { Decoder, accepts, decode }
