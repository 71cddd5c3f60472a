// Refuses input whose objects would not fit in the heap, before any is made: V8 ends the process when its
// heap is full. `src/schema/footprint.rs` does this for the binary; lists here also have room to grow.
'use strict'

const { failure } = require('../errors.js')
const { Reader } = require('./reader.js')
const { DELIMITED, VARINT } = require('./schema.js')

/** @import { DecodeSettings } from '../codec/backend.js' */
/** @import { Field, Schema } from './schema.js' */

const MAX_EXPANSION = 512
const SLOT = 12
const FIRST_SLOTS = 144
const BIGINT = 24
const STRING = 80
const TYPED_ARRAY = 200
const ORIGINAL = TYPED_ARRAY + 56

class Total extends Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {DecodeSettings} settings
   */
  constructor(bytes, { heapLimit, integers }) {
    super(bytes)
    this.left = heapLimit
    this.boxesAll = integers === 'bigint'
  }

  /**
   * @param {Schema} schema
   * @param {number} end
   */
  message(schema, end) {
    if (schema.isOneof) this.descend()
    this.left -= schema.heapSize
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
      this.left -= end === this.at ? SLOT : STRING + (isAscii ? end - this.at : ORIGINAL + 2 * (end - this.at))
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
    if (this.boxesAll || this.high !== 0 || low >>> 28 !== 0) this.left -= BIGINT
  }
}

/**
 * @param {Schema} schema
 * @param {Uint8Array} bytes
 * @param {DecodeSettings} settings
 */
function checkFootprint(schema, bytes, settings) {
  if (bytes.length * MAX_EXPANSION < settings.heapLimit) return
  const total = new Total(bytes, settings)
  try {
    total.message(schema, bytes.length)
  } catch {
    // The decoder stops at the same damage, and knows the field path.
  }
  if (total.left < 0) {
    const reason =
      `its objects would not fit in the ${Math.floor(settings.heapLimit / 2 ** 20)} MB that the ` +
      'JavaScript heap can hold; use ProfileReader, or raise --max-old-space-size'
    throw failure('ERR_PPROF_TOO_LARGE', reason, { path: schema.name })
  }
}

module.exports = { checkFootprint }
