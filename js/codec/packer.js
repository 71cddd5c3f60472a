// Copies fields onto the tape that the back ends encode from. `src/schema/tape_in.rs` describes the layout.
//
// The tape is written in one small chunk that stays in the CPU's cache and is handed over when it fills.
// Methods take the position and return the next one, so that the generated code keeps it in a register.
'use strict'

const { isBinary, listLength, toBytes } = require('../arguments.js')
const { CHUNK_WORDS, MAX_DEPTH } = require('../generated/constants.js')
const { backend } = require('./backend.js')

/** @import { MessageType } from './backend.js' */
/** @import { Meter } from './meter.js' */

// Loaded on first use, since each file adds to a cold start.
const errors = () => require('../errors.js')

/** At or below this position there is room for the plain numbers of any one message. */
const ROOM = CHUNK_WORDS - 64

/** A length that this masks to itself needs no further check. Checks are inline: a call is slow when cold. */
const SHORT = 0xffffff

/** Shorter lists are copied faster by a loop than by `set`. */
const BULK_LENGTH = 12

/** Text and bytes are handed over when this much has gathered. */
const MAX_PENDING = 2 ** 20

class Packer {
  constructor() {
    // The second half holds the exact bits of each value that the first half marks with NaN. It is zero
    // everywhere else, so a caller's own NaN reads as 0.
    this.words = new Float64Array(2 * CHUNK_WORDS)
    this.numbers = this.words.subarray(0, CHUNK_WORDS)
    this.exactIntegers = new BigInt64Array(this.words.buffer, 8 * CHUNK_WORDS)
    this.exactDoubles = new Float64Array(this.words.buffer, 8 * CHUNK_WORDS)
    this.hasExact = false
    this.count = 0
    this.depth = 0
    this.canCopyInBulk = true
    this.text = ''
    /** @type {Uint8Array | undefined} */
    this.blobs = undefined
    this.blobsLength = 0
    // A number first. If a field's kind of value changed later, V8 would throw away the optimised packers.
    /** @type {any} */
    this.spool = 0
    this.spool = undefined
  }

  /**
   * Makes room for `count` words, if a chunk can hold them.
   * @param {number} at
   * @param {number} count
   * @returns {number}
   */
  reserve(at, count) {
    return at + count > ROOM ? this.spill(at) : at
  }

  /**
   * Hands over the chunk.
   * @param {number} at
   * @returns {number}
   */
  spill(at) {
    this.spool ??= backend.newSpool()
    backend.spill(this.spool, this.words, at, this.text || undefined, this.blobs?.subarray(0, this.blobsLength))
    this.clear(at)
    return 0
  }

  /** @param {number} at */
  clear(at) {
    if (this.hasExact) this.exactDoubles.fill(0, 0, at)
    this.hasExact = false
    this.text = ''
    this.blobsLength = 0
  }

  descend() {
    if (++this.depth > MAX_DEPTH) {
      throw errors().failure('ERR_PPROF_TOO_DEEP', `nested more than ${MAX_DEPTH} levels deep, or in a cycle`)
    }
  }

  /**
   * Writes an integer that was not given as a number. Odd values are coerced: a throw would lose a profile.
   * @param {number} at
   * @param {unknown} value
   * @param {string} path
   */
  other(at, value, path) {
    if (typeof value === 'bigint') {
      this.words[at] = NaN
      this.exactIntegers[at] = value
      this.hasExact = true
    } else if (typeof value === 'symbol') {
      throw errors().wrongType(path, 'a number or a bigint', value)
    } else {
      this.words[at] = Number(value)
    }
  }

  /**
   * @param {number} at
   * @param {unknown} value
   * @param {string} path
   * @returns {number}
   */
  integer(at, value, path) {
    at = this.reserve(at, 1)
    if (typeof value === 'number') this.words[at] = value
    else this.other(at, value, path)
    return at + 1
  }

  /**
   * @param {number} at
   * @param {unknown} value
   * @returns {number}
   */
  bool(at, value) {
    return this.integer(at, value ? 1 : 0, '')
  }

  /**
   * @param {number} at
   * @param {unknown} value
   * @param {string} path
   * @returns {number}
   */
  double(at, value, path) {
    if (typeof value === 'symbol') throw errors().wrongType(path, 'a number', value)
    at = this.integer(at, NaN, path)
    this.hasExact = true
    this.exactDoubles[at - 1] = Number(value ?? 0)
    return at
  }

  /**
   * @param {number} at
   * @param {ArrayLike<unknown>} list
   * @param {string} path
   * @returns {number}
   */
  values(at, list, path) {
    let length = list.length
    if ((length & SHORT) !== length || typeof list !== 'object') length = listLength(list, path)
    const words = this.words
    at = this.reserve(at, length)
    words[at++] = length
    if (length >= ROOM) return this.manyValues(at, list, length, path)
    for (let index = 0; index < length; index++) {
      const value = list[index]
      if (typeof value === 'number') words[at++] = value
      else this.other(at++, value, path)
    }
    return at
  }

