// Gathers a builder's strings, frames, stacks and samples, and hands them to Rust in batches: a call for
// each would cost more than the work. `src/profile/batches.rs` describes the layout.
'use strict'

const { listLength } = require('../arguments.js')
const { describe, failure, wrongType } = require('../errors.js')
const { LOG_BY_ID: BY_ID, LOG_WIDE: WIDE } = require('../generated/constants.js')
const { binding, native } = require('../native/binding.js')
const { keyOf } = require('../text-keys.js')
const { Stacks } = require('./stacks.js')

/** @import { Handle } from '../native/handle.js' */

/** Small enough that handing over the last batch costs microseconds. */
const BATCH_WORDS = 16384
const BATCH_FRAME_WORDS = 640
const BATCH_STACKS = 4096
const BATCH_TEXT = 4096

const RECENT = 16

/** Ids go on from one period to the next, so that a stale one is refused. After this many they start again. */
const ID_CYCLE = 2 ** 29
/** Stack ids lie above every frame id, so that neither passes for the other. Both fit an `Int32Array`. */
const STACK_IDS = 2 ** 30

const MIN_INT64 = -(2n ** 63n)
const MAX_INT64 = 2n ** 63n - 1n

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {bigint}
 */
function toInt64(value, path) {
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
   * @param {Log} [previous] The log of the period before.
   */
  constructor(handle, valueCount, previous) {
    this.handle = handle
    this.valueCount = valueCount
    /** The ids of earlier periods' frames end here. @type {number} */
    this.frameBase = previous ? (previous.frameBase + previous.frames.size) % ID_CYCLE : 0
    /** @type {number} */
    this.stackBase = STACK_IDS + (previous ? (previous.stackBase + previous.stacks.size) % ID_CYCLE : 0)
    /** @type {Map<unknown, number>} */
    this.strings = new Map([['', 0]])
    /** @type {Map<string, number>} */
    this.frames = new Map()
    /** @type {Stacks} */
    this.stacks = new Stacks()
    this.stacksSent = 0
    this.sampleCount = 0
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

  /**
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
  addFrame(name, file, line, column, startLine) {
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

  /**
   * @param {unknown} frame
   * @param {unknown} parent
   * @returns {number}
   */
  addStack(frame, parent) {
    const { frameBase, stacks } = this
    if (!isAmong(frame, frameBase, frameBase + this.frames.size)) throw this.notAFrame(frame, 'frame')
    const parentNumber = parent === undefined ? 0 : this.stackNumber(parent, 'parentStack')
    if (stacks.size - this.stacksSent > BATCH_STACKS) this.flush()
    return this.stackBase + stacks.intern(parentNumber, frame - frameBase)
  }

  /**
   * @param {unknown} id
   * @param {string} path
   * @returns {number}
   */
  stackNumber(id, path) {
    const { stackBase } = this
    if (!isAmong(id, stackBase, stackBase + this.stacks.size)) throw this.notAStack(id, path)
    return id - stackBase
  }

  /**
   * @param {unknown} id
   * @param {string} path
   */
  notAFrame(id, path) {
    if (!isAmong(id, this.stackBase, this.stackBase + this.stacks.size)) return unknownId('frame', 'addFrame', id, path)
    return failure('ERR_PPROF_INVALID_ARGUMENT', `expected a frame id, got the stack id ${id}`, { path })
  }

  /**
   * @param {unknown} id
   * @param {string} path
   */
  notAStack(id, path) {
    if (typeof id !== 'number') return wrongType(path, 'a stack id', id)
    if (!isAmong(id, this.frameBase, this.frameBase + this.frames.size)) return unknownId('stack', 'addStack', id, path)
    return failure('ERR_PPROF_INVALID_ARGUMENT', `expected a stack id, got the frame id ${id}; pass it to addStack()`, {
      path,
    })
  }

  /**
   * @param {number | ArrayLike<unknown>} stack
   * @param {ArrayLike<unknown>} values
   * @param {any} labels
   */
  addSample(stack, values, labels) {
    if (this.at > BATCH_WORDS || this.newText > BATCH_TEXT || this.loss !== undefined) this.flush()
    const wideAt = this.wideAt
    const stringCount = this.newStrings.length
    try {
      const at = typeof stack === 'number' ? this.writeStackId(this.at, stack) : this.writeStack(this.at, stack)
      this.at = this.writeLabels(this.writeValues(at, values), labels)
      this.sampleCount++
    } catch (error) {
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
    if (at + this.valueCount + 3 > this.words.length) this.grow(at + this.valueCount + 3)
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
    if (at + depth + this.valueCount + 2 > this.words.length) this.grow(at + depth + this.valueCount + 2)
    const { words, frameBase } = this
    const last = frameBase + this.frames.size
    words[at++] = depth
    for (let index = 0; index < depth; index++) {
      const id = stack[index]
      // `isAmong`, written out: a call for each frame is slow until this is compiled.
      if (typeof id !== 'number' || !(id > frameBase && id <= last && (id | 0) === id)) {
        throw this.notAFrame(id, `stack[${index}]`)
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
      words[at++] = typeof value === 'number' && (value & 0x7fffffff) === value ? value : this.widen(value, index)
    }
    return at
  }

  /**
   * @param {number} at
   * @param {any} labels
   * @returns {number}
   */
  writeLabels(at, labels) {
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

  /**
   * @param {number} at
   * @param {string} key
   * @param {any} item
   * @returns {number}
   */
  writeItem(at, key, item) {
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
   * @param {number} slot
   * @param {string} text
   * @returns {number}
   */
  remember(slot, text) {
    const number = this.intern(text)
    this.recent[slot] = text
    return (this.recentNumbers[slot] = number)
  }

  /**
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
      this.wide[this.wideAt] = toInt64(value, typeof place === 'number' ? `values[${place}]` : `labels.${place}`)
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

  flush() {
    const id = this.handle.id
    if (this.loss !== undefined) throw this.loss
    const { newStrings, newFrames } = this
    if (this.at === 0 && newStrings.length === 0 && newFrames.length === 0 && this.stacksSent === this.stacks.size)
      return
    const text = newStrings.join('')
    const lengths = new Uint32Array(newStrings.length)
    for (let index = 0; index < lengths.length; index++) lengths[index] = newStrings[index].length
    const frames = new Uint32Array(newFrames)
    const stacks = this.stacks.pairs.subarray(2 * this.stacksSent, 2 * this.stacks.size)
    const samples = this.words.subarray(0, this.at)
    const wide = new Float64Array(this.wide.buffer, 0, this.wideAt)
    try {
      native(() => binding.resize(id, binding.builderAppend(id, text, lengths, frames, stacks, samples, wide)))
    } catch (error) {
      throw (this.loss = error)
    }
    newStrings.length = newFrames.length = this.newText = this.at = this.wideAt = 0
    this.stacksSent = this.stacks.size
    if (this.words.length > 16 * BATCH_WORDS) {
      this.words = new Uint32Array(2 * BATCH_WORDS)
      this.wide = new BigInt64Array(BATCH_WORDS / 4)
    }
  }
}

/**
 * @param {unknown} id
 * @param {number} base
 * @param {number} last
 * @returns {id is number}
 */
function isAmong(id, base, last) {
  return typeof id === 'number' && id > base && id <= last && (id | 0) === id
}

/**
 * @param {string} kind
 * @param {string} method
 * @param {unknown} id
 * @param {string} path
 */
function unknownId(kind, method, id, path) {
  const reason = `unknown ${kind} ${describe(id)}; ids come from ${method}() and hold until reset()`
  return failure('ERR_PPROF_NOT_FOUND', reason, { path })
}

module.exports = { Log, toInt64 }
