// Starts and stops the profiler 1,000 times, or fewer on a slow host, and then profiles some work.
'use strict'

const { start } = require('pprof-format-native/profiler')
const { fewer, report, startReporting, work } = require('./tools.js')

const listeners = () => process.listenerCount('exit') + process.listenerCount('beforeExit')

async function main() {
  const before = listeners()
  for (let left = fewer(fewer(1000)); left > 0; left--) await start({ onProfile() {}, hertz: 1000 }).stop()
  report({ listenersLeft: listeners() - before })
  const profiler = startReporting()
  work()
  await profiler.stop()
}

main()
