// The flat log of a walk, from which Rust writes the profile. `src/pprof/walk.rs` describes its records.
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

/** @import { MessageType } from '../codec/backend.js' */
/** @import * as T from '../../index.js' */

const PROFILE = /** @type {MessageType} */ (types.get(Profile))
const NO_STRINGS = { strings: [] }

/** @type {number[]} */
const NO_INDEXES = []

/** The records between the parts, kept in case somebody wants the samples as objects. */
class Records {
  /** @type {Float64Array[]} */
  chunks = []
  /** One for each label whose number is NaN. @type {bigint[]} */
  bigints = []
  /** The indexes of the keys whose equal labels are one object. @type {number[]} */
  sharedKeys = []
  samples = 0
}

class WalkLog {
  records = new Records()
  strings = new StringTable()
  #tape = new Packer()
  #words = this.#tape.words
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
   * @param {boolean} isShared Whether `sharedKeys` apply.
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
   * @param {number} [most] How many more may follow.
   */
  openLabels(indexes, most = 8) {
    const size = 3 * (indexes.length / 2 + most)
    if (size > ROOM) throw new RangeError('a sample has too many labels for the log')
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
      this.#tape.other(at + 2, value, key)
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
   * @param {boolean} isShared Whether `sharedKeys` apply.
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
    return (this.#recentIndexes[slot] = this.strings.dedup(text))
  }

  /**
   * Logs a sample of the first `count` values.
   * @param {number} count
   * @param {number} a
   * @param {number} b
   */
  sample(count, a, b, c = 0, d = 0) {
    const words = this.#words
    const at = this.#at > ROOM ? this.#spill() : this.#at
    words[at] = WALK_SAMPLE
    words[at + 1] = count
    words[at + 2] = a
    words[at + 3] = b
    words[at + 4] = c
    words[at + 5] = d
    this.#at = at + 2 + count
    this.records.samples++
  }

  /**
   * Logs the fields that come next on the wire.
   * @param {object} fields
   */
  part(fields) {
    const tape = this.#tape
    this.#keep()
    const at = PROFILE.pack(
      tape,
      tape.integer(this.#at, WALK_PART, ''),
      [{ stringTable: NO_STRINGS, ...fields }],
      'Profile',
      false,
    )
    // Text crosses only in a spill.
    this.#keptAt = this.#at = tape.text === '' ? at : tape.spill(at)
  }

  /**
   * Ends the log, and gives it to one of the binary's encoders.
   * @template Result
   * @param {T.ProfileInput} fields Those after the string table are written.
   * @param {(spool: number | undefined, words: Float64Array, count: number) => Result} encode
   * @returns {Result}
   */
  handOver(fields, encode) {
    this.part({ ...fields, sampleType: [], location: [], function: [], stringTable: NO_STRINGS })
    const count = this.#tape.integer(this.#at, WALK_END, '')
    return encode(this.#tape.spool, this.#words, count)
  }

  /** Frees what Rust holds. */
  close() {
    if (this.#tape.spool !== undefined) backend.release(this.#tape.spool)
    this.#tape.spool = undefined
  }

  #keep() {
    if (this.#at > this.#keptAt) this.records.chunks.push(this.#words.slice(this.#keptAt, this.#at))
  }

  /** @returns {number} */
  #spill() {
    this.#keep()
    return (this.#keptAt = this.#tape.spill(this.#at))
  }
}

module.exports = { Records, WalkLog }
