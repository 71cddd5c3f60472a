// A cursor over the wire format. Its errors are those of `src/wire/reader.rs`.
'use strict'

const { failure } = require('../errors.js')
const { MAX_DEPTH } = require('../generated/constants.js')
const { DELIMITED, FIXED64, VARINT } = require('./schema.js')

// The wire types that none of our fields has, and that are only skipped.
const START_GROUP = 3
const END_GROUP = 4
const FIXED32 = 5

// Views of the same eight bytes, which join two halves into one value.
const halves = new Int32Array(2)
const signed = new BigInt64Array(halves.buffer)
const unsigned = new BigUint64Array(halves.buffer)
const doubles = new Float64Array(halves.buffer)

/** A method that reads a number returns its lower 32 bits, and leaves the upper 32 in `high`. */
class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes
    this.at = 0
    /** The end of the innermost message. */
    this.end = bytes.length
    this.depth = 0
    /** The upper half of the last number read. */
    this.high = 0
  }

  /** Enters a group, or a value that may hold itself. The caller lowers `depth` again. */
  descend() {
    if (++this.depth > MAX_DEPTH) {
      throw failure('ERR_PPROF_TOO_DEEP', `nested more than ${MAX_DEPTH} levels deep`, { offset: this.at })
    }
  }

  /** @returns {number} The lower half. */
  varint() {
    if (this.at === this.end || this.bytes[this.at] > 127) return this.longVarint()
    this.high = 0
    return this.bytes[this.at++]
  }

  /** @returns {number} */
  longVarint() {
    const { bytes, at, end } = this
    let low = 0
    let high = 0
    for (let size = 0; size < 10; size++) {
      if (at + size === end) throw failure('ERR_PPROF_TRUNCATED', 'varint cut short', { offset: at })
      const byte = bytes[at + size]
      const bits = byte & 127
      // The fifth byte has the last four bits of the lower half, and the first three of the upper.
      if (size < 5) low |= bits << (7 * size)
      if (size === 4) high = bits >> 4
      else if (size > 4) high |= bits << (7 * size - 32)
      if (byte < 128) {
        this.at = at + size + 1
        this.high = high
        return low
      }
    }
    throw failure('ERR_PPROF_MALFORMED', 'varint longer than 10 bytes', { offset: at })
  }

  /** @returns {number} The lower half. */
  fixed64() {
    const at = this.advance(8)
    this.high = this.fixed32At(at + 4)
    return this.fixed32At(at)
  }

  /**
   * @param {number} at
   * @returns {number}
   */
  fixed32At(at) {
    const bytes = this.bytes
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
  }

  /**
   * Steps over a value of a fixed size.
   * @param {number} size
   * @returns {number} Where the value starts.
   */
  advance(size) {
    const offset = this.at
    if (offset + size > this.end) throw failure('ERR_PPROF_TRUNCATED', `${size}-byte value cut short`, { offset })
    this.at += size
    return offset
  }

  /**
   * Joins the lower half of the last number read with its upper half.
   * @param {number} low
   * @param {boolean} isSigned
   * @returns {bigint}
   */
  toBigInt(low, isSigned) {
    halves[0] = low
    halves[1] = this.high
    return isSigned ? signed[0] : unsigned[0]
  }

  /**
   * @param {number} low
   * @returns {number}
   */
  toDouble(low) {
    halves[0] = low
    halves[1] = this.high
    return doubles[0]
  }

  /** @returns {number} The field number times 8, plus the wire type. */
  tag() {
    const offset = this.at
    const tag = this.varint()
    if ((tag & 7) > FIXED32) throw failure('ERR_PPROF_MALFORMED', `invalid wire type ${tag & 7}`, { offset })
    if (tag >>> 3 === 0 || this.high !== 0) {
      throw failure('ERR_PPROF_MALFORMED', `invalid field number ${this.toBigInt(tag, false) >> 3n}`, { offset })
    }
    return tag
  }

  /**
   * Reads a length.
   * @returns {number} Where the value ends.
   */
  delimited() {
    const offset = this.at
    const length = this.varint()
    const left = this.end - this.at
    if (length < 0 || length > left || this.high !== 0) {
      const reason = `length ${this.toBigInt(length, false)} runs past the ${left} bytes left`
      throw failure('ERR_PPROF_TRUNCATED', reason, { offset })
    }
    return this.at + length
  }

  /**
   * Skips the value of a field whose tag was just read.
   * @param {number} tag
   */
  skip(tag) {
    const wireType = tag & 7
    if (wireType === VARINT) this.varint()
    else if (wireType === FIXED64) this.advance(8)
    else if (wireType === FIXED32) this.advance(4)
    else if (wireType === DELIMITED) this.at = this.delimited()
    else if (wireType === START_GROUP) this.skipGroup(tag - START_GROUP + END_GROUP)
    else throw failure('ERR_PPROF_MALFORMED', 'end of a group that is not open', { offset: this.at - 1 })
  }

  /** @param {number} closingTag */
  skipGroup(closingTag) {
    this.descend()
    while (this.at < this.end) {
      const tag = this.tag()
      if (tag === closingTag) {
        this.depth--
        return
      }
      this.skip(tag)
    }
    throw failure('ERR_PPROF_TRUNCATED', 'group cut short', { offset: this.at })
  }
}

module.exports = { Reader }
