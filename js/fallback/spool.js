// A copy of the tape, chunk by chunk, and a cursor over it.
'use strict'

const { failure } = require('../errors.js')
const { CHUNK_WORDS, MAX_MESSAGE_BYTES } = require('../generated/constants.js')

/**
 * @typedef {object} Chunk
 * @property {Float64Array} numbers
 * @property {Int32Array} exact The two halves of each value that is NaN in `numbers`, in order.
 * @property {string} text
 * @property {Uint8Array} bytes
 */

/** @type {Chunk} */
const EMPTY = { numbers: new Float64Array(0), exact: new Int32Array(0), text: '', bytes: new Uint8Array(0) }

class Spool {
  constructor() {
    /** @type {Chunk[]} */
    this.chunks = []
    /** About the size of the encoded message. */
    this.size = 0
    /** What is left of the latest block of memory. */
    this.free = EMPTY.numbers

    // The cursor.
    this.chunk = EMPTY
    this.chunkAt = 0
    this.numbers = EMPTY.numbers
    this.at = 0
    this.exactAt = 0
    this.textAt = 0
    this.bytesAt = 0
    /** The upper half of the number that `next` returned. */
    this.high = 0
  }

  /**
   * Copies a chunk from a packer.
   * @param {Float64Array} words
   * @param {number} count
   * @param {string} [text]
   * @param {Uint8Array} [bytes]
   */
  append(words, count, text = '', bytes = EMPTY.bytes) {
    this.size += 2 * count + text.length + bytes.length
    if (this.size > MAX_MESSAGE_BYTES) throw failure('ERR_PPROF_TOO_LARGE', "the message's fields take more than 2 GiB")
    let nanCount = 0
    for (let at = 0; at < count; at++) if (Number.isNaN(words[at])) nanCount++
    const numbers = this.allocate(count)
    numbers.set(words.subarray(0, count))
    const { buffer, byteOffset } = this.allocate(nanCount)
    const exact = new Int32Array(buffer, byteOffset, 2 * nanCount)
    // The packer keeps the exact bits in the second half of its buffer.
    const halves = nanCount ? new Int32Array(words.buffer, 8 * CHUNK_WORDS) : exact
    for (let at = 0, next = 0; next < exact.length; at++) {
      if (!Number.isNaN(words[at])) continue
      exact[next++] = halves[2 * at]
      exact[next++] = halves[2 * at + 1]
    }
    this.chunks.push({ numbers, exact, text, bytes: bytes.length ? bytes.slice() : EMPTY.bytes })
  }

  /**
   * Room for `count` numbers, cut from ever larger blocks. A large allocation that fails throws, while small ones
   * would take the last of the memory from V8 itself.
   * @param {number} count
   * @returns {Float64Array}
   */
  allocate(count) {
    if (count > this.free.length) this.free = new Float64Array(count + (this.size >>> 2))
    const part = this.free.subarray(0, count)
    this.free = this.free.subarray(count)
    return part
  }

  /**
   * The lower half of the next number, which is wrapped at 64 bits.
   * @returns {number}
   */
  next() {
    if (this.at === this.numbers.length) this.nextChunk()
    const number = this.numbers[this.at++]
    if ((number & 0x7fffffff) !== number) return this.split(number)
    this.high = 0
    return number | 0
  }

  nextChunk() {
    do {
      this.chunk = this.chunks[this.chunkAt]
      // The tape is read once, so the chunk can be freed after that.
      this.chunks[this.chunkAt++] = EMPTY
    } while (this.chunk.numbers.length === 0)
    this.numbers = this.chunk.numbers
    this.at = this.exactAt = this.textAt = this.bytesAt = 0
  }

  /**
   * The slow half of `next`, for anything but an integer of 31 bits.
   * @param {number} number
   * @returns {number}
   */
  split(number) {
    if (Number.isNaN(number)) {
      this.high = this.chunk.exact[this.exactAt + 1]
      this.exactAt += 2
      return this.chunk.exact[this.exactAt - 2]
    }
    this.high = Math.floor(Math.trunc(number) / 2 ** 32) | 0
    return number | 0
  }

  /**
   * @param {number} length
   * @returns {string}
   */
  text(length) {
    const start = this.textAt
    this.textAt += length
    return this.chunk.text.slice(start, this.textAt)
  }

  /**
   * @param {number} length
   * @returns {Uint8Array}
   */
  bytes(length) {
    const start = this.bytesAt
    this.bytesAt += length
    return this.chunk.bytes.subarray(start, this.bytesAt)
  }
}

module.exports = { Spool }
