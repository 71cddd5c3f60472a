// What the portable recorder samples: time, or the heap. A `step` returns the time at which the next is due.
'use strict'

const { RECORD_HEAP_INTERVAL, RECORD_INTERVAL } = require('../../generated/constants.js')
const { Capture } = require('../../profiler/capture/index.js')
const { PortableEngine } = require('../../profiler/capture/portable.js')
const { now } = require('../../profiler/clock.js')

// A step may interrupt the program's own loading of a module, and so cannot load this one on first use.
require('../../native/inspected.js')

/** @import { HeapValue } from '../../generated/rust-types.js' */
/** @import { PieceTaker } from '../../profiler/internals.js' */
/** @import { Journal } from '../journal.js' */

const STARTED = now()
const SHORTEST_PAUSE_MICROS = 25_000
const LONGEST_PAUSE_MICROS = 750_000

// The program runs for this many times as long as it took to write a piece, or to collect the garbage.
const REST_PER_WRITE = 100
const REST_PER_COLLECTION = 20

/**
 * The longest time to sample before the journal is written again. It is short in a young process, so that even one which
 * is killed at once leaves a profile.
 */
const longestPause = () => Math.min(Math.max((now() - STARTED) / 2, SHORTEST_PAUSE_MICROS), LONGEST_PAUSE_MICROS)

class TimeSubject {
  #capture = new Capture(1e6 / RECORD_INTERVAL, true)
  /** @type {PieceTaker} */
  #write
  #isOverlapping = true

  /** @param {Journal} journal */
  constructor(journal) {
    this.#write = (piece, window) => journal.addPiece(piece, window)
  }

  step() {
    const start = now()
    this.#isOverlapping = !this.#isOverlapping
    if (this.#isOverlapping) {
      this.#capture.cut(this.#write)
      return now() + this.#capture.overlapMicros
    }
    this.#capture.endOverlaps('all')
    return now() + Math.min(Math.max(REST_PER_WRITE * (now() - start), SHORTEST_PAUSE_MICROS), longestPause())
  }

  finish() {
    this.#capture.finish(this.#write)
  }

  close() {
    this.#capture.close()
  }
}

class HeapSubject {
  #engine = new PortableEngine(RECORD_INTERVAL)
  #journal
  #value
  #from
  #isSampling = false

  /**
   * @param {Journal} journal
   * @param {HeapValue} value
   * @param {number} from When sampling is to begin.
   */
  constructor(journal, value, from) {
    if (value === 'allocated' && parseInt(process.versions.node) < 20) {
      throw new Error('the inspector counts allocations only from Node.js 20 on')
    }
    this.#journal = journal
    this.#value = value
    this.#from = from
  }

  step() {
    const start = now()
    if (start < this.#from) return this.#from
    if (this.#isSampling) this.finish()
    else this.#start()
    // The inspector collects all garbage before it answers.
    return now() + Math.max(longestPause(), REST_PER_COLLECTION * (now() - start))
  }

  #start() {
    const sampling = { interval: RECORD_HEAP_INTERVAL, depth: 0, keepsCollected: this.#value === 'allocated' }
    this.#isSampling = this.#engine.startHeap(sampling)
    if (!this.#isSampling) throw new Error('another profiler is sampling the heap')
  }

  finish() {
    if (!this.#isSampling) return
    const allocations = this.#engine.allocations()
    if (allocations === undefined) throw new Error("the program has stopped V8's heap sampler")
    this.#journal.setHeap(allocations, this.#value)
  }

  close() {
    this.#engine.close()
  }
}

module.exports = { HeapSubject, TimeSubject }
