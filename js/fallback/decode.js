// From the wire to objects. It also serves `decodeValue` and `decodeInput` on both back ends, since only
// the wire tells which fields were present.
'use strict'

const { decodeUtf8 } = require('../codec/table-bytes.js')
const { numberIfExact } = require('../codec/unpacker.js')
const { failure, within } = require('../errors.js')
const { MAX_LIST_LENGTH } = require('../generated/constants.js')
const { Reader } = require('./reader.js')
const { DELIMITED, VARINT } = require('./schema.js')

/** @import { DecodeSettings } from '../codec/backend.js' */
/** @import { Field, Schema } from './schema.js' */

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
   * @param {Schema} schema
   * @returns {any}
   */
  blank(schema) {
    if (this.plain) return {}
    const message = new schema.Class(BLANK)
    if (this.integers === 'bigint' || schema.hasTables) {
      for (const { name, kind, shape } of schema.fields) {
        if (shape === 'table') this.defaults.add(message[name])
        else if (this.integers === 'bigint' && shape === 'single' && WIDE_KINDS.includes(kind)) message[name] = 0n
      }
    }
    return message
  }

  /**
   * Reads fields into `message` up to `end`.
   * @param {Schema} schema
   * @param {any} message
   * @param {number} end
   */
  merge(schema, message, end) {
    const outerEnd = this.end
    this.end = end
    if (schema.isOneof) this.descend()
    const { bytes } = this
    const takesSmall = !schema.isOneof && this.integers !== 'bigint'
    while (this.at < end) {
      // Most fields are a one-byte tag and a one-byte integer.
      const { at } = this
      const name = takesSmall && at + 1 < end && bytes[at + 1] < 128 ? schema.integerNames[bytes[at]] : ''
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
   * @param {Schema} schema
   * @param {Field} field
   * @param {any} message
   * @param {number} wireType
   * @param {boolean} isBare Whether a delimited value lacks its length, and is the rest of the input.
   */
  field(schema, field, message, wireType, isBare) {
    const name = field.name
    /** @type {any[] | undefined} */
    let list
    try {
      if (!field.isList) {
        const value = this.value(field, isBare, field.message && message[name])
        if (schema.isOneof) this.clear(schema, message)
        message[name] = value
        return
      }
      const isPacked = wireType !== field.wireType
      const packedEnd = isPacked ? this.contents(isBare) : 0
      const container = this.container(field, message)
      if (isPacked && !isBare && !this.plain && container.length === 0 && this.shortVarints(field, message, packedEnd))
        return
      list = field.shape === 'table' && field.kind === 'string' ? container.strings : container
      if (isPacked) this.packed(field, container, packedEnd)
      else if (list === container) container.push(this.value(field, isBare, undefined))
      else container._decodeString(this.blob(isBare))
    } catch (error) {
      throw within(error, name, list?.length)
    }
    if (list && list.length > MAX_LIST_LENGTH) {
      throw failure('ERR_PPROF_TOO_LARGE', `a list is past the limit of ${MAX_LIST_LENGTH} items`)
    }
  }

  /**
   * The last member of a oneof wins.
   * @param {Schema} schema
   * @param {any} message
   */
  clear(schema, message) {
    for (const { name } of schema.fields) {
      if (this.plain) delete message[name]
      else message[name] = undefined
    }
  }

  /**
   * @param {Field} field
   * @param {any} message
   * @returns {any} The array or table that the field's items go in.
   */
  container(field, message) {
    const existing = message[field.name]
    const isTable = field.shape === 'table'
    if (existing != null && !(isTable && this.defaults.has(existing))) return existing
    return (message[field.name] =
      isTable && field.kind === 'string' ? Object.assign(new field.Table(), { strings: [] }) : [])
  }

  /**
   * Reads the usual packed list, of varints up to four bytes, into an array of the right size.
   * @param {Field} field
   * @param {any} message
   * @param {number} end
   * @returns {boolean} Whether it was of that kind.
   */
  shortVarints(field, message, end) {
    const { bytes } = this
    let count = 0
    for (let at = this.at; at < end; at++) count += (~bytes[at] >> 7) & 1
    if (field.wireType !== VARINT || this.integers === 'bigint' || bytes[end - 1] > 127 || count > MAX_LIST_LENGTH)
      return false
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
   * @param {Field} field
   * @param {any[]} list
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
  contents(isBare) {
    return isBare ? this.end : this.delimited()
  }

  /**
   * @param {boolean} isBare
   * @returns {Uint8Array}
   */
  blob(isBare) {
    const end = this.contents(isBare)
    return this.bytes.subarray(this.at, (this.at = end))
  }

  /**
   * @param {Field} field
   * @param {boolean} isBare
   * @param {unknown} earlier A message to merge into.
   * @returns {unknown}
   */
  value(field, isBare, earlier) {
    if (field.wireType !== DELIMITED) return this.number(field)
    if (field.message) return this.merge(field.message, earlier ?? this.blank(field.message), this.contents(isBare))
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
    if (this.high === 0 && low >>> 28 === 0 && this.integers !== 'bigint') return low
    const value = this.toBigInt(low, kind === 'int64')
    return this.integers === 'safe' || (this.integers === 'compat' && kind === 'fixed64') ? numberIfExact(value) : value
  }
}

/**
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
 * @returns {any}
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
