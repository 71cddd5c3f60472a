// The direct engine: Rust calls V8's profilers, and the trees never become JavaScript objects.
'use strict'

const { binding, native } = require('../../native/binding.js')
const { Handle } = require('../../native/handle.js')
const { mayShareHeapSampler } = require('./host.js')

/** @import { Engine, HeapSampling } from '../internals.js' */

/** @implements {Engine} */
class DirectEngine {
  name = /** @type {const} */ ('direct')
  samplesPerPiece = 6000
  #profiler
  #lines
  #samplesHeap = false

  /**
   * @param {number} intervalMicros
   * @param {boolean} lines Whether pieces count the samples on each line.
   */
  constructor(intervalMicros, lines) {
    this.#profiler = native(() => binding.directNew(intervalMicros))
    this.#lines = lines
  }

  begin() {
    const piece = native(() => binding.directBegin(this.#profiler))
    const end = () => native(() => binding.directEnd(this.#profiler, piece, this.#lines))
    return { end: () => new Handle(end(), 'piece') }
  }

  /** @param {HeapSampling} sampling */
  startHeap({ interval, depth }) {
    this.#samplesHeap = native(() => binding.directStartHeap(interval, depth))
    return this.#samplesHeap
  }

  allocations() {
    const id = native(() => binding.directAllocations())
    return id === null ? undefined : new Handle(id, 'heap profile')
  }

  close() {
    native(() => binding.directDispose(this.#profiler))
    // A sampler that is left running is stopped when the thread ends.
    if (this.#samplesHeap && !mayShareHeapSampler()) native(() => binding.directStopHeap())
  }
}

module.exports = { DirectEngine }
