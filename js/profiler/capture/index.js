// Samples this thread without a pause, and hands the samples over in pieces.
'use strict'

const { binding, native } = require('../../native/binding.js')
const { now } = require('../clock.js')
const { openEngine } = require('./engines.js')
const { hasAudience, isNode } = require('./host.js')

/** @import { Window } from '../../generated/rust-types.js' */
/** @import { PieceTaker, Running } from '../internals.js' */

/** V8 may hold a sample back for one interval, so a piece runs on for this many after the next has begun. */
const OVERLAP_INTERVALS = 2.5
const LONGEST_OVERLAP_MICROS = 250_000

/** Each piece that runs costs V8's thread some work for every sample. */
const MOST_OVERLAPPING = 8

class Capture {
  /** Whether this capture has turned on what `src/node/quiet_waits.rs` describes. */
  #hasQuietWaits = false
  /** @type {{ running: Running, starting: number, from: number }} */
  #current
  /** The pieces that have been cut and still run, the oldest first. */
  #ending = /** @type {Array<{ running: Running, window: Window, take: PieceTaker }>} */ ([])

  /**
   * @param {number} hertz
   * @param {boolean} lines Whether pieces must count the samples on each line.
   */
  constructor(hertz, lines) {
    this.intervalMicros = Math.round(1e6 / hertz)
    this.overlapMicros = Math.min(OVERLAP_INTERVALS * this.intervalMicros, LONGEST_OVERLAP_MICROS)
    this.engine = openEngine(this.intervalMicros, lines)
    try {
      this.#current = this.#begin()
    } catch (error) {
      this.close()
      throw error
    }
  }

  /** @param {boolean} isOn */
  #setQuietWaits(isOn) {
    if (isOn !== this.#hasQuietWaits && native(() => binding.setQuietWaits(isOn))) this.#hasQuietWaits = isOn
  }

  #begin() {
    // Other tools would give a wait without samples to the function that ran before it.
    this.#setQuietWaits(isNode && !hasAudience())
    const starting = Math.floor(now())
    const running = this.engine.begin()
    return { running, starting, from: Math.ceil(now()) }
  }

  /**
   * Begins the next piece. `take` gets the one before in a later call of `endOverlaps`.
   * @param {PieceTaker} take
   */
  cut(take) {
    const { running, starting, from } = this.#current
    this.#current = this.#begin()
    const window = { starting, from, ending: this.#current.starting, until: this.#current.from }
    this.#ending.push({ running, window, take })
  }

  /**
   * Ends the pieces that were cut.
   * @param {'due' | 'all'} which Those that have had their overlap, or all, each of which may lose its last sample.
   */
  endOverlaps(which) {
    const cutBefore = which === 'all' ? Infinity : now() - this.overlapMicros
    while (this.#ending.length > MOST_OVERLAPPING || this.#ending[0]?.window.until <= cutBefore) {
      const [{ running, window, take }] = this.#ending.splice(0, 1)
      take(running.end(), window)
    }
  }

  /**
   * Ends every piece. `take` gets the last.
   * @param {PieceTaker} take
   */
  finish(take) {
    const { running, starting, from } = this.#current
    const until = Math.max(from, Math.floor(now()))
    this.#ending.push({ running, window: { starting, from, ending: until, until }, take })
    this.endOverlaps('all')
  }

  /** Stops sampling, and drops what has not been handed over. */
  close() {
    this.#ending = []
    this.#setQuietWaits(false)
    this.engine.close()
  }
}

module.exports = { Capture }
