// Gathers a builder's strings, frames and samples, and hands them to Rust in batches: a call for each
// would cost more than the work. `src/pprof/recorder.rs` describes the layout.
'use strict'

const { listLength } = require('../arguments.js')
const { describe, failure, wrongType } = require('../errors.js')
const { binding, native } = require('../native/binding.js')

/** @import { Handle } from '../native/handle.js' */

/** Small enough that handing over the last batch costs microseconds. */
const BATCH_WORDS = 16384
const BATCH_FRAME_WORDS = 640
const BATCH_TEXT = 4096

const RECENT = 16

/** Stands for the next entry of `wide`. */
const WIDE = 0xffffffff

const MIN_INT64 = -(2n ** 63n)
const MAX_INT64 = 2n ** 63n - 1n

/** @param {unknown} value @param {string} path @returns {bigint} */
function toInt64 (value, path) {
  if (typeof value !== 'number' && typeof value !== 'bigint') throw wrongType(path, 'a number or a bigint', value)
  const exact = typeof value === 'bigint' ? value : Number.isInteger(value) ? BigInt(value) : undefined
  if (exact === undefined || exact < MIN_INT64 || exact > MAX_INT64) {
    throw failure('ERR_PPROF_OUT_OF_RANGE', `expected a signed 64-bit integer, got ${value}`, { path })
  }
  return exact
}

class Log {
  /**
   * @param {Handle} handle
   * @param {number} valueCount
   * @param {number} frameBase The ids of earlier periods' frames end here.
   */
  constructor (handle, valueCount, frameBase) {
    this.handle = handle
    this.valueCount = valueCount
    this.frameBase = frameBase
    /** @type {Map<string, number>} */
    this.strings = new Map([['', 0]])
    /** @type {Map<string, number>} */
    this.frames = new Map()
    /** @type {string[]} */
    this.newStrings = []
    this.newText = 0
    // The last key and string at each position among a sample's labels. They mostly repeat, which saves a lookup.
    this.recent = Array(2 * RECENT).fill('')
    this.recentNumbers = new Uint32Array(2 * RECENT)
    /** @type {number[]} */
    this.newFrames = []
    this.words = new Uint32Array(2 * BATCH_WORDS)
    this.at = 0
    this.wide = new BigInt64Array(BATCH_WORDS / 4)
    this.wideAt = 0
    /** Set when Rust could not take a batch. Part of it is then missing, so nothing may be encoded. @type {unknown} */
    this.loss = undefined
  }

