// Works for a whole period and a part of one, beside whatever Node.js was started with.
'use strict'

const { startReporting, work, workForAPeriod } = require('./tools.js')

async function main() {
  const profiler = startReporting({ heap: true })
  await workForAPeriod()
  await profiler.stop()
  // This is for the other tool to see.
  globalThis.kept = Array.from({ length: 1000 }, () => new Array(1000))
  work()
}

main()
