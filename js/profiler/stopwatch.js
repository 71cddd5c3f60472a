// Times the profiler's share of the event loop, for the diagnostics channel.
'use strict'

const { now } = require('./clock.js')

class Stopwatch {
  longestBlockMs = 0
  mainThreadMs = 0

  /**
   * Runs one stretch of work.
   * @template T
   * @param {() => T} work
   * @returns {T}
   */
  time(work) {
    const start = now()
    try {
      return work()
    } finally {
      const milliseconds = (now() - start) / 1000
      this.mainThreadMs += milliseconds
      this.longestBlockMs = Math.max(this.longestBlockMs, milliseconds)
    }
  }
}

module.exports = { Stopwatch }
