// Refuses input whose objects would not fit in the heap, before any is made: V8 ends the process when its
// heap is full. `src/schema/footprint.rs` does this for the binary; lists here also have room to grow.
'use strict'

const { failure } = require('../errors.js')
const { Reader } = require('./reader.js')
const { DELIMITED, VARINT } = require('./schema.js')

/** @import { DecodeSettings } from '../codec/types.js' */
/** @import { Field, Schema } from './schema.js' */

/** No byte on the wire becomes more than this many in the heap. */
const MAX_EXPANSION = 512

// What things take in V8's heap, in bytes.
/** One item of a list, with its share of the room to grow. */
const SLOT = 12
/** The room that a list gets with its first item. */
const FIRST_SLOTS = 144
const BIGINT = 24
/** A string without its characters, and its entry in the table's index. */
const STRING = 80
const TYPED_ARRAY = 200
/** The copy that is kept of a string that is not UTF-8. Every string beyond ASCII is taken for one. */
const ORIGINAL = TYPED_ARRAY + 56

/** Walks the wire, and takes the size of each object from what is `left`. It stops when that runs out. */
class Estimator extends Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {DecodeSettings} settings
   */
  constructor(bytes, { heapLimit, integers }) {
    super(bytes)
    this.left = heapLimit
    this.allAreBigints = integers === 'bigint'
  }

  /**
   * @param {Schema} schema
   * @param {number} end
   */
  message(schema, end) {
    if (schema.isOneof) this.descend()
    this.left -= schema.heapSize
    // One bit for each field number.
    let listsSeen = 0
    while (this.at < end && this.left >= 0) {
      this.end = end
      const tag = this.tag()
      const field = schema.byNumber[tag >>> 3]
      if (field?.isList && !(listsSeen & (1 << field.number))) {
        listsSeen |= 1 << field.number
        this.left -= FIRST_SLOTS
      }
      if (field && (tag & 7) === DELIMITED) this.contents(field, this.delimited())
      else if (field && (tag & 7) === field.wireType) this.number(field)
      else this.skip(tag)
    }
    if (schema.isOneof) this.depth--
  }

  /**
   * @param {Field} field
   * @param {number} end
   */
  contents(field, end) {
    this.end = end
    if (field.message) {
      this.left -= SLOT
      this.message(field.message, end)
    } else if (field.kind === 'string') {
      const isAscii = this.bytes.subarray(this.at, end).every(byte => byte < 128)
      const length = end - this.at
      const contentsSize = isAscii ? length : ORIGINAL + 2 * length
      this.left -= length === 0 ? SLOT : STRING + contentsSize
    } else if (field.kind === 'bytes' && field.shape === 'member') {
      this.left -= TYPED_ARRAY
    } else if (field.isList) {
      while (this.at < end && this.left >= 0) this.number(field)
    }
    this.at = end
  }

  /** @param {Field} field */
  number({ isList, wireType }) {
    const low = wireType === VARINT ? this.varint() : this.fixed64()
    if (isList) this.left -= SLOT
    const isLarge = this.high !== 0 || low >>> 28 !== 0
    if (this.allAreBigints || isLarge) this.left -= BIGINT
  }
}

/**
 * @param {Schema} schema
 * @param {Uint8Array} bytes
 * @param {DecodeSettings} settings
 */
function checkFootprint(schema, bytes, settings) {
  if (bytes.length * MAX_EXPANSION < settings.heapLimit) return
  const estimator = new Estimator(bytes, settings)
  try {
    estimator.message(schema, bytes.length)
  } catch {
    // The decoder stops at the same damage, and knows the field path.
  }
  if (estimator.left < 0) {
    const reason =
      `its objects would not fit in the ${Math.floor(settings.heapLimit / 2 ** 20)} MB that the ` +
      'JavaScript heap can hold; use ProfileReader, or raise --max-old-space-size'
    throw failure('ERR_PPROF_TOO_LARGE', reason, { path: schema.name })
  }
}

module.exports = { checkFootprint }
