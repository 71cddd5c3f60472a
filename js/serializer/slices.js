// Runs long work on the event loop, one short slice in each of its turns.
'use strict'

// Taken now, since the host's tests may replace the global ones.
const { performance } = require('perf_hooks')
const { setImmediate } = require('timers')

const SLICE_MS = 2

class Clock {
  #end = Infinity

  /** @param {number} ms */
  allow (ms) {
    this.#end = performance.now() + ms
  }

  isUp () {
    return performance.now() >= this.#end
  }
}

/**
 * @typedef {object} Job
 * @property {(ms: number) => boolean} run Works for that long, and says whether it has finished. Never throws.
 * @property {number} hurryAt
 */

/** @type {Job[]} */
const queue = []
let lastSliceEnd = 0

/**
 * After `patienceMs`, a slice may be as long as the rest of the loop's turn was. So work ends in time on a
 * saturated loop, and at most doubles a stall that is there anyway.
 * @param {Job['run']} run
 * @param {number} patienceMs
 */
function inSlices (run, patienceMs) {
  if (queue.push({ run, hurryAt: performance.now() + patienceMs }) === 1) awaitTurn()
}

function awaitTurn () {
  lastSliceEnd = performance.now()
  setImmediate(slice)
}

function slice () {
  const { run, hurryAt } = queue[0]
  const now = performance.now()
  if (run(now < hurryAt ? SLICE_MS : Math.max(SLICE_MS, now - lastSliceEnd))) queue.shift()
  if (queue.length > 0) awaitTurn()
}

module.exports = { Clock, inSlices }
