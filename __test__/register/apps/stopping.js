// Stops dd-trace's profiler in the way that the argument names, on a loop with turns of each length. It prints how
// many turns passed before Rust had the last of the walks, which are slowed down so that they would need many slices.
'use strict'

const { channel } = require('node:diagnostics_channel')
const { setImmediate: turn, setTimeout: sleep } = require('node:timers/promises')
const control = require('dd-trace/packages/dd-trace/src/profiler.js')
const { profiler } = require('dd-trace/packages/dd-trace/src/profiling')
const { WalkTape } = require('./node_modules/pprof-format-native/js/serializer/walk-tape.js')
const { fibonacci } = require('./workload.js')

const config = require('dd-trace')._tracer._config

function spin(ms) {
  for (const end = performance.now() + ms; performance.now() < end;);
}

/** Runs for many of the sampler's intervals of processor time, so that even a busy machine takes a sample. */
function work() {
  for (const start = process.cpuUsage(); process.cpuUsage(start).user < 80_000;) fibonacci(27)
}

let walksEnded = 0
const { part, handOver } = WalkTape.prototype
WalkTape.prototype.part = function (...args) {
  spin(10)
  part.apply(this, args)
}
WalkTape.prototype.handOver = function (...args) {
  walksEnded++
  return handOver.apply(this, args)
}

let submitted = 0
channel('datadog:profiling:profile-submitted').subscribe(() => submitted++)

const update = settings =>
  channel('datadog:config:update').publish(Object.create(config, Object.getOwnPropertyDescriptors(settings)))

/** Each returns how many exports it has caused. */
const WAYS = {
  call() {
    control.stop()
    return 1
  },
  disable() {
    update({ profiling: { DD_PROFILING_ENABLED: 'false' } })
    return 1
  },
  beforeExit() {
    globalThis[Symbol.for('dd-trace')].beforeExitHandlers.forEach(handler => handler === control.stop && handler())
    return 1
  },
  async duringExport() {
    profiler._collect('periodic')
    for (let turns = 0; turns < 3; turns++) await turn()
    work()
    control.stop()
    return 2
  },
}

async function main(way, walksPerExport) {
  const turnsTaken = []
  for (const turnMs of [0, 10, 60, 500]) {
    control.start(config)
    work()
    walksEnded = submitted = 0
    const exports = await WAYS[way]()
    let turns = 0
    for (; walksEnded < exports * walksPerExport; turns++) {
      spin(turnMs)
      await turn()
    }
    turnsTaken.push(turns)
    while (submitted < exports || profiler.isStopping()) await sleep(5)
  }
  console.log(JSON.stringify(turnsTaken))
}

main(process.argv[2], Number(process.argv[3]))
