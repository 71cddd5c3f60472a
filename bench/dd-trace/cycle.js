// Loads a service under dd-trace, lets it go quiet, and times the main thread during one export.
'use strict'

const { subscribe } = require('node:diagnostics_channel')

const PROFILING = 'dd-trace/packages/dd-trace/src/profiling'
const USUAL_PERIOD_MS = 65_000
const LOAD_MS = 5000

// Samples faster, so that a few seconds make a profile of the size that a usual period does.
require(`${PROFILING}/constants`).SAMPLING_INTERVAL *= LOAD_MS / USUAL_PERIOD_MS
require('dd-trace').init()
const { profiler } = require(PROFILING)
const { serve } = require('./workload.js')

function timeExport () {
  const busy = () => performance.eventLoopUtilization().active
  const start = busy()
  let last = start
  let longestMs = 0
  const tick = () => {
    const now = busy()
    longestMs = Math.max(longestMs, now - last)
    last = now
  }
  setInterval(tick, 1)
  subscribe('datadog:profiling:profile-submitted', () => {
    tick()
    console.log(JSON.stringify({ totalMs: last - start, longestMs }))
    process.exit()
  })
  // What dd-trace's own timer calls.
  profiler._collect('periodic')
}

const end = performance.now() + LOAD_MS
// Waits for the last traces to be flushed, which is not part of an export.
serve(() => performance.now() > end).then(() => setTimeout(timeExport, 300))
