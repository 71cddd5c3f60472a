// What `--pid` runs in each thread of the other process. Only this function's text is sent, so it uses nothing around
// it. It loads no file there, and sets no global.
'use strict'

/**
 * @param {NodeJS.Require} require The one that the inspector's console offers.
 * @param {typeof import('./turns.js').watchTurns} watchTurns
 */
function visit(require, watchTurns) {
  /** If the recorder has not come for this long, it has been killed. */
  const ABANDONED_MICROS = 30e6
  const inspector = require('inspector')
  const { hrtime } = process
  const now = () => Number(hrtime.bigint() / 1000n)
  /** @type {number[]} */
  const turns = []
  let stopWatching = () => {}

  function markTurn() {
    turns.push(now())
    if (now() - turns[0] > ABANDONED_MICROS) stopWatching()
  }

  return {
    owner: () => ({
      thread: require('worker_threads').threadId,
      script: require('path').basename(process.argv[1] ?? 'node'),
    }),
    watch() {
      stopWatching = watchTurns(require('timers'), markTurn)
    },
    /** The loop turns at least once more after this, unless it is stuck. */
    turnCount() {
      require('timers').setTimeout(markTurn, 1).unref()
      return turns.length
    },
    hasCoverage: () => Boolean(process.env.NODE_V8_COVERAGE),
    /** @param {string | null} title Of the piece to begin, or null if none is to follow. */
    cut(title) {
      const starting = now()
      if (title === null) stopWatching()
      else inspector.console.profile(title)
      return { starting, from: now(), turns: turns.splice(0) }
    },
    /** @param {string} title */
    end: title => inspector.console.profileEnd(title),
  }
}

module.exports = { visit }
