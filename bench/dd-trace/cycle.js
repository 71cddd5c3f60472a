// Loads the service under dd-trace, and measures its first export and a later one.
// Usage: cycle.js quiet|loaded SECONDS. A quiet export waits for the load to end, so that all work is its own.
'use strict'

const { fork } = require('node:child_process')
const { subscribe } = require('node:diagnostics_channel')
const { once } = require('node:events')
const path = require('node:path')
const { setTimeout: sleep } = require('node:timers/promises')
const { GCProfiler, getHeapStatistics } = require('node:v8')

const PROFILING = 'dd-trace/packages/dd-trace/src/profiling'
const USUAL_SECONDS = 65
/** How much of the load around an export is kept, for the chart. */
const MARGIN_MS = 600
const [mode, seconds] = process.argv.slice(2)

// A shorter period samples faster, so that its profile has the usual size.
require(`${PROFILING}/constants`).SAMPLING_INTERVAL *= seconds / USUAL_SECONDS
require('dd-trace').init()
const { profiler } = require(PROFILING)

const now = () => performance.timeOrigin + performance.now()

/** The time spent in the profiler's C++, which stops V8's profilers and copies their trees. */
let nativeMs = 0

/** Wraps a method so that its time is added to `nativeMs`. */
function timeNative(owner, name) {
  const original = owner[name]
  owner[name] = function (...args) {
    const start = now()
    const result = original.apply(this, args)
    nativeMs += now() - start
    return result
  }
}

timeNative(require('@datadog/pprof/out/src/time-profiler-bindings').TimeProfiler.prototype, 'stop')
timeNative(require('@datadog/pprof/out/src/heap-profiler-bindings'), 'getAllocationProfile')

// libuv counts a wait that the profiler's signal interrupts as work. Both contenders are measured with that mended.
const { binding } = require(path.join(require.resolve('pprof-format-native/package.json'), '../js/native/binding.js'))

/** Resolves the promise of the export that is under way. */
let submitted
subscribe('datadog:profiling:profile-submitted', () => submitted())

function exportOnce() {
  // This is what dd-trace's own timer calls.
  profiler._collect('periodic')
  return new Promise(resolve => {
    submitted = resolve
  })
}

/** Exports with no requests in flight, and measures the event loop and the heap. */
async function quietExport(stopLoad) {
  await stopLoad()
  // The last traces are flushed, which is no part of an export.
  binding.setQuietWaits(true)
  await sleep(300)
  const collections = new GCProfiler()
  collections.start()
  const heapBefore = getHeapStatistics().used_heap_size
  const busy = () => performance.eventLoopUtilization().active
  const start = busy()
  let last = start
  let longestMs = 0
  nativeMs = 0
  const tick = () => {
    const current = busy()
    longestMs = Math.max(longestMs, current - last)
    last = current
  }
  const ticker = setInterval(tick, 1)
  await exportOnce()
  tick()
  clearInterval(ticker)
  binding.setQuietWaits(false)
  const grown = getHeapStatistics().used_heap_size - heapBefore
  const freed = collections
    .stop()
    .statistics.map(
      ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
    )
  return {
    totalMs: last - start,
    longestMs,
    nativeMs,
    aboveNativeMs: longestMs - nativeMs,
    heapMB: freed.reduce((a, b) => a + b, grown) / 2 ** 20,
  }
}

/** Exports under load, and measures the requests. */
async function loadedExport(stopLoad) {
  const start = now()
  await exportOnce()
  const end = now()
  await sleep(MARGIN_MS)
  const requests = await stopLoad()
  const duringExport = requests.filter(([sent, ms]) => sent + ms >= start && sent <= end)
  return {
    slowestMs: Math.max(...duringExport.map(([, ms]) => ms)),
    latencies: requests.map(([sent, ms]) => [sent - start, ms]).filter(([sent]) => Math.abs(sent) < MARGIN_MS),
  }
}

async function main() {
  const server = require('./shop.js').listen(0, '127.0.0.1')
  // Otherwise it may close an idle connection just as the load uses it.
  server.keepAliveTimeout = 0
  await once(server, 'listening')
  const load = fork(require.resolve('./load.js'), [server.address().port], { execArgv: [] })
  async function stopLoad() {
    load.send('stop')
    const [requests] = await once(load, 'message')
    return requests
  }
  const measureExport = mode === 'quiet' ? quietExport : loadedExport
  const results = {}
  for (const name of ['first', 'later']) {
    load.send('start')
    await sleep(1000 * seconds)
    results[name] = await measureExport(stopLoad)
  }
  process.stdout.write(JSON.stringify(results), () => process.exit())
}

main()
