// Gathers a builder's strings, frames, stacks and samples, and hands them to Rust in batches: a call for each would
// cost more than the work. `src/profile/batches.rs` describes the layout.
//
// The `write` methods take a position in `words` and return the next one.
'use strict'

const { listLength } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { BATCH_BY_ID: BY_ID, BATCH_WIDE: WIDE } = require('../generated/constants.js')
const { binding, native } = require('../native/binding.js')
const { keyOf } = require('../text-keys.js')
const { isAmong, nextBases, notAFrame, notAStack } = require('./ids.js')
const { toInt64 } = require('./int64.js')
const { Stacks } = require('./stacks.js')

/** @import { Handle } from '../native/handle.js' */

// A batch is handed over once it passes any of these sizes. They are small enough that the last batch, which an
// encode has to wait for, costs microseconds.
const BATCH_WORDS = 16384
const BATCH_FRAME_WORDS = 640
const BATCH_STACKS = 4096
const BATCH_TEXT = 4096

/** The first size of `words`. It leaves room for the sample that passes `BATCH_WORDS`. */
const WORDS_CAPACITY = 2 * BATCH_WORDS
const WIDE_CAPACITY = BATCH_WORDS / 4
/** Buffers that have grown past this for a very large sample are not kept. */
const MAX_KEPT_WORDS = 16 * BATCH_WORDS

/** How many positions among a sample's labels remember their last key and text. */
const RECENT_LABELS = 16

/** Writes the batches of one period, which lasts until the builder is reset. */
class BatchWriter {
  /**
   * @param {Handle} handle The Rust half, which takes the batches.
   * @param {number} valueCount How many values each sample has.
   * @param {BatchWriter} [previous] The writer of the period before.
   */
  constructor(handle, valueCount, previous) {
    const { frameBase, stackBase } = nextBases(previous)
    this.handle = handle
    this.valueCount = valueCount
    this.sampleCount = 0

    /** @type {number} */
    this.frameBase = frameBase
    /** @type {number} */
    this.stackBase = stackBase
    /** The number of each string, by its `keyOf`. @type {Map<unknown, number>} */
    this.strings = new Map([['', 0]])
    /** The id of each frame, by its fields. @type {Map<string, number>} */
    this.frames = new Map()
    /** @type {Stacks} */
    this.stacks = new Stacks()

    // The last key and text at each position among a sample's labels. They mostly repeat, which saves a lookup.
    /** @type {string[]} */
    this.recent = Array(2 * RECENT_LABELS).fill('')
    this.recentNumbers = new Uint32Array(2 * RECENT_LABELS)

    // The batch: what Rust does not have yet.
    /** @type {string[]} */
    this.newStrings = []
    this.newTextLength = 0
    /** Five numbers for each frame. @type {number[]} */
    this.newFrames = []
    this.stacksSent = 0
    /** The samples, up to `at`. */
    this.words = new Uint32Array(WORDS_CAPACITY)
    this.at = 0
    /** The numbers that are negative or need more than 31 bits, up to `wideAt`. */
    this.wide = new BigInt64Array(WIDE_CAPACITY)
    this.wideAt = 0

    /**
     * The error with which Rust refused a batch. Part of the profile is then missing, so nothing may be encoded.
     * @type {unknown}
     */
    this.loss = undefined
  }

  /**
   * The number of a string, which joins the batch if it is new.
   * @param {string} text
   * @returns {number}
   */
  intern(text) {
    const key = keyOf(this.strings, text)
    let number = this.strings.get(key)
    if (number === undefined) {
      number = this.strings.size
      this.strings.set(key, number)
      this.newStrings.push(text)
      this.newTextLength += text.length
    }
    return number
  }

  /**
   * @param {string} name
   * @param {string} file
   * @param {number} line
   * @param {number} column
   * @param {number} startLine
   * @returns {number}
   */
  addFrame(name, file, line, column, startLine) {
    if (this.newTextLength > BATCH_TEXT || this.newFrames.length > BATCH_FRAME_WORDS) this.flush()
    const nameNumber = this.intern(name)
    const fileNumber = this.intern(file)
    const key = `${nameNumber},${fileNumber},${line},${column},${startLine}`
    let id = this.frames.get(key)
    if (id === undefined) {
      id = this.frameBase + this.frames.size + 1
      this.frames.set(key, id)
      this.newFrames.push(nameNumber, fileNumber, line, column, startLine)
    }
    return id
  }

