// Loads the service under one profiler, and measures the ends of its periods.
// Usage: periods.js CONTENDER SECONDS MODE... A quiet end waits for the load to stop, so that all work is its own.
'use strict'

const { fork } = require('node:child_process')
const { subscribe } = require('node:diagnostics_channel')
const { once } = require('node:events')
const { setTimeout: sleep } = require('node:timers/promises')

/** A period has as many samples as a minute at 100 Hz. */
const SAMPLES = 6000
// The stretch around a period's end that is measured. The peers' periods drift, so it is wide.
const BEFORE_MS = 200
const AFTER_MS = 700
/** A turn of the loop that takes longer than this did some work. An empty one takes a few microseconds. */
const WORK_MS = 0.1

const [contender, seconds, ...modes] = process.argv.slice(2)
const now = () => performance.timeOrigin + performance.now()

require('./contenders.js')[contender](1000 * seconds, SAMPLES / seconds)
const started = now()

// Our pieces end all through a period, also under load. Those blocks count too.
let reported
subscribe('pprof-format-native:profiler', message => (reported = message))

async function quietEnd(end, stopLoad) {
  await sleep(end - BEFORE_MS - 100 - now())
  await stopLoad()
  await sleep(end - BEFORE_MS - now())
  // The loop is kept turning. Its own idle time is no guide, since libuv miscounts waits that a signal interrupts.
  const work = []
  await new Promise(resolve => {
    let last = now()
    setImmediate(function turn() {
      const current = now()
      if (current - last > WORK_MS) work.push([last, current - last])
      last = current
      if (current < end + AFTER_MS) setImmediate(turn)
      else resolve()
    })
  })
  return { end, work, reported }
}

async function loadedEnd(end, stopLoad) {
  await sleep(end + AFTER_MS - now())
  const around = (await stopLoad()).filter(([sent]) => sent >= end - BEFORE_MS)
  return {
    slowestMs: Math.max(...around.map(([, took]) => took)),
    latencies: around.map(([sent, took]) => [sent - end, took]),
  }
}

async function main() {
  const server = require('./shop.js').listen(0, '127.0.0.1')
  server.keepAliveTimeout = 0
  await once(server, 'listening')
  const load = fork(require.resolve('./load.js'), [server.address().port], { execArgv: [] })
  async function stopLoad() {
    load.send('stop')
    return (await once(load, 'message'))[0]
  }
  const results = []
  for (const [index, mode] of modes.entries()) {
    load.send('start')
    results.push(await (mode === 'quiet' ? quietEnd : loadedEnd)(started + 1000 * seconds * (index + 1), stopLoad))
  }
  process.stdout.write(JSON.stringify(results), () => process.exit())
}

main()
