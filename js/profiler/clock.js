// The clock of pieces and labels.
'use strict'

const { performance } = require('perf_hooks')

// Taken now, so that a test's fake timers do not replace it.
const milliseconds = performance.now.bind(performance)

/** What turns `performance.now()` into the system's monotonic time, which on Linux is V8's clock too. */
const ORIGIN = findOrigin()

/** @returns {number} In microseconds. */
function findOrigin() {
  let origin = Infinity
  // The second reading of each pair is late by a little. The least difference is the best.
  for (let reading = 0; reading < 5; reading++) {
    const since = 1000 * milliseconds()
    origin = Math.min(origin, Number(process.hrtime.bigint()) / 1000 - since)
  }
  return origin
}

/** @returns {number} In microseconds, with a fraction. */
const now = () => ORIGIN + 1000 * milliseconds()

module.exports = { now }