  /** @param {string} text @returns {number} */
  intern (text) {
    let number = this.strings.get(text)
    if (number === undefined) {
      number = this.strings.size
      this.strings.set(text, number)
      this.newStrings.push(text)
      this.newText += text.length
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
  addFrame (name, file, line, column, startLine) {
    if (this.newText > BATCH_TEXT || this.newFrames.length > BATCH_FRAME_WORDS) this.flush()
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

  /** @param {ArrayLike<unknown>} stack @param {ArrayLike<unknown>} values @param {any} labels */
  addSample (stack, values, labels) {
    if (this.at > BATCH_WORDS || this.newText > BATCH_TEXT || this.loss !== undefined) this.flush()
    const wideAt = this.wideAt
    const stringCount = this.newStrings.length
    try {
      this.at = this.writeLabels(this.writeValues(this.writeStack(this.at, stack), values), labels)
    } catch (error) {
      this.wideAt = wideAt
      this.recent.fill('')
      this.recentNumbers.fill(0)
      for (const text of this.newStrings.splice(stringCount)) this.strings.delete(text)
      throw error
    }
  }

  /** @param {number} at @param {ArrayLike<unknown>} stack @returns {number} */
  writeStack (at, stack) {
    const depth = listLength(stack, 'stack')
    if (at + depth + this.valueCount + 2 > this.words.length) this.grow(at + depth + this.valueCount + 2)
    const { words, frameBase } = this
    const last = frameBase + this.frames.size
    words[at++] = depth
    for (let index = 0; index < depth; index++) {
      const id = stack[index]
      if (typeof id !== 'number' || !(id > frameBase && id <= last && (id | 0) === id)) throw unknownFrame(id, index)
      words[at + index] = id - frameBase
    }
    return at + depth
  }

  /** @param {number} at @param {ArrayLike<unknown>} values @returns {number} */
  writeValues (at, values) {
    const count = this.valueCount
    if (values.length !== count) {
      const reason = `expected one value per sample type (${count}), got ${listLength(values, 'values')}`
      throw failure('ERR_PPROF_INVALID_ARGUMENT', reason, { path: 'values' })
    }
    const words = this.words
    for (let index = 0; index < count; index++) {
      const value = values[index]
      words[at++] = typeof value === 'number' && (value & 0x7fffffff) === value ? value : this.widen(value, index)
    }
    return at
  }

  /** @param {number} at @param {any} labels @returns {number} */
  writeLabels (at, labels) {
    const start = at++
    if (labels !== undefined) {
      let position = 0
      for (const key in labels) {
        if (!Object.prototype.hasOwnProperty.call(labels, key)) continue
        const value = labels[key]
        if (typeof value !== 'object') {
          if (value !== undefined) at = this.writeLabel(at, key, value, 0, position++ % RECENT)
        } else if (value !== null) {
          const items = Array.isArray(value) ? value : [value]
          const length = listLength(items, `labels.${key}`)
          for (let index = 0; index < length; index++) at = this.writeItem(at, key, items[index])
        }
      }
    }
    this.words[start] = (at - start - 1) / 4
    return at
  }

  /** @param {number} at @param {string} key @param {any} item @returns {number} */
  writeItem (at, key, item) {
    if (typeof item !== 'object' || item === null) return this.writeLabel(at, key, item, 0, 0)
    const { value, unit } = item
    if (typeof unit !== 'string' || typeof value === 'string') {
      throw wrongType(`labels.${key}`, 'a string, an integer or { value: integer, unit: string }', item)
    }
    return this.writeLabel(at, key, value, this.intern(unit), 0)
  }

  /**
   * @param {number} at
   * @param {string} key
   * @param {unknown} value
   * @param {number} unit
   * @param {number} position Among the sample's labels.
   * @returns {number}
   */
  writeLabel (at, key, value, unit, position) {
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

  /** @param {number} slot @param {string} text @returns {number} */
  remember (slot, text) {
    const number = this.intern(text)
    this.recent[slot] = text
    return (this.recentNumbers[slot] = number)
  }

  /** @param {unknown} value @param {number | string} place A value's index or a label's key. @returns {number} */
  widen (value, place) {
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
      this.wide[this.wideAt] = toInt64(value, typeof place === 'number' ? `values[${place}]` : `labels.${place}`)
      this.wideAt++
    }
    return WIDE
  }

  /** Makes room for one very large sample. @param {number} length */
  grow (length) {
    const larger = new Uint32Array(length + this.words.length)
    larger.set(this.words)
    this.words = larger
  }

  flush () {
    const id = this.handle.id
    if (this.loss !== undefined) throw this.loss
    const { newStrings, newFrames } = this
    if (this.at === 0 && newStrings.length === 0 && newFrames.length === 0) return
    const text = newStrings.join('')
    const lengths = new Uint32Array(newStrings.length)
    for (let index = 0; index < lengths.length; index++) lengths[index] = newStrings[index].length
    const frames = new Uint32Array(newFrames)
    const samples = this.words.subarray(0, this.at)
    const wide = this.wide.subarray(0, this.wideAt)
    try {
      native(() => binding.resize(id, binding.builderAppend(id, text, lengths, frames, samples, wide)))
    } catch (error) {
      throw (this.loss = error)
    }
    newStrings.length = newFrames.length = this.newText = this.at = this.wideAt = 0
    if (this.words.length > 16 * BATCH_WORDS) {
      this.words = new Uint32Array(2 * BATCH_WORDS)
      this.wide = new BigInt64Array(BATCH_WORDS / 4)
    }
  }
}

/** @param {unknown} id @param {number} index */
function unknownFrame (id, index) {
  const reason = `unknown frame ${describe(id)}; ids come from addFrame() and hold until reset()`
  return failure('ERR_PPROF_NOT_FOUND', reason, { path: `stack[${index}]` })
}

module.exports = { Log, toInt64 }
