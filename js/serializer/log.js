// The flat log of a walk, from which Rust writes the profile. `src/pprof/walk.rs` describes its records.
'use strict'

const { backend } = require('../codec/backend.js')
const { types } = require('../codec/message.js')
const { Packer, ROOM } = require('../codec/packer.js')
const { StringTable } = require('../codec/string-table.js')
const { WALK_END, WALK_LABELS, WALK_NODE, WALK_PART, WALK_SAMPLE, WALK_SHARED_LABELS } = require('../generated/constants.js')
const { Profile, ValueType } = require('../generated/pprof.js')

/** @import { MessageType } from '../codec/backend.js' */
/** @import * as T from '../../index.js' */

const PROFILE = /** @type {MessageType} */ (types.get(Profile))
const NO_STRINGS = { strings: [] }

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

class Log {
  records = new Records()
  strings = new StringTable()
  #tape = new Packer()
  #words = this.#tape.words
  #at = 0
  /** Where the records begin that have not been kept yet. */
  #keptAt = 0
  // The last key and string at each position among the labels. They mostly repeat, which saves a lookup.
  /** @type {string[]} */
  #recent = []
  /** @type {number[]} */
  #recentIndexes = []

  /** @param {string} type @param {string} unit */
  valueType (type, unit) {
    return new ValueType({ type: this.strings.dedup(type), unit: this.strings.dedup(unit) })
  }

  /** @param {number} depth @param {number} locationId */
  node (depth, locationId) {
    const words = this.#words
    const at = this.#at > ROOM ? this.#spill() : this.#at
    words[at] = WALK_NODE
    words[at + 1] = depth
    words[at + 2] = locationId
    this.#at = at + 3
  }

  /**
   * Sets the labels of the samples that follow.
   * @param {any} labels
   * @param {boolean} isShared Whether `sharedKeys` apply.
   * @returns {number} How many are strings or numbers. The others leave only their key, in the string table.
   */
  labels (labels, isShared) {
    const keys = Object.keys(labels)
    if (3 * keys.length > ROOM) throw new RangeError('a sample has too many labels for the log')
    const start = this.#at + 3 * keys.length > ROOM ? this.#spill() : this.#at
    const words = this.#words
    const recent = this.#recent
    const recentIndexes = this.#recentIndexes
    let at = start + 2
    for (let slot = 0; slot < 2 * keys.length; slot += 2) {
      const key = keys[slot >> 1]
      const value = labels[key]
      words[at] = recent[slot] === key ? recentIndexes[slot] : this.#remember(slot, key)
      if (typeof value === 'string') {
        words[at + 1] = recent[slot + 1] === value ? recentIndexes[slot + 1] : this.#remember(slot + 1, value)
        words[at + 2] = 0
      } else if (typeof value === 'bigint') {
        words[at + 1] = 0
        this.#tape.other(at + 2, value, key)
        this.records.bigints.push(value)
      } else if (typeof value === 'number') {
        words[at + 1] = 0
        words[at + 2] = value || 0
      } else {
        continue
      }
      at += 3
    }
    const count = (at - start - 2) / 3
    words[start] = isShared ? WALK_SHARED_LABELS : WALK_LABELS
    words[start + 1] = count
    this.#at = at
    return count
  }

  /** @param {number} slot @param {string} text @returns {number} */
  #remember (slot, text) {
    this.#recent[slot] = text
    return (this.#recentIndexes[slot] = this.strings.dedup(text))
  }

  /** Logs a sample of the first `count` values. @param {number} count @param {number} a @param {number} b */
  sample (count, a, b, c = 0, d = 0) {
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

  /** Logs the fields that come next on the wire. @param {object} fields */
  part (fields) {
    const tape = this.#tape
    this.#keep()
    const at = PROFILE.pack(tape, tape.integer(this.#at, WALK_PART, ''), [{ stringTable: NO_STRINGS, ...fields }], 'Profile', false)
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
  handOver (fields, encode) {
    this.part({ ...fields, sampleType: [], location: [], function: [], stringTable: NO_STRINGS })
    const count = this.#tape.integer(this.#at, WALK_END, '')
    return encode(this.#tape.spool, this.#words, count)
  }

  /** Frees what Rust holds. */
  close () {
    if (this.#tape.spool !== undefined) backend.release(this.#tape.spool)
    this.#tape.spool = undefined
  }

  #keep () {
    if (this.#at > this.#keptAt) this.records.chunks.push(this.#words.slice(this.#keptAt, this.#at))
  }

  /** @returns {number} */
  #spill () {
    this.#keep()
    return (this.#keptAt = this.#tape.spill(this.#at))
  }
}

module.exports = { Log, PROFILE, Records }
