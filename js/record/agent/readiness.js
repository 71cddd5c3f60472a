// Which threads of this process the portable recorder may interrupt.
//
// V8 drops a termination that arrives while the inspector runs JavaScript in an interrupt. A busy worker would then
// outlive `terminate()`, and a script its `timeout`. So a thread that may be terminated is not interrupted.
'use strict'

const { getEnvironmentData, setEnvironmentData, threadId } = require('worker_threads')

const KEY = 'pprof-format-native/record readiness'

/** A cell is chosen by the thread's number, modulo this. */
const CELL_COUNT = 4096

const NOT_READY = 0
const READY = 1
const STEPPING = 2

/** Every worker inherits these. */
const cells = /** @type {Int32Array} */ (
  getEnvironmentData(KEY) ?? new Int32Array(new SharedArrayBuffer(CELL_COUNT * Int32Array.BYTES_PER_ELEMENT))
)
setEnvironmentData(KEY, cells)

/** @param {number} thread */
const cellOf = thread => (thread === 0 ? 0 : 1 + (thread % (CELL_COUNT - 1)))

/** @param {number} thread */
const readinessOf = thread => Atomics.load(cells, cellOf(thread))

/** @param {number} readiness This thread's. */
const setReadiness = readiness => void Atomics.store(cells, cellOf(threadId), readiness)

module.exports = { NOT_READY, READY, STEPPING, readinessOf, setReadiness }
