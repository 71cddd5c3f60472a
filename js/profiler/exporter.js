// Takes a period that has ended to its destinations, and tells the diagnostics channel how that went.
'use strict'

const { channel } = require('diagnostics_channel')
const { clearTimeout, setTimeout } = require('timers')
const { DEFAULT_MAX_BYTES } = require('../generated/constants.js')
const { binding, native } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { Outbox } = require('./destinations/outbox.js')
const { warn } = require('./warn.js')

/** @import { ExportRequest } from '../generated/rust-types.js' */
/** @import { Destination, Engine, Settings } from './internals.js' */
/** @import { Period } from './period.js' */
/** @import { PeriodMessage } from './types.js' */

const periods = channel('pprof-format-native:profiler')

/** If the pool is too busy for this many periods, later ones are dropped rather than kept. */
const MOST_ENCODING = 4

class Exporter {
  #outboxes
  #maps
  /** @type {Omit<ExportRequest, 'start'>} */
  #request
  /** The periods that have not reached the end of their deliveries. @type {Set<Promise<void>>} */
  #pending = new Set()
  #encoding = 0
  #latestEncoding = Promise.resolve()

  /**
   * @param {Settings} settings
   * @param {Destination[]} destinations
   */
  constructor(settings, destinations) {
    this.#outboxes = destinations.map(destination => new Outbox(destination))
    const maps = native(() => binding.keptMapsNew(process.uptime()))
    this.#maps = new Handle(maps, 'profiler')
    const { labels, stripPaths, sourceMaps, otlp } = settings
    this.#request = {
      limits: { maxBytes: DEFAULT_MAX_BYTES },
      v8: { sourceMaps },
      labels,
      stripPaths,
      heapInterval: settings.heapSampling.interval,
      pprof: Boolean(settings.dir ?? settings.onProfile),
      pyroscope: Boolean(settings.pyroscope),
      otlp: otlp && { resource: otlp.resource, json: otlp.json, gzip: otlp.gzip },
    }
  }

  /**
   * Exports a period whose last piece has been handed to it, and closes it. Nothing that goes wrong is thrown.
   * @param {Period} period
   * @param {Engine['name']} engine
   * @param {() => Handle | undefined} takeHeap Is called once the pieces have been added, in a turn of its own.
   */
  export(period, engine, takeHeap) {
    const exporting = this.#export(period, engine, takeHeap)
      .catch(error => warn('PPROF_PROFILER_LOST_PERIOD', `lost a period: ${error.message}`))
      .finally(() => this.#pending.delete(exporting))
    this.#pending.add(exporting)
  }

  /** @type {(period: Period, engine: Engine['name'], takeHeap: () => Handle | undefined) => Promise<void>} */
  #export = async (period, engine, takeHeap) => {
    const earlier = this.#latestEncoding
    const encoding = this.#encode(period, takeHeap)
    this.#latestEncoding = Promise.allSettled([earlier, encoding]).then(() => {})
    // The pool may finish two periods in either order.
    const [bodies] = await Promise.all([encoding, earlier])
    const { start, durationMs, samples, stopwatch } = period
    const exported = { start, durationMs, bodies }
    const deliveries = await Promise.all(this.#outboxes.flatMap(outbox => outbox.deliver(exported, stopwatch)))
    const { longestBlockMs, mainThreadMs } = stopwatch
    /** @type {PeriodMessage} */
    const message = { engine, start, durationMs, samples, longestBlockMs, mainThreadMs, deliveries }
    periods.publish(message)
  }

  /**
   * @param {Period} period
   * @param {() => Handle | undefined} takeHeap
   */
  async #encode(period, takeHeap) {
    let heap
    try {
      if (++this.#encoding > MOST_ENCODING) throw new Error("Node's thread pool has not got to the earlier ones")
      await period.whenAdded()
      heap = period.stopwatch.time(takeHeap)
      return await period.export(heap, this.#maps, this.#request)
    } finally {
      this.#encoding--
      heap?.close()
      period.close()
    }
  }

  /**
   * Waits for every period to be delivered, and gives up on the rest after `graceMs`. The process stays alive so long.
   * @param {number} graceMs
   */
  async drain(graceMs) {
    let timer
    const timedOut = new Promise(resolve => (timer = setTimeout(resolve, graceMs)))
    for (const outbox of this.#outboxes) outbox.hurry(graceMs)
    await Promise.race([this.#whenIdle(), timedOut])
    clearTimeout(timer)
    for (const outbox of this.#outboxes) outbox.giveUp()
  }

  /** Also waits for a period that ends meanwhile, as one does when the program calls `stop()` on `beforeExit`. */
  async #whenIdle() {
    while (this.#pending.size > 0) await Promise.all(this.#pending)
  }

  /** Frees the source maps once no period needs them. */
  close() {
    for (const outbox of this.#outboxes) outbox.close()
    Promise.all(this.#pending).then(() => this.#maps.close())
  }
}

module.exports = { Exporter }