  /**
   * @param {number} at
   * @param {ArrayLike<unknown>} list
   * @param {number} length
   * @param {string} path
   * @returns {number}
   */
  manyValues(at, list, length, path) {
    for (let index = 0; index < length; index++) at = this.integer(at, list[index], path)
    return at
  }

  /**
   * Like `values`, for lists that are usually long and all numbers. The built-in copy needs no warm-up.
   * @param {number} at
   * @param {ArrayLike<unknown>} list
   * @param {string} path
   * @returns {number}
   */
  ids(at, list, path) {
    const length = list.length
    if (
      length >= BULK_LENGTH &&
      length < ROOM &&
      (length | 0) === length &&
      typeof list === 'object' &&
      this.canCopyInBulk
    ) {
      at = this.reserve(at, length)
      const numbers = this.numbers
      // `set` asks for the length again. If a proxy then gives a shorter one, this mark stays.
      numbers[at + length] = -Infinity
      try {
        numbers.set(/** @type {ArrayLike<number>} */ (list), at + 1)
        numbers[at] = length
        if (numbers[at + length] !== -Infinity) return at + 1 + length
      } catch (error) {
        // A bigint is a TypeError here. Throwing is slow, so it happens once.
        if (/** @type {Error} */ (error)?.name !== 'TypeError') throw error
        this.canCopyInBulk = false
      }
    }
    return this.values(at, list, path)
  }

  /**
   * @param {number} at
   * @param {unknown} value
   * @param {string} path
   * @returns {number}
   */
  string(at, value, path) {
    const text = value || ''
    if (typeof text !== 'string') throw errors().wrongType(path, 'a string', value)
    if (at > ROOM || this.text.length > MAX_PENDING) at = this.spill(at)
    this.words[at] = 2 * text.length
    this.text += text
    return at + 1
  }

  /**
   * @param {number} at
   * @param {ArrayLike<unknown>} list
   * @param {string} path
   * @param {Map<number, { text: string, bytes: Uint8Array }>} [originals]
   * @returns {number}
   */
  strings(at, list, path, originals) {
    const length = listLength(list, path)
    at = this.integer(at, length, path)
    for (let index = 0; index < length; index++) {
      const text = list[index]
      if (typeof text !== 'string') throw errors().wrongType(`${path}[${index}]`, 'a string', text)
      const original = originals?.get(index)
      at = original?.text === text ? this.bytes(at, original.bytes, path) : this.string(at, text, path)
    }
    return at
  }

  /**
   * @param {number} at
   * @param {unknown} value
   * @param {string} path
   * @returns {number}
   */
  bytes(at, value, path) {
    if (!value) return this.integer(at, 0, path)
    // An array of byte values works in pprof-format too.
    const isList = !isBinary(value) && Array.isArray(value) && listLength(value, path) >= 0
    const bytes = isList ? new Uint8Array(value) : toBytes(value, path)
    if (at > ROOM || this.blobsLength > MAX_PENDING) at = this.spill(at)
    const end = this.blobsLength + bytes.length
    if (this.blobs === undefined || end > this.blobs.length) {
      const larger = new Uint8Array(end + Math.min(end, MAX_PENDING))
      if (this.blobs) larger.set(this.blobs)
      this.blobs = larger
    }
    this.blobs.set(bytes, this.blobsLength)
    this.blobsLength = end
    this.words[at] = bytes.length && 2 * bytes.length + 1
    return at + 1
  }
}

/** Kept between calls. While it is in use, a getter that encodes gets a new one. @type {Packer | undefined} */
let idle

/**
 * Packs a message and gives the tape to one of the back end's methods.
 * @template T
 * @param {MessageType} type
 * @param {object} message
 * @param {(type: MessageType, tape: Packer, gzipLevel?: number, meter?: Meter) => T} use
 * @param {number} [gzipLevel]
 * @param {Meter} [meter]
 * @returns {T}
 */
function withTape(type, message, use, gzipLevel, meter) {
  const tape = idle ?? new Packer()
  idle = undefined
  try {
    const at = type.pack(tape, 0, [message], type.name, false)
    tape.count = tape.text !== '' || tape.blobsLength > 0 ? tape.spill(at) : at
    const result = use(type, tape, gzipLevel, meter)
    // After a throw the packer is dropped instead, since its state is unknown.
    tape.clear(tape.count)
    tape.canCopyInBulk = true
    tape.blobs = undefined
    idle = tape
    return result
  } finally {
    if (tape.spool !== undefined) backend.release(tape.spool)
    tape.spool = undefined
  }
}

module.exports = { Packer, ROOM, SHORT, withTape }
