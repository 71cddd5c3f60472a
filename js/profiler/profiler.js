// The continuous profiler: it cuts the capture into periods, and hands each to the exporter.
'use strict'

const { clearTimeout, setTimeout } = require('timers')
const { Capture } = require('./capture/index.js')
const { now } = require('./clock.js')
const { Exporter } = require('./exporter.js')
const { Labeller } = require('./labels.js')
const { Period } = require('./period.js')
const { warn } = require('./warn.js')

/** @import { Destination, PieceTaker, Settings } from './internals.js' */
/** @import { Labels, Profiler } from './types.js' */

/** How long the last period gets to reach its destinations. */
const GRACE_MS = 2000

/** A `beforeExit` this soon after the last period was sent comes from that sending, and not from the program. */
const OWN_EXIT_MICROS = 50_000

/** A period of this many intervals without a sample means that V8's sampling thread is stuck. */
const STUCK_INTERVALS = 200

/** @implements {Profiler} */
class RunningProfiler {
  #settings
  #capture
  #exporter
  #period
  #labeller = new Labeller(() => this.#guarded(() => this.#cutForLabels()))
  #wantsHeap
  #isRunning = true
  /** When the present period is to end. */
  #periodEnd
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  /** @type {Promise<void> | undefined} */
  #stopping
  #flushedAt = -Infinity

  /**
   * @param {Settings} settings
   * @param {Destination[]} destinations
   */
  constructor(settings, destinations) {
    this.#settings = settings
    this.#exporter = new Exporter(settings, destinations)
    this.#capture = new Capture(settings.hertz, false)
    this.#period = new Period(this.#capture.intervalMicros)
    this.#periodEnd = now() + 1000 * settings.period
    this.#wantsHeap = settings.heap ?? this.#capture.engine.name === 'direct'
    this.#startHeap()
    this.#schedule()
    process.on('beforeExit', this.#flush).on('exit', this.#halt)
  }

  get engine() {
    return this.#isRunning ? this.#capture.engine.name : 'none'
  }

  // These two are fields, so that they work when they are taken off the object.

  /** @type {<Result>(labels: Labels, callback: () => Result) => Result} */
  withLabels = (labels, callback) => (this.#isRunning ? this.#labeller.run(labels, callback) : callback())

  stop = () => {
    this.#guarded(() => {
      const period = this.#period
      this.#capture.finish(this.#adderTo(period))
      const heap = this.#takeHeap()
      this.#exporter.export(period, this.#capture.engine.name, () => heap)
      this.#halt()
    })
    this.#stopping ??= this.#exporter.drain(GRACE_MS).then(() => this.#exporter.close())
    return this.#stopping
  }

  /** Stops sampling at once. V8's thread must not outlive the process's JavaScript. */
  #halt = () => {
    this.#isRunning = false
    clearTimeout(this.#timer)
    process.off('beforeExit', this.#flush).off('exit', this.#halt)
    this.#capture.close()
  }

  /** Sends the period so far when the program runs out of work. Profiling goes on, since it may find more. */
  #flush = () => {
    if (now() - this.#flushedAt < OWN_EXIT_MICROS) return
    this.#guarded(() => {
      this.#endPeriod()
      this.#capture.endOverlaps('all')
      this.#exporter.drain(GRACE_MS).then(() => (this.#flushedAt = now()))
    })
  }

  /**
   * Runs one step, unless the profiler has stopped. If the step fails, the profiler stops and the service goes on.
   * @param {() => void} step
   */
  #guarded(step) {
    if (!this.#isRunning) return
    try {
      step()
    } catch (error) {
      warn('PPROF_PROFILER_FAILED', `has stopped: ${/** @type {Error} */ (error).message}`)
      if (this.#isRunning) this.#halt()
    }
  }

  /**
   * Runs a step of a period later, without keeping the process alive.
   * @param {number} micros
   * @param {Period} period
   * @param {() => void} step
   */
  #after(micros, period, step) {
    const run = () => this.#guarded(() => period.stopwatch.time(step))
    return setTimeout(run, Math.ceil(micros / 1000)).unref()
  }

  #schedule() {
    const left = this.#periodEnd - now()
    const { engine, intervalMicros } = this.#capture
    const pieces = Math.max(1, Math.round(left / (engine.samplesPerPiece * intervalMicros)))
    this.#timer = this.#after(Math.max(0, left / pieces), this.#period, () => this.#tick(pieces === 1))
  }

  /** @param {boolean} endsPeriod */
  #tick(endsPeriod) {
    const period = this.#period
    if (endsPeriod || now() >= this.#periodEnd) {
      this.#endPeriod()
      // A period that ends very late is followed by a whole one, and not by a burst of short ones.
      const length = 1000 * this.#settings.period
      const isVeryLate = now() > this.#periodEnd + length / 2
      this.#periodEnd = (isVeryLate ? now() : this.#periodEnd) + length
    } else {
      this.#capture.cut(this.#adderTo(period))
    }
    // A timer may fire a millisecond early.
    this.#after(this.#capture.overlapMicros + 2000, period, () => this.#capture.endOverlaps('due'))
    this.#schedule()
  }

  /**
   * What takes the piece that is being cut now.
   * @param {Period} period
   * @returns {PieceTaker}
   */
  #adderTo(period) {
    const changes = this.#labeller.take()
    return (piece, window) => period.addLater(piece, window, changes)
  }

  #cutForLabels() {
    const period = this.#period
    const changes = this.#labeller.take()
    period.stopwatch.time(() => {
      this.#capture.cut((piece, window) => period.addNow(piece, window, changes))
      this.#capture.endOverlaps('due')
    })
  }

  #endPeriod() {
    const period = this.#period
    const add = this.#adderTo(period)
    const { name } = this.#capture.engine
    this.#capture.cut((piece, window) => {
      add(piece, window)
      this.#exporter.export(period, name, () => {
        this.#guarded(() => this.#renewIfStuck(period))
        return this.#takeHeap()
      })
    })
    this.#period = new Period(this.#capture.intervalMicros)
  }

  /** @param {Period} ended */
  #renewIfStuck({ samples, durationMs }) {
    if (samples > 0 || 1000 * durationMs < STUCK_INTERVALS * this.#capture.intervalMicros) return
    this.#capture.finish(this.#adderTo(this.#period))
    this.#capture.close()
    this.#capture = new Capture(this.#settings.hertz, false)
  }

  #startHeap() {
    if (!this.#wantsHeap || this.#capture.engine.startHeap(this.#settings.heapSampling)) return
    warn('PPROF_PROFILER_NO_HEAP', 'takes no heap profile while another profiler is sampling the heap')
  }

  #takeHeap() {
    if (!this.#isRunning || !this.#wantsHeap) return undefined
    const heap = this.#capture.engine.allocations()
    // Another profiler had the sampler, or has stopped it.
    if (heap === undefined) this.#startHeap()
    return heap
  }
}

module.exports = { RunningProfiler }
