// Reads the tape that Rust decodes to. `src/schema/tape_out.rs` describes the layout.
'use strict'

/** @import { DecodeSettings } from './backend.js' */
/** @import { Numeric } from '../types/common.js' */

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER)

/**
 * @param {bigint} value
 * @returns {Numeric}
 */
function numberIfExact(value) {
  return value <= MAX_SAFE && value >= -MAX_SAFE ? Number(value) : value
}

class Unpacker {
  /**
   * @param {{ words: ArrayBuffer, wide: ArrayBuffer, strings: string[], bytes: ArrayBuffer }} tape
   * @param {DecodeSettings['integers']} integers
   */
  constructor(tape, integers) {
    this.words = new Int32Array(tape.words)
    this.at = 0
    this.signed = new BigInt64Array(tape.wide)
    this.unsigned = new BigUint64Array(tape.wide)
    this.wideAt = 0
    this.texts = tape.strings
    this.textAt = 0
    this.blobs = new Uint8Array(tape.bytes)
    this.blobAt = 0
    this.integers = integers
    /** Words from here up are returned as they are. */
    this.least = integers === 'bigint' ? 2 ** 28 : 0
  }

  /**
   * @param {number} word
   * @param {BigInt64Array | BigUint64Array} wide
   * @returns {Numeric}
   */
  large(word, wide) {
    if (word >= 0) return BigInt(word)
    const value = wide[this.wideAt++]
    return this.integers === 'safe' ? numberIfExact(value) : value
  }

  /**
   * Consumes the next list if it is empty.
   * @returns {boolean}
   */
  skipEmpty() {
    if (this.words[this.at] !== 0) return false
    this.at++
    return true
  }

  bool() {
    return this.words[this.at++] !== 0
  }

  int32() {
    return this.words[this.at++]
  }

  uint32() {
    return this.words[this.at++] >>> 0
  }

  /** @returns {Numeric} */
  int64() {
    const word = this.words[this.at++]
    return word >= this.least ? word : this.large(word, this.signed)
  }

  /** @returns {Numeric} */
  uint64() {
    const word = this.words[this.at++]
    return word >= this.least ? word : this.large(word, this.unsigned)
  }

  /**
   * pprof-format gives these as numbers whenever that is exact.
   * @returns {Numeric}
   */
  fixed64() {
    const value = this.uint64()
    return typeof value === 'bigint' && this.integers === 'compat' ? numberIfExact(value) : value
  }

  double() {
    return new Float64Array(this.signed.buffer, 8 * this.wideAt++, 1)[0]
  }

  bytes() {
    const start = this.blobAt
    this.blobAt += this.int32()
    return this.blobs.slice(start, this.blobAt)
  }

  string() {
    this.blobAt += Math.max(this.int32(), 0)
    return this.texts[this.textAt++]
  }

  /**
   * @param {(index: number, text: string, bytes: Uint8Array) => void} [onInvalid] Told of entries that are not UTF-8.
   * @returns {string[]}
   */
  strings(onInvalid) {
    const length = this.int32()
    const list = this.texts.slice(this.textAt, (this.textAt += length))
    for (let index = 0; index < length; index++) {
      if (this.words[this.at] < 0) {
        this.at++
      } else {
        const bytes = this.bytes()
        onInvalid?.(index, list[index], bytes)
      }
    }
    return list
  }

  // One loop for each kind: V8 learns the kind of array that each place makes.

  /** @returns {number[]} */
  int32s() {
    const list = new Array(this.int32())
    const { words, at } = this
    for (let index = 0; index < list.length; index++) list[index] = words[at + index]
    this.at += list.length
    return list
  }

  /** @returns {Numeric[]} */
  uint64s() {
    const list = new Array(this.int32())
    const { words, at, least } = this
    for (let index = 0; index < list.length; index++) {
      const word = words[at + index]
      list[index] = word >= least ? word : this.large(word, this.unsigned)
    }
    this.at += list.length
    return list
  }

  /** @returns {Numeric[]} */
  int64s() {
    const list = new Array(this.int32())
    for (let index = 0; index < list.length; index++) list[index] = this.int64()
    return list
  }

  /** @returns {Numeric[]} */
  fixed64s() {
    const list = new Array(this.int32())
    for (let index = 0; index < list.length; index++) list[index] = this.fixed64()
    return list
  }
}

module.exports = { Unpacker, numberIfExact }
