// Writes the walk of a tree as a flat tape of records, from which Rust writes the profile. `src/pprof/walk.rs`
// describes the records.
'use strict'

const { backend } = require('../codec/backend.js')
const { types } = require('../codec/message.js')
const { Packer, ROOM } = require('../codec/packer.js')
const { StringTable } = require('../codec/string-table.js')
const {
  WALK_END,
  WALK_LABELS,
  WALK_NODE,
  WALK_PART,
  WALK_SAMPLE,
  WALK_SHARED_LABELS,
} = require('../generated/constants.js')
const { Profile, ValueType } = require('../generated/pprof.js')

/** @import { MessageType } from '../codec/types.js' */
/** @import * as T from '../../index.js' */

const PROFILE = /** @type {MessageType} */ (types.get(Profile))
/** A part with no table at all would be given one that holds the empty string. */
const NO_STRINGS = { strings: [] }

/** @type {number[]} */
const NO_INDEXES = []

/** A copy of the records of nodes, labels and samples, in case somebody wants the samples as objects. */
class Records {
  /** @type {Float64Array[]} */
  chunks = []
  /** The value of each label whose number is NaN in `chunks`. @type {bigint[]} */
  bigints = []
  /** The indexes of the keys whose equal labels are one object. @type {number[]} */
  sharedKeys = []
  sampleCount = 0
}

class WalkTape {
  records = new Records()
  strings = new StringTable()
  #packer = new Packer()
  #words = this.#packer.words
  #at = 0
  /** Where the list of labels begins that is being written. */
  #labelsAt = 0
  /** Where the records begin that have not been kept yet. */
  #keptAt = 0
  // The last key and string at each position among the labels. They mostly repeat, which saves a lookup.
  /** @type {string[]} */
  #recent = []
  /** @type {number[]} */
  #recentIndexes = []

  /**
   * @param {string} type
   * @param {string} unit
   */
  valueType(type, unit) {
    return new ValueType({ type: this.strings.dedup(type), unit: this.strings.dedup(unit) })
  }

  /**
   * Enters a node. The samples that follow have the path to it as their stack.
   * @param {number} depth
   * @param {number} locationId
   */
  node(depth, locationId) {
    const words = this.#words
    const at = this.#at > ROOM ? this.#spill() : this.#at
    words[at] = WALK_NODE
    words[at + 1] = depth
    words[at + 2] = locationId
    this.#at = at + 3
  }

  /**
   * Sets the labels of the samples that follow.
   * @param {object} labels
   * @param {boolean} isShared Whether those under `sharedKeys` are one object with the equal labels of other samples.
   * @returns {number} How many are strings or numbers.
   */
  labels(labels, isShared) {
    const entries = Object.entries(labels)
    this.openLabels(NO_INDEXES, entries.length)
    for (let slot = 0; slot < entries.length; slot++) this.label(slot, entries[slot][0], entries[slot][1])
    return this.closeLabels(isShared)
  }

  /**
   * Starts a list of labels.
   * @param {number[]} indexes The key and the text of each of the first ones, as string indexes.
   * @param {number} [maxMore] How many more labels may follow.
   */
  openLabels(indexes, maxMore = 8) {
    // The record is its kind and a count, and then three words for each label: its key, its text and its number.
    const size = 3 * (indexes.length / 2 + maxMore)
    if (size > ROOM) throw new RangeError('a sample has too many labels for the tape')
    const words = this.#words
    this.#labelsAt = this.#at + size > ROOM ? this.#spill() : this.#at
    let at = this.#labelsAt + 2
    for (let index = 0; index < indexes.length; index += 2) {
      words[at++] = indexes[index]
      words[at++] = indexes[index + 1]
      words[at++] = 0
    }
    this.#at = at
  }

