// Notes when the labels change. V8's samples carry no labels, so Rust joins the two by time.
'use strict'

const { now } = require('./clock.js')

/** @import { Labels } from './types.js' */

// A piece is ended early when it has this many of either, which bounds the memory.
const MOST_CHANGES = 1 << 16
const MOST_SETS = 1 << 14

const FIRST_ROOM = 1 << 8

/** Some labels: those of `outer`, and one more. Equal sets are one object, so a call mostly allocates nothing. */
class LabelSet {
  /** The sets that have one more label, by its key and value. @type {Map<string, Map<string, LabelSet>> | undefined} */
  inner
  /** The piece in which it last held, and its number there. @type {LabelChanges | undefined} */
  piece
  number = 0

  /**
   * @param {LabelSet | undefined} outer
   * @param {string} key
   * @param {string} value
   */
  constructor(outer, key, value) {
    this.outer = outer
    this.key = key
    this.value = value
  }

  /**
   * @param {string} key
   * @param {string} value
   * @returns {LabelSet}
   */
  with(key, value) {
    this.inner ??= new Map()
    let byValue = this.inner.get(key)
    if (byValue === undefined) this.inner.set(key, (byValue = new Map()))
    let set = byValue.get(value)
    if (set === undefined) byValue.set(value, (set = new LabelSet(this, key, value)))
    return set
  }

  /** @returns {string[]} Its keys and values in turn, the outermost first. */
  texts() {
    const texts = []
    for (let set = /** @type {LabelSet} */ (this); set.outer; set = set.outer) texts.push(set.value, set.key)
    return texts.reverse()
  }
}

/** The changes during one piece. */
class LabelChanges {
  /** By their number. @type {LabelSet[]} */
  sets = []
  /** The time of each change and the number of its set, in turn. */
  #words = new Float64Array(2 * FIRST_ROOM)
  #length = 0

  /** @param {LabelSet} none The set without labels, which is number 0. */
  constructor(none) {
    this.#number(none)
  }

  /** @param {LabelSet} set */
  #number(set) {
    set.piece = this
    set.number = this.sets.push(set) - 1
  }

  /**
   * @param {LabelSet} set
   * @param {number} time
   */
  add(set, time) {
    if (set.piece !== this) this.#number(set)
    if (this.#length === this.#words.length) {
      const larger = new Float64Array(4 * this.#length)
      larger.set(this.#words)
      this.#words = larger
    }
    this.#words[this.#length++] = time
    this.#words[this.#length++] = set.number
  }

  get isFull() {
    return this.#length >= 2 * MOST_CHANGES || this.sets.length >= MOST_SETS
  }

  get words() {
    return this.#words.subarray(0, this.#length)
  }
}

/**
 * A label's value as text. It is empty for what cannot be one, since a bad label must not fail a request.
 * @param {unknown} value
 * @returns {string}
 */
function toText(value) {
  if (typeof value === 'string') return value
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean' ? String(value) : ''
}

class Labeller {
  #none = new LabelSet(undefined, '', '')
  #current = this.#none
  #changes = new LabelChanges(this.#none)
  #onFull

  /** @param {() => void} onFull Must call `take`. */
  constructor(onFull) {
    this.#onFull = onFull
  }

  /**
   * @template T
   * @param {Labels} labels
   * @param {() => T} callback
   * @returns {T}
   */
  run(labels, callback) {
    const outer = this.#current
    let set = outer
    for (const key in labels) set = set.with(key, toText(labels[key]))
    this.#changeTo(set)
    try {
      return callback()
    } finally {
      this.#changeTo(outer)
    }
  }

  /** @param {LabelSet} set */
  #changeTo(set) {
    if (this.#changes.isFull) this.#onFull()
    this.#current = set
    this.#changes.add(set, now())
  }

  /** Gives the changes so far, and starts afresh for the next piece. */
  take() {
    const taken = this.#changes
    this.#changes = new LabelChanges(this.#none)
    if (this.#current !== this.#none) this.#changes.add(this.#current, 0)
    // Only the sets that hold now are kept, so that values which never repeat do not pile up.
    for (let set = /** @type {LabelSet | undefined} */ (this.#current); set; set = set.outer) set.inner = undefined
    return taken
  }
}

module.exports = { LabelChanges, Labeller, toText }
