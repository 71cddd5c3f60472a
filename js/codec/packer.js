// Copies fields onto the tape that the back ends encode from. `src/schema/tape_in.rs` describes the layout.
//
// The tape is written in one small chunk that stays in the CPU's cache and is handed over when it fills.
// Methods take the position and return the next one, so that the generated code keeps it in a register.
'use strict'

const { isBinary, listLength, toBytes } = require('../arguments.js')
const { CHUNK_WORDS, MAX_DEPTH } = require('../generated/constants.js')
const { backend } = require('./backend.js')

/** @import { MessageType } from './types.js' */
/** @import { Meter } from './meter.js' */

// Loaded on first use, since each file adds to a cold start.
const errors = () => require('../errors.js')

/** The last position in a chunk at which there is still room for the plain numbers of any one message. */
const ROOM = CHUNK_WORDS - 64

/**
 * A mask for the lengths of lists. A length that it leaves as it is needs no call to `listLength`. Packers make
 * that test inline, since a call is slow while the code is cold.
 */
const SHORT = 0xffffff

/** The shortest list that `set` copies faster than a loop does. */
const BULK_LENGTH = 12

/** Text and bytes are handed over when this much has gathered. */
const MAX_PENDING = 2 ** 20

class Packer {
  constructor() {
    // The first half of `words` is the chunk. A value that a plain number cannot carry is NaN there, and has its
    // exact bits at the same index of the second half. That is zero everywhere else, so a caller's NaN reads as 0.
    this.words = new Float64Array(2 * CHUNK_WORDS)
    this.numbers = this.words.subarray(0, CHUNK_WORDS)
    this.exactIntegers = new BigInt64Array(this.words.buffer, 8 * CHUNK_WORDS)
    this.exactDoubles = new Float64Array(this.words.buffer, 8 * CHUNK_WORDS)
    this.hasExact = false
    /** How many words the last chunk has, once the whole message is packed. */
    this.count = 0
    /** How deeply nested the value is that is being packed. */
    this.depth = 0
    /** False from the first bigint in a list of ids to the end of the message. */
    this.canCopyInBulk = true
    /** The chunk's strings, joined. */
    this.text = ''
    /** The chunk's raw bytes, joined. @type {Uint8Array | undefined} */
    this.blobs = undefined
    this.blobsLength = 0
    /**
     * Where the back end keeps the chunks that were handed over. It is given a number first: if V8 saw a new kind
     * of value in this field later, it would throw away the optimised packers.
     * @type {unknown}
     */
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
   * Hands the chunk to the back end, and starts the next one.
   * @param {number} at
   * @returns {number}
   */
  spill(at) {
    this.spool ??= backend.newSpool()
    backend.spill(this.spool, this.words, at, this.text || undefined, this.blobs?.subarray(0, this.blobsLength))
    this.clear(at)
    return 0
  }

  /**
   * Empties a chunk that was written up to `at`.
   * @param {number} at
   */
  clear(at) {
    if (this.hasExact) this.exactDoubles.fill(0, 0, at)
    this.hasExact = false
    this.text = ''
    this.blobsLength = 0
  }

  /** Enters a value of a kind that may hold itself. The generated code lowers `depth` again. */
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
   * Writes a double. It always goes as exact bits, since the chunk's own numbers are read as integers.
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
   * Writes a list of integers.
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
   * Writes the items of a list that is too long for one chunk.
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
    const suitsBulk = length >= BULK_LENGTH && length < ROOM && (length | 0) === length
    if (suitsBulk && typeof list === 'object' && this.canCopyInBulk) {
      at = this.reserve(at, length)
      const numbers = this.numbers
      // Marks the place of the last id. `set` asks for the length again, and if a proxy then gives a shorter one,
      // the mark is not overwritten.
      numbers[at + length] = -Infinity
      try {
        numbers.set(/** @type {ArrayLike<number>} */ (list), at + 1)
        numbers[at] = length
        if (numbers[at + length] !== -Infinity) return at + 1 + length
      } catch (error) {
        // `set` throws a TypeError for a bigint. Throwing is slow, so it is not tried again for this message.
        if (/** @type {Error} */ (error)?.name !== 'TypeError') throw error
        this.canCopyInBulk = false
      }
    }
    return this.values(at, list, path)
  }

  /**
   * Writes a string. Its word is twice its length, and so is even.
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
   * @param {Map<number, { text: string, bytes: Uint8Array }>} [originals] By index, the bytes of entries that were
   *   not UTF-8. They are written in place of an entry that still equals `text`.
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
   * Writes raw bytes. Their word is twice their length plus one, which tells them from a string.
   * @param {number} at
   * @param {unknown} value
   * @param {string} path
   * @returns {number}
   */
  bytes(at, value, path) {
    if (!value) return this.integer(at, 0, path)
    // An array of byte values works in pprof-format too.
    const isList = !isBinary(value) && Array.isArray(value)
    if (isList) listLength(value, path)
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
    this.words[at] = bytes.length === 0 ? 0 : 2 * bytes.length + 1
    return at + 1
  }
}

/**
 * The packer that is kept between calls. It is taken while in use, so a getter that encodes gets a new one.
 * @type {Packer | undefined}
 */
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
    // Text and bytes reach the back end only in a spill.
    const hasContents = tape.text !== '' || tape.blobsLength > 0
    tape.count = hasContents ? tape.spill(at) : at
    const result = use(type, tape, gzipLevel, meter)
    // Readies the packer for the next call. After a throw it is dropped instead, since its state is unknown.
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
