// The main thread's way into its workers' portable recorders, also while they are busy. A worker that is terminated
// runs no more code, so it must be told to finish before that.
'use strict'

const { Session } = require('inspector')
const { getEnvironmentData, isMainThread, setEnvironmentData, threadId } = require('worker_threads')
const { now } = require('../../profiler/clock.js')

const KEY = 'pprof-format-native/record workers'
const CELL_COUNT = 1024

/** A worker in a native call cannot answer. */
const LONGEST_WAIT_MS = 250

/** For each thread's number, modulo the length, whether it is being recorded. Every worker inherits this. */
const recording = /** @type {Int32Array} */ (
  getEnvironmentData(KEY) ?? new Int32Array(new SharedArrayBuffer(CELL_COUNT * Int32Array.BYTES_PER_ELEMENT))
)
setEnvironmentData(KEY, recording)

/** @param {boolean} isOn Whether this thread is being recorded. */
function setRecording(isOn) {
  if (isMainThread) return
  Atomics.store(recording, threadId % CELL_COUNT, Number(isOn))
  Atomics.notify(recording, threadId % CELL_COUNT)
}

class Workers {
  #session = new Session()
  /** @type {Set<string>} */
  #sessionIds = new Set()

  constructor() {
    this.#session.connect()
    this.#session.on('NodeWorker.attachedToWorker', ({ params }) => this.#sessionIds.add(params.sessionId))
    this.#session.on('NodeWorker.detachedFromWorker', ({ params }) => this.#sessionIds.delete(params.sessionId))
    this.#session.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
  }

  /** @param {string} expression Is evaluated in every worker, soon. */
  evaluate(expression) {
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression, silent: true } })
    for (const sessionId of this.#sessionIds)
      this.#session.post('NodeWorker.sendMessageToWorker', { sessionId, message })
  }

  /**
   * Has workers finish their recordings, and waits for that.
   * @param {string} expression
   * @param {number} [thread] The one to wait for. By default, all.
   */
  finish(expression, thread) {
    const cells = thread === undefined ? [...recording.keys()] : [thread % CELL_COUNT]
    const pending = cells.filter(cell => recording[cell] === 1)
    if (pending.length > 0) this.evaluate(expression)
    const deadline = now() / 1000 + LONGEST_WAIT_MS
    for (const cell of pending) {
      Atomics.wait(recording, cell, 1, Math.max(0, deadline - now() / 1000))
      Atomics.store(recording, cell, 0)
    }
  }
}

module.exports = { Workers, setRecording }