  /**
   * @param {unknown} frame
   * @param {unknown} parent
   * @returns {number}
   */
  addStack(frame, parent) {
    const { frameBase, stacks } = this
    if (!isAmong(frame, frameBase, this.frames.size)) throw notAFrame(this, frame, 'frame')
    const parentNumber = parent === undefined ? 0 : this.stackNumber(parent, 'parentStack')
    if (stacks.size - this.stacksSent > BATCH_STACKS) this.flush()
    return this.stackBase + stacks.intern(parentNumber, frame - frameBase)
  }

  /**
   * Checks a stack's id, and returns the number by which Rust knows the stack.
   * @param {unknown} id
   * @param {string} path
   * @returns {number}
   */
  stackNumber(id, path) {
    const { stackBase } = this
    if (!isAmong(id, stackBase, this.stacks.size)) throw notAStack(this, id, path)
    return id - stackBase
  }

  /**
   * Adds a sample, or throws and adds nothing.
   * @param {number | ArrayLike<unknown>} stack
   * @param {ArrayLike<unknown>} values
   * @param {Record<string, unknown> | undefined} labels
   */
  addSample(stack, values, labels) {
    if (this.at > BATCH_WORDS || this.newTextLength > BATCH_TEXT || this.loss !== undefined) this.flush()
    const wideAt = this.wideAt
    const stringCount = this.newStrings.length
    try {
      const at = typeof stack === 'number' ? this.writeStackId(this.at, stack) : this.writeStack(this.at, stack)
      this.at = this.writeLabels(this.writeValues(at, values), labels)
      this.sampleCount++
    } catch (error) {
      // `this.at` has not moved, so only the sample's wide numbers and new strings are left to take back.
      this.wideAt = wideAt
      this.recent.fill('')
      this.recentNumbers.fill(0)
      for (const text of this.newStrings.splice(stringCount)) this.strings.delete(keyOf(this.strings, text))
      throw error
    }
  }

  /**
   * @param {number} at
   * @param {number} id
   * @returns {number}
   */
  writeStackId(at, id) {
    // Room for the mark and the stack, the values, and the count of labels.
    const end = at + 2 + this.valueCount + 1
    if (end > this.words.length) this.grow(end)
    this.words[at] = BY_ID
    this.words[at + 1] = this.stackNumber(id, 'stack')
    return at + 2
  }

  /**
   * @param {number} at
   * @param {ArrayLike<unknown>} stack
   * @returns {number}
   */
  writeStack(at, stack) {
    const depth = listLength(stack, 'stack')
    // Room for the depth and the frames, the values, and the count of labels.
    const end = at + 1 + depth + this.valueCount + 1
    if (end > this.words.length) this.grow(end)
    const { words, frameBase } = this
    const lastId = frameBase + this.frames.size
    words[at++] = depth
    for (let index = 0; index < depth; index++) {
      const id = stack[index]
      // `isAmong`, written out: a call for each frame is slow until this is compiled.
      if (typeof id !== 'number' || !(id > frameBase && id <= lastId && (id | 0) === id)) {
        throw notAFrame(this, id, `stack[${index}]`)
      }
      words[at + index] = id - frameBase
    }
    return at + depth
  }

  /**
   * @param {number} at
   * @param {ArrayLike<unknown>} values
   * @returns {number}
   */
  writeValues(at, values) {
    const count = this.valueCount
    if (values.length !== count) {
      const reason = `expected one value per sample type (${count}), got ${listLength(values, 'values')}`
      throw failure('ERR_PPROF_INVALID_ARGUMENT', reason, { path: 'values' })
    }
    const words = this.words
    for (let index = 0; index < count; index++) {
      const value = values[index]
      // The mask leaves a number as it is only if it is an integer of 31 bits, with no sign.
      words[at++] = typeof value === 'number' && (value & 0x7fffffff) === value ? value : this.widen(value, index)
    }
    return at
  }

  /**
   * @param {number} at
   * @param {Record<string, unknown> | undefined} labels
   * @returns {number}
   */
  writeLabels(at, labels) {
    const countAt = at++
    if (labels !== undefined) {
      let position = 0
      for (const key in labels) {
        if (!Object.prototype.hasOwnProperty.call(labels, key)) continue
        const value = labels[key]
        if (typeof value !== 'object') {
          if (value !== undefined) at = this.writeLabel(at, key, value, 0, position++ % RECENT_LABELS)
        } else if (value !== null) {
          const items = Array.isArray(value) ? value : [value]
          const length = listLength(items, `labels.${key}`)
          for (let index = 0; index < length; index++) at = this.writeLabelItem(at, key, items[index])
        }
      }
    }
    // Each label took four words.
    this.words[countAt] = (at - countAt - 1) / 4
    return at
  }

