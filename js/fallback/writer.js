// Writes the wire format in one pass: a length is filled in after its contents.
'use strict'

const { failure } = require('../errors.js')
const { MAX_MESSAGE_BYTES } = require('../generated/constants.js')

const encoder = new TextEncoder()

class Writer {
  /** @param {number} capacity */
  constructor(capacity) {
    this.bytes = new Uint8Array(Math.min(capacity, MAX_MESSAGE_BYTES))
    this.at = 0
  }

  /** @param {number} size */
  reserve(size) {
    if (this.at + size > this.bytes.length) this.grow(size)
  }

  /** @param {number} size */
  grow(size) {
    if (this.at + size > MAX_MESSAGE_BYTES) {
      throw failure('ERR_PPROF_TOO_LARGE', 'the encoded message would be larger than 2 GiB')
    }
    const larger = new Uint8Array(Math.min(2 * this.at + size, MAX_MESSAGE_BYTES))
    larger.set(this.bytes)
    this.bytes = larger
  }

  /**
   * @param {number} low The lower 32 bits.
   * @param {number} high The upper 32 bits.
   */
  varint(low, high) {
    // A varint takes ten bytes at most.
    if (this.at + 10 > this.bytes.length) this.grow(10)
    const bytes = this.bytes
    let at = this.at
    while (high !== 0 || (low & ~127) !== 0) {
      bytes[at++] = low | 128
      low = (low >>> 7) | (high << 25)
      high >>>= 7
    }
    bytes[at] = low
    this.at = at + 1
  }

  /**
   * @param {number} low
   * @param {number} high
   */
  fixed64(low, high) {
    this.reserve(8)
    for (let shift = 0; shift < 32; shift += 8) this.bytes[this.at++] = low >> shift
    for (let shift = 0; shift < 32; shift += 8) this.bytes[this.at++] = high >> shift
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    this.reserve(bytes.length)
    this.bytes.set(bytes, this.at)
    this.at += bytes.length
  }

  /** @param {string} text */
  utf8(text) {
    // A UTF-16 unit takes three bytes at most.
    this.reserve(3 * text.length)
    this.at += encoder.encodeInto(text, this.bytes.subarray(this.at)).written
  }

  /**
   * Leaves one byte for a length, and returns where the contents start.
   * @returns {number}
   */
  openDelimited() {
    this.reserve(1)
    return ++this.at
  }

  /**
   * Fills in the length of the contents that began at `start`.
   * @param {number} start
   */
  closeDelimited(start) {
    const length = this.at - start
    if (length < 128) {
      this.bytes[start - 1] = length
      return
    }
    // The length needs more than its one byte, so the contents move up.
    const highestBit = 31 - Math.clz32(length)
    const extra = Math.floor(highestBit / 7)
    this.reserve(extra)
    this.bytes.copyWithin(start + extra, start, this.at)
    const end = this.at + extra
    this.at = start - 1
    this.varint(length, 0)
    this.at = end
  }

  finish() {
    return this.bytes.slice(0, this.at)
  }
}

module.exports = { Writer }