  /**
   * Adds a label to the open list. A value that is no string or number leaves only its key, in the string table.
   * @param {number} slot Any small number. A key and a text that repeat in one slot are looked up only once.
   * @param {string} key
   * @param {unknown} value
   */
  label(slot, key, value) {
    const words = this.#words
    const recent = this.#recent
    const at = this.#at
    words[at] = recent[2 * slot] === key ? this.#recentIndexes[2 * slot] : this.#remember(2 * slot, key)
    if (typeof value === 'bigint') {
      words[at + 1] = 0
      this.#packer.other(at + 2, value, key)
      this.records.bigints.push(value)
    } else if (typeof value === 'string') {
      const isRecent = recent[2 * slot + 1] === value
      words[at + 1] = isRecent ? this.#recentIndexes[2 * slot + 1] : this.#remember(2 * slot + 1, value)
      words[at + 2] = 0
    } else if (typeof value === 'number') {
      words[at + 1] = 0
      words[at + 2] = value || 0
    } else {
      return
    }
    this.#at = at + 3
  }

  /**
   * Ends the open list of labels.
   * @param {boolean} isShared Whether those under `sharedKeys` are one object with the equal labels of other samples.
   * @returns {number} How many labels the list has.
   */
  closeLabels(isShared) {
    const count = (this.#at - this.#labelsAt - 2) / 3
    this.#words[this.#labelsAt] = isShared ? WALK_SHARED_LABELS : WALK_LABELS
    this.#words[this.#labelsAt + 1] = count
    return count
  }

  /**
   * @param {number} slot
   * @param {string} text
   * @returns {number}
   */
  #remember(slot, text) {
    this.#recent[slot] = text
    const index = this.strings.dedup(text)
    this.#recentIndexes[slot] = index
    return index
  }

  /**
   * Writes a sample of the first `count` values. They come one by one, which saves an array for each sample.
   * @param {number} count
   * @param {number} first
   * @param {number} second
   * @param {number} [third]
   * @param {number} [fourth]
   */
  sample(count, first, second, third = 0, fourth = 0) {
    const words = this.#words
    const at = this.#at > ROOM ? this.#spill() : this.#at
    words[at] = WALK_SAMPLE
    words[at + 1] = count
    words[at + 2] = first
    words[at + 3] = second
    words[at + 4] = third
    words[at + 5] = fourth
    this.#at = at + 2 + count
    this.records.sampleCount++
  }

  /**
   * Writes a part of the profile: the fields that come next on the wire.
   * @param {object} fields
   */
  part(fields) {
    const packer = this.#packer
    this.#keep()
    const start = packer.integer(this.#at, WALK_PART, '')
    const end = PROFILE.pack(packer, start, [{ stringTable: NO_STRINGS, ...fields }], 'Profile', false)
    // Text reaches Rust only in a spill.
    this.#at = packer.text === '' ? end : packer.spill(end)
    this.#keptAt = this.#at
  }

  /**
   * Ends the tape, and gives it to one of the binary's encoders.
   * @template Result
   * @param {T.ProfileInput} fields Those after the string table are written.
   * @param {(spool: number | undefined, words: Float64Array, count: number) => Result} encode
   * @returns {Result}
   */
  handOver(fields, encode) {
    this.part({ ...fields, sampleType: [], location: [], function: [], stringTable: NO_STRINGS })
    const count = this.#packer.integer(this.#at, WALK_END, '')
    const spool = /** @type {number | undefined} */ (this.#packer.spool)
    return encode(spool, this.#words, count)
  }

  /** Frees what Rust holds. */
  close() {
    if (this.#packer.spool !== undefined) backend.release(this.#packer.spool)
    this.#packer.spool = undefined
  }

  /** Copies the latest records to `records`. */
  #keep() {
    if (this.#at > this.#keptAt) this.records.chunks.push(this.#words.slice(this.#keptAt, this.#at))
  }

  /**
   * Hands the chunk to Rust.
   * @returns {number} The position in the next one.
   */
  #spill() {
    this.#keep()
    this.#keptAt = this.#packer.spill(this.#at)
    return this.#keptAt
  }
}

module.exports = { Records, WalkTape }
