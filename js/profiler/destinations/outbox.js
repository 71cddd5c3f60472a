// The queue of one destination. It delivers one parcel at a time, tries again where that may help, and stays small.
'use strict'

const { clearTimeout, setTimeout } = require('timers')
const { now } = require('../clock.js')
const { warn } = require('../warn.js')

/** @import { Destination, Exported, Parcel } from '../internals.js' */
/** @import { Stopwatch } from '../stopwatch.js' */
/** @import { Delivery } from '../types.js' */

/**
 * @typedef {object} Entry
 * @property {Parcel} parcel
 * @property {Exported} period
 * @property {Stopwatch} stopwatch
 * @property {number} attempts
 * @property {(outcome: Delivery['outcome'], reason?: string) => void} settle
 */

/** How many periods may wait beside the parcel that is being sent. */
const MOST_PERIODS = 4

// The back-off of OpenTelemetry's own exporter for JavaScript.
const MOST_ATTEMPTS = 6
const FIRST_WAIT_MS = 1000
const WAIT_GROWTH = 1.5
const LONGEST_WAIT_MS = 5000
const JITTER = 0.2

/** A receiver that asks for a longer wait is not waited for. */
const LONGEST_ASKED_WAIT_MS = 300_000

/** A failure that another attempt may not meet. */
class PassingError extends Error {
  /**
   * @param {string} message
   * @param {number} [askedWaitMs] What the receiver asks for.
   */
  constructor(message, askedWaitMs) {
    super(message)
    this.askedWaitMs = askedWaitMs
  }
}

/** @param {number} attempts How many have failed. */
function backOff(attempts) {
  const wait = Math.min(FIRST_WAIT_MS * WAIT_GROWTH ** (attempts - 1), LONGEST_WAIT_MS)
  return wait * (1 + JITTER * (2 * Math.random() - 1))
}

/**
 * @param {unknown} error A callback can throw anything, even an object whose getters throw.
 * @returns {string} It is never empty.
 */
function reasonOf(error) {
  try {
    return String(typeof error === 'string' ? error : (/** @type {Error} */ (error).message ?? '')) || 'it threw'
  } catch {
    return 'it threw'
  }
}

class Outbox {
  #destination
  /** @type {Entry[]} */
  #waiting = []
  /** What is being sent, and how to abandon it. @type {{ entry: Entry, controller: AbortController } | undefined} */
  #sending
  /** The wait before the next attempt. @type {{ timer: NodeJS.Timeout, notBefore: number } | undefined} */
  #pause
  /** When everything will be given up, in microseconds. */
  #deadline = Infinity
  #isClosed = false

  /** @param {Destination} destination */
  constructor(destination) {
    this.#destination = destination
  }

  /**
   * @param {Exported} period
   * @param {Stopwatch} stopwatch
   * @returns {Array<Promise<Delivery>>} They never reject.
   */
  deliver(period, stopwatch) {
    const deliveries = this.#destination.parcelsOf(period).map(parcel => this.#enqueue(parcel, period, stopwatch))
    while (new Set(this.#waiting.map(entry => entry.period)).size > MOST_PERIODS) {
      this.#waiting.shift()?.settle('dropped', 'it is not keeping up')
    }
    if (this.#isClosed) this.giveUp()
    this.#sendNext()
    return deliveries
  }

  /** @type {(parcel: Parcel, period: Exported, stopwatch: Stopwatch) => Promise<Delivery>} */
  #enqueue = (parcel, period, stopwatch) =>
    new Promise(resolve => {
      const { name, description } = this.#destination
      /** @type {Entry['settle']} */
      const settle = (outcome, reason) => {
        const detail = 'This is said once. The diagnostics channel pprof-format-native:profiler has every outcome.'
        if (reason) warn('PPROF_PROFILER_NOT_SENT', `lost a profile for ${description}: ${reason}`, detail, name)
        resolve({
          destination: name,
          bytes: parcel.bytes,
          outcome,
          attempts: entry.attempts,
          ...(reason && { reason }),
        })
      }
      const entry = { parcel, period, stopwatch, attempts: 0, settle }
      this.#waiting.push(entry)
    })

  #sendNext() {
    const entry = this.#sending ? undefined : this.#waiting.shift()
    if (entry === undefined) return
    this.#sending = { entry, controller: new AbortController() }
    this.#attempt(this.#sending)
  }

  /** @param {{ entry: Entry, controller: AbortController }} sending */
  #attempt({ entry, controller: { signal } }) {
    this.#pause = undefined
    entry.attempts++
    entry.stopwatch
      .time(() => entry.parcel.send(signal))
      .then(
        () => signal.aborted || this.#finish('sent'),
        error => signal.aborted || this.#fail(error, entry.attempts),
      )
  }

  /**
   * @param {unknown} error
   * @param {number} attempts
   */
  #fail(error, attempts) {
    const reason = reasonOf(error)
    if (!(error instanceof PassingError) || attempts >= MOST_ATTEMPTS) return this.#finish('failed', reason)
    const { askedWaitMs = 0 } = error
    // The Collector rounds a wait down, so 0 does not mean at once.
    const waitMs = askedWaitMs > 0 ? askedWaitMs : backOff(attempts)
    if (waitMs > LONGEST_ASKED_WAIT_MS || now() + 1000 * waitMs > this.#deadline) return this.#finish('failed', reason)
    this.#retryAfter(waitMs, now() + 1000 * askedWaitMs)
  }

  /**
   * @param {number} waitMs
   * @param {number} notBefore The earliest time that the receiver allows.
   */
  #retryAfter(waitMs, notBefore) {
    const retry = () => this.#sending && this.#attempt(this.#sending)
    this.#pause = { timer: setTimeout(retry, waitMs).unref(), notBefore }
  }

  /** @type {Entry['settle']} */
  #finish = (outcome, reason) => {
    clearTimeout(this.#pause?.timer)
    this.#pause = undefined
    this.#sending?.entry.settle(outcome, reason)
    this.#sending = undefined
    this.#sendNext()
  }

  /**
   * Tries what is waiting as soon as the receiver allows, and plans no attempt for later than `graceMs` from now.
   * @param {number} graceMs
   */
  hurry(graceMs) {
    this.#deadline = now() + 1000 * graceMs
    if (this.#pause === undefined) return
    const { timer, notBefore } = this.#pause
    clearTimeout(timer)
    if (notBefore > this.#deadline) this.giveUp()
    else this.#retryAfter(Math.max(0, notBefore - now()) / 1000, notBefore)
  }

  /** Abandons all that has not been delivered. */
  giveUp() {
    const reason = 'the profiler could wait no longer'
    this.#deadline = Infinity
    for (const entry of this.#waiting.splice(0)) entry.settle('failed', reason)
    this.#sending?.controller.abort()
    this.#finish('failed', reason)
  }

  /** From now on, nothing is sent. */
  close() {
    this.#isClosed = true
  }
}

module.exports = { Outbox, PassingError }