  /**
   * Writes a label that was given as `{ value, unit }`, or as an item of an array.
   * @param {number} at
   * @param {string} key
   * @param {unknown} item
   * @returns {number}
   */
  writeLabelItem(at, key, item) {
    if (typeof item !== 'object' || item === null) return this.writeLabel(at, key, item, 0, 0)
    const { value, unit } = /** @type {{ value?: unknown, unit?: unknown }} */ (item)
    if (typeof unit !== 'string' || typeof value === 'string') {
      throw wrongType(`labels.${key}`, 'a string, an integer or { value: integer, unit: string }', item)
    }
    return this.writeLabel(at, key, value, this.intern(unit), 0)
  }

  /**
   * Writes a label as four words: its key, its text, its unit and its number.
   * @param {number} at
   * @param {string} key
   * @param {unknown} value
   * @param {number} unit A string's number, or 0.
   * @param {number} position Among the sample's labels.
   * @returns {number}
   */
  writeLabel(at, key, value, unit, position) {
    if (at + 4 > this.words.length) this.grow(at + 4)
    const words = this.words
    const { recent, recentNumbers } = this
    const slot = 2 * position
    words[at] = recent[slot] === key ? recentNumbers[slot] : this.remember(slot, key)
    words[at + 2] = unit
    if (typeof value === 'string') {
      words[at + 1] = recent[slot + 1] === value ? recentNumbers[slot + 1] : this.remember(slot + 1, value)
      words[at + 3] = 0
    } else {
      words[at + 1] = 0
      words[at + 3] = typeof value === 'number' && (value & 0x7fffffff) === value ? value : this.widen(value, key)
    }
    return at + 4
  }

  /**
   * Interns a text, and keeps it as the last one in its slot of `recent`.
   * @param {number} slot
   * @param {string} text
   * @returns {number}
   */
  remember(slot, text) {
    const number = this.intern(text)
    this.recent[slot] = text
    this.recentNumbers[slot] = number
    return number
  }

  /**
   * Checks a number that does not fit a word, and adds it to `wide`. Returns the word that stands for it.
   * @param {unknown} value
   * @param {number | string} place A value's index or a label's key.
   * @returns {number}
   */
  widen(value, place) {
    if (this.wideAt === this.wide.length) {
      const larger = new BigInt64Array(2 * this.wideAt)
      larger.set(this.wide)
      this.wide = larger
    }
    if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) {
      this.wide[this.wideAt++] = value
    } else if (Number.isSafeInteger(value)) {
      this.wide[this.wideAt++] = BigInt(/** @type {number} */ (value))
    } else {
      const path = typeof place === 'number' ? `values[${place}]` : `labels.${place}`
      this.wide[this.wideAt] = toInt64(value, path)
      this.wideAt++
    }
    return WIDE
  }

  /**
   * Makes room for one very large sample.
   * @param {number} length
   */
  grow(length) {
    const larger = new Uint32Array(length + this.words.length)
    larger.set(this.words)
    this.words = larger
  }

  /** Hands the batch to Rust. */
  flush() {
    const id = this.handle.id
    if (this.loss !== undefined) throw this.loss
    const { newStrings, newFrames } = this
    const hasNewEntries = newStrings.length > 0 || newFrames.length > 0 || this.stacks.size > this.stacksSent
    if (this.at === 0 && !hasNewEntries) return

    const text = newStrings.join('')
    const lengths = new Uint32Array(newStrings.length)
    for (let index = 0; index < lengths.length; index++) lengths[index] = newStrings[index].length
    const frames = new Uint32Array(newFrames)
    const stacks = this.stacks.pairs.subarray(2 * this.stacksSent, 2 * this.stacks.size)
    const samples = this.words.subarray(0, this.at)
    const wide = new Float64Array(this.wide.buffer, 0, this.wideAt)
    try {
      native(() => {
        const size = binding.builderAppend(id, text, lengths, frames, stacks, samples, wide)
        binding.resize(id, size)
      })
    } catch (error) {
      this.loss = error
      throw error
    }
    this.startBatch()
  }

  startBatch() {
    this.newStrings.length = 0
    this.newTextLength = 0
    this.newFrames.length = 0
    this.at = 0
    this.wideAt = 0
    this.stacksSent = this.stacks.size
    if (this.words.length > MAX_KEPT_WORDS) {
      this.words = new Uint32Array(WORDS_CAPACITY)
      this.wide = new BigInt64Array(WIDE_CAPACITY)
    }
  }
}

module.exports = { BatchWriter }
