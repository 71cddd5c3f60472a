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
   * @param {number} low
   * @param {number} high The halves of 64 bits.
   */
  varint(low, high) {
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
    for (let byte = 0; byte < 8; byte++) this.bytes[this.at++] = (byte < 4 ? low : high) >> (8 * (byte % 4))
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    this.reserve(bytes.length)
    this.bytes.set(bytes, this.at)
    this.at += bytes.length
  }

  /** @param {string} text */
  utf8(text) {
    this.reserve(3 * text.length)
    this.at += encoder.encodeInto(text, this.bytes.subarray(this.at)).written
  }

  /**
   * Leaves one byte for a length.
   * @returns {number}
   */
  open() {
    this.reserve(1)
    return ++this.at
  }

  /** @param {number} start */
  close(start) {
    const length = this.at - start
    if (length < 128) {
      this.bytes[start - 1] = length
      return
    }
    const extra = Math.floor((31 - Math.clz32(length)) / 7)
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
