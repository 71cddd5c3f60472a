// A thread that has the inspector interrupt the main thread when that is late for a step of the portable recorder.
// This file is both that thread's script and the main thread's handle on it.
'use strict'

const { Session } = require('inspector')
const { Worker, workerData } = require('worker_threads')
const { READY, readinessOf } = require('./readiness.js')

// The cells that the two threads share.
const STEP_COUNT = 0
const WAIT_MS = 1
const GATE = 2

// The values of the gate. Node.js prints a line if it exits while the pump is connected, so exiting closes the gate.
const NOT_YET_OPEN = 0
const OPEN = 1
const IN_USE = 2
const CLOSED = 3

/** How late a step may be. Until then the main thread's own timer may still take it. */
const GRACE_MS = 5
const REPEAT_MS = 1000
const LONGEST_CLOSE_MS = 500

/** In older releases, a worker that disconnects from the main thread aborts the process. */
const canPump = () => parseInt(process.versions.node) >= 20

class Pump {
  #cells = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT))

  /** @param {string} expression Takes a step. */
  constructor(expression) {
    // With streams of its own, it leaves the program's unopened.
    const options = { execArgv: [], env: {}, stdout: true, stderr: true }
    this.worker = new Worker(__filename, { ...options, workerData: { cells: this.#cells, expression } })
    this.worker.on('error', () => {}).unref()
  }

  /**
   * Lets the pump begin. Call it once the inspector has told of a worker. In the supervising process of `--test` or
   * `--watch` it tells of none, and a worker that connects there aborts the process.
   */
  open() {
    Atomics.compareExchange(this.#cells, GATE, NOT_YET_OPEN, OPEN)
    Atomics.notify(this.#cells, GATE)
  }

  /** @param {number} micros */
  expectStepWithin(micros) {
    Atomics.store(this.#cells, WAIT_MS, Math.min(micros / 1000, 2 ** 30))
    Atomics.add(this.#cells, STEP_COUNT, 1)
    Atomics.notify(this.#cells, STEP_COUNT)
  }

  close() {
    Atomics.compareExchange(this.#cells, GATE, NOT_YET_OPEN, CLOSED)
    while (Atomics.compareExchange(this.#cells, GATE, OPEN, CLOSED) === IN_USE) {
      if (Atomics.wait(this.#cells, GATE, IN_USE, LONGEST_CLOSE_MS) === 'timed-out') break
    }
    this.expectStepWithin(0)
  }
}

/** @param {{ cells: Int32Array, expression: string }} data */
async function pump({ cells, expression }) {
  Atomics.wait(cells, GATE, NOT_YET_OPEN)
  for (;;) {
    const count = Atomics.load(cells, STEP_COUNT)
    if (Atomics.wait(cells, STEP_COUNT, count, Atomics.load(cells, WAIT_MS) + GRACE_MS) !== 'timed-out') continue
    if (Atomics.load(cells, GATE) === CLOSED) return
    if (readinessOf(0) !== READY || Atomics.compareExchange(cells, GATE, OPEN, IN_USE) !== OPEN) continue
    const session = new Session()
    session.connectToMainThread()
    session.post('Runtime.evaluate', { expression, silent: true })
    session.disconnect()
    Atomics.store(cells, GATE, OPEN)
    Atomics.notify(cells, GATE)
    // A thread in a native call takes no step until that returns, and the requests pile up meanwhile.
    Atomics.wait(cells, STEP_COUNT, count, REPEAT_MS)
    // What a session leaves behind is freed when the loop turns.
    await new Promise(setImmediate)
  }
}

if (require.main === module) pump(workerData)

module.exports = { Pump, canPump }
