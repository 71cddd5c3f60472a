// Runs long work on the event loop, one short slice in each of its turns.
'use strict'

// Taken now, since the host's tests may replace the global ones.
const { performance } = require('perf_hooks')
const { setImmediate } = require('timers')

const SLICE_MS = 2

/**
 * On a busy loop, a slice may last this share of what the rest of the turn did. The work then ends after three
 * times its own length, however long the turns are, which is about what the original serializer takes.
 */
const SHARE_OF_TURN = 0.5

/** Tells a job when its slice is over. */
class Clock {
  #end = Infinity

  /** @param {number} ms */
  allow(ms) {
    this.#end = performance.now() + ms
  }

  isUp() {
    return performance.now() >= this.#end
  }
}

/**
 * @callback Job Never throws.
 * @param {number} ms How long it may work.
 * @returns {boolean} Whether it has finished.
 */

/** @type {Job[]} */
const queue = []
/** When the last slice gave the event loop back. */
let waitingSince = 0

/**
 * Calls a job once in each turn until it has finished, after the jobs that came before it.
 * @param {Job} job
 */
function inSlices(job) {
  queue.push(job)
  // The first slice waits one turn more, since the turn that stopped the profilers is long enough already.
  if (queue.length === 1) setImmediate(awaitTurn)
}

function awaitTurn() {
  waitingSince = performance.now()
  setImmediate(slice)
}

function slice() {
  const start = performance.now()
  const restOfTurnMs = start - waitingSince
  const end = start + Math.max(SLICE_MS, SHARE_OF_TURN * restOfTurnMs)
  // What one job leaves of the slice goes to the next, which would otherwise wait for a whole turn.
  do {
    const hasFinished = queue[0](end - performance.now())
    if (!hasFinished) break
    queue.shift()
  } while (queue.length > 0 && performance.now() < end)
  if (queue.length > 0) awaitTurn()
}

module.exports = { Clock, inSlices }
