// The portable engine: Node's inspector.
//
// `Profiler.start` after `Profiler.stop` makes V8 list all the loaded code again, which stalls a large program.
// `console.profile` can start a profile while another runs, so that never happens. A profile comes back as JSON, so
// the pieces are short.
'use strict'

const inspector = require('inspector')
const { hasAudience, mayShareHeapSampler } = require('./host.js')
const { toAllocations, toPiece, toSamplingParams } = require('./inspected.js')

/** @import { Engine, HeapSampling, Running } from '../internals.js' */

/** Tells this thread's pieces from each other, and from the program's own `console.profile`. */
let serial = 0

/** @implements {Engine} */
class PortableEngine {
  name = /** @type {const} */ ('inspector')
  #session = new inspector.Session()
  /** Stops the piece that `Profiler.start` began, if it is running. @type {(() => void) | undefined} */
  #stopPrivatePiece
  #samplesHeap = false

  /** @param {number} intervalMicros */
  constructor(intervalMicros) {
    this.#session.connect()
    this.#post('Profiler.enable')
    this.#post('Profiler.setSamplingInterval', { interval: intervalMicros })
  }

  get samplesPerPiece() {
    // Without overlapping, each piece stalls.
    return hasAudience() ? Infinity : 200
  }

  /**
   * Calls the inspector. On its own thread it answers before `post` returns.
   * @param {string} method
   * @param {object} [params]
   * @returns {{ profile?: unknown }}
   */
  #post(method, params) {
    /** @type {{ error?: Error | null, result?: object }} */
    let answer = {}
    this.#session.post(method, params, (error, result) => (answer = { error, result }))
    if (answer.error) throw answer.error
    return answer.result ?? {}
  }

  begin() {
    // `console.profile` reaches every listener. Node prints an error for each under `--cpu-prof` and coverage, and a
    // debugger lists them all.
    return hasAudience() ? this.#beginPrivately() : this.#beginOverlapping()
  }

  /** @returns {Running} */
  #beginOverlapping() {
    const title = `pprof-format-native ${++serial}`
    inspector.console.profile(title)
    const end = () => {
      /** @type {unknown} */
      let profile
      /** @param {inspector.InspectorNotification<inspector.Profiler.ConsoleProfileFinishedEventDataType>} message */
      const take = ({ params }) => (profile = params.profile)
      this.#session.on('Profiler.consoleProfileFinished', take)
      inspector.console.profileEnd(title)
      this.#session.off('Profiler.consoleProfileFinished', take)
      return toPiece(profile)
    }
    return { end }
  }

  /** @returns {Running} */
  #beginPrivately() {
    this.#stopPrivatePiece?.()
    this.#post('Profiler.start')
    /** @type {unknown} */
    let profile
    const stop = () => {
      this.#stopPrivatePiece = undefined
      profile = this.#post('Profiler.stop').profile
    }
    this.#stopPrivatePiece = stop
    const end = () => {
      if (profile === undefined) stop()
      return toPiece(profile)
    }
    return { end }
  }

  /** @param {HeapSampling} sampling */
  startHeap({ interval, keepsCollected }) {
    // The inspector would take over a running sampler without a word, and stop it when we do.
    if (this.#heapProfile() !== undefined) return false
    this.#post('HeapProfiler.startSampling', toSamplingParams(interval, keepsCollected))
    this.#samplesHeap = true
    return true
  }

  /** @returns {unknown} Undefined if the heap is not being sampled. */
  #heapProfile() {
    try {
      return this.#post('HeapProfiler.getSamplingProfile').profile
    } catch {
      return undefined
    }
  }

  allocations() {
    const profile = this.#samplesHeap ? this.#heapProfile() : undefined
    return profile === undefined ? undefined : toAllocations(profile)
  }

  /** Disconnecting stops all that this session started, but also precise coverage and a heap sampler that is shared. */
  close() {
    const sharesHeapSampler = this.#samplesHeap && mayShareHeapSampler()
    if (!process.env.NODE_V8_COVERAGE && !sharesHeapSampler) return this.#session.disconnect()
    if (process.env.NODE_V8_COVERAGE) this.#stopPrivatePiece?.()
    else this.#post('Profiler.disable')
    if (this.#samplesHeap && !sharesHeapSampler) this.#post('HeapProfiler.stopSampling')
  }
}

module.exports = { PortableEngine }
