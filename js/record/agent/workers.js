// The main thread's way into the portable recorders of the workers that it has started, also while they are busy.
'use strict'

const { Session } = require('inspector')
const { now } = require('../../profiler/clock.js')
const { NOT_READY, STEPPING, readinessOf } = require('./readiness.js')

/** A worker in a native call cannot begin a step. One that has begun gets longer, since it must not be terminated. */
const LONGEST_WAIT_MICROS = 250_000
const LONGEST_STEP_MICROS = 10_000_000

const SLEEP_CELL = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))

/** @typedef {{ sessionId: string, unanswered: number }} Link */

class Workers {
  #session = new Session()
  /** The numbers of those that may be interrupted. Only this thread can terminate them. @type {Set<number>} */
  #own = new Set()
  /** By the thread's number. @type {Map<number, Link>} */
  #links = new Map()

  /** @param {() => void} onAttached Is called for each worker that the inspector tells of. */
  constructor(onAttached) {
    this.#session.connect()
    this.#session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
      // The title starts with `Worker 5` or `[worker 5]`.
      this.#links.set(parseInt(workerInfo.title.split(' ')[1]), { sessionId, unanswered: 0 })
      onAttached()
    })
    this.#session.on('NodeWorker.receivedMessageFromWorker', ({ params }) => {
      for (const link of this.#links.values()) if (link.sessionId === params.sessionId) link.unanswered--
    })
    this.#session.on('NodeWorker.detachedFromWorker', ({ params }) => {
      for (const [thread, link] of this.#links) {
        if (link.sessionId !== params.sessionId) continue
        this.#links.delete(thread)
        this.#own.delete(thread)
      }
    })
    this.#session.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
  }

  get isEmpty() {
    return this.#own.size === 0
  }

  /** @param {number} thread */
  add(thread) {
    this.#own.add(thread)
  }

  /**
   * Has an expression evaluated soon in each worker that is ready and has answered the last.
   * @param {string} expression
   */
  evaluate(expression) {
    for (const thread of this.#own) if (this.#links.get(thread)?.unanswered === 0) this.#send(thread, expression)
  }

  /**
   * @param {number} thread
   * @param {string} expression
   */
  #send(thread, expression) {
    const link = this.#links.get(thread)
    if (link === undefined || readinessOf(thread) === NOT_READY) return
    link.unanswered++
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression, silent: true } })
    this.#session.post('NodeWorker.sendMessageToWorker', { sessionId: link.sessionId, message })
  }

  /**
   * Has a last expression evaluated in workers, and waits until it is safe to terminate them.
   * @param {string} expression
   * @param {number[]} threads
   */
  release(expression, threads = [...this.#own]) {
    for (const thread of threads) if (this.#own.delete(thread)) this.#send(thread, expression)
    const start = now()
    /** @param {number} thread */
    const mustWait = thread =>
      this.#links.get(thread)?.unanswered &&
      now() - start < (readinessOf(thread) === STEPPING ? LONGEST_STEP_MICROS : LONGEST_WAIT_MICROS)
    // The answers come as interrupts, which this wait serves.
    while (threads.some(mustWait)) Atomics.wait(SLEEP_CELL, 0, 0, 1)
  }
}

module.exports = { Workers }
