// One period: its pieces are added up in Rust, and encoded there when it ends.
'use strict'

const { binding, native, nativeAsync } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { toJson } = require('../native/json.js')
const { readAsync } = require('../native/source.js')
const { Stopwatch } = require('./stopwatch.js')

/** @import { ExportRequest, Window } from '../generated/rust-types.js' */
/** @import { Added, Bodies, JsonOf } from '../native/types.js' */
/** @import { LabelChanges } from './labels.js' */

class Period {
  start = new Date()
  durationMs = 0
  samples = 0
  stopwatch = new Stopwatch()
  #handle
  /** The keys and values of each label set that a sample fell in. @type {string[][]} */
  #labelSets = []
  /** The pieces that are being added on the pool. @type {Set<Promise<void>>} */
  #adding = new Set()

  /** @param {number} intervalMicros */
  constructor(intervalMicros) {
    const id = native(() => binding.periodNew(intervalMicros))
    this.#handle = new Handle(id, 'period')
  }

  /**
   * Adds a piece on the pool, and closes it.
   * @param {Handle} piece
   * @param {Window} window
   * @param {LabelChanges} changes
   */
  addLater(piece, window, changes) {
    const added = nativeAsync(() => binding.periodAddAsync(this.#handle.id, piece.id, toJson(window), changes.words))
    piece.close()
    const adding = added.then(result => {
      this.stopwatch.time(() => this.#note(result, window, changes))
      this.#adding.delete(adding)
    })
    this.#adding.add(adding)
    // A failure stays in the set, for `whenAdded` to throw.
    adding.catch(() => {})
  }

  /**
   * Adds a piece on this thread, and closes it. This is for code that may never yield, where pieces would pile up.
   * @param {Handle} piece
   * @param {Window} window
   * @param {LabelChanges} changes
   */
  addNow(piece, window, changes) {
    const added = native(() => binding.periodAdd(this.#handle.id, piece.id, toJson(window), changes.words))
    piece.close()
    this.#note(added, window, changes)
  }

  /**
   * @param {Added} added
   * @param {Window} window
   * @param {LabelChanges} changes
   */
  #note({ first, numbers, samples }, window, changes) {
    numbers.forEach((number, index) => (this.#labelSets[first + index] = changes.sets[number].texts()))
    this.samples = Math.max(this.samples, samples)
    this.durationMs += (window.until - window.from) / 1000
  }

  whenAdded() {
    return Promise.all(this.#adding)
  }

  /**
   * @param {Handle | undefined} heap
   * @param {Handle} maps
   * @param {Omit<ExportRequest, 'start'>} request
   * @returns {Promise<Bodies>}
   */
  export(heap, maps, request) {
    /** @type {(held: number[], json: JsonOf<ExportRequest>) => Promise<Bodies>} */
    const entry = (_, json) =>
      this.stopwatch.time(() => binding.periodExportAsync(this.#handle.id, this.#labelSets, heap?.id, maps.id, json))
    return readAsync(entry, [], { ...request, start: 1000 * this.start.getTime() })
  }

  close() {
    this.#handle.close()
    this.#labelSets = []
  }
}

module.exports = { Period }
