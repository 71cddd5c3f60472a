// Reads the tape that Rust decodes to. `src/schema/tape_out.rs` describes the layout.
'use strict'

/** @import { DecodeSettings } from './types.js' */
/** @import { Numeric } from '../types/common.js' */

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER)

/** 64-bit integers from here up are bigints by default, as in pprof-format. */
const SMALL_LIMIT = 2 ** 28

/**
 * @param {bigint} value
 * @returns {Numeric}
 */
function numberIfExact(value) {
  return value <= MAX_SAFE && value >= -MAX_SAFE ? Number(value) : value
}

/** A cursor over the tape. Each method reads one value of the kind that it is named for. */
class Unpacker {
  /**
   * @param {import('../native/types.js').Unpacked} tape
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
    /** The least word that is a 64-bit field's value as it stands. No word reaches `SMALL_LIMIT`. */
    this.leastPlain = integers === 'bigint' ? SMALL_LIMIT : 0
  }

  /**
   * The value of a 64-bit field that is not its word as it stands. A negative word stands for the next of `wide`.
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
    return word >= this.leastPlain ? word : this.large(word, this.signed)
  }

  /** @returns {Numeric} */
  uint64() {
    const word = this.words[this.at++]
    return word >= this.leastPlain ? word : this.large(word, this.unsigned)
  }

  /**
   * Like `uint64`, but pprof-format gives this kind as a number whenever that is exact.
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
    // The word is -1, or the length of the original bytes of a string that is not UTF-8. They are not needed here.
    this.blobAt += Math.max(this.int32(), 0)
    return this.texts[this.textAt++]
  }

  /**
   * @param {(index: number, text: string, bytes: Uint8Array) => void} [onInvalid] Told of entries that are not UTF-8.
   * @returns {string[]}
   */
  strings(onInvalid) {
    const length = this.int32()
    const list = this.texts.slice(this.textAt, this.textAt + length)
    this.textAt += length
    for (let index = 0; index < length; index++) {
      const isUtf8 = this.words[this.at] < 0
      if (isUtf8) {
        this.at++
      } else {
        const bytes = this.bytes()
        onInvalid?.(index, list[index], bytes)
      }
    }
    return list
  }

  // Each kind of list has its own loop, because V8 learns what kind of array each `new Array` comes to hold.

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
    const { words, at, leastPlain } = this
    for (let index = 0; index < list.length; index++) {
      const word = words[at + index]
      list[index] = word >= leastPlain ? word : this.large(word, this.unsigned)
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
