// Records a thread with the direct engine. The work is done in `src/record/direct`.
'use strict'

const timers = require('timers')
const { binding, native } = require('../../native/binding.js')
const { toJson } = require('../../native/json.js')
const { hasAudience } = require('../../profiler/capture/host.js')
const { now } = require('../../profiler/clock.js')
const { watchTurns } = require('./turns.js')

/** @import { AgentSettings, ThreadRecorder } from '../internals.js' */

const WAKE_MS = 100

/**
 * @param {import('../journal.js').Journal} journal
 * @param {AgentSettings} settings
 * @returns {ThreadRecorder}
 */
function recordDirectly(journal, { heap, from, until }) {
  const { clearInterval, setInterval } = timers
  const hasQuietWaits = !heap && !hasAudience() && native(() => binding.setQuietWaits(true))
  const stopWatching = heap ? undefined : watchTurns(timers, () => journal.markTurn(now()))
  // V8 serves the recorder's interrupts only while JavaScript runs, so an idle thread must run some.
  const waker = setInterval(() => journal.isWanted || finish(), WAKE_MS).unref()

  function finish() {
    binding.recorderFinish()
    clearInterval(waker)
    stopWatching?.()
    if (hasQuietWaits) binding.setQuietWaits(false)
  }

  native(() => binding.recorderStart(journal.id, toJson({ heap: Boolean(heap), now: Math.round(now()), from, until })))
  return { finish }
}

module.exports = { recordDirectly }
