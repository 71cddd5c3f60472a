// Profiles beside dd-trace, which starts first or second. Ours stops first, and dd-trace goes on.
'use strict'

const { sleep, spin, startReporting, work, workForAPeriod } = require('./tools.js')

const afterOurs = () => spin(20)

let isClosed = false
process.stdin.resume().on('end', () => (isClosed = true))

async function main() {
  if (process.argv[2] === 'first') require('dd-trace').init()
  const profiler = startReporting({ heap: true })
  if (process.argv[2] === 'second') require('dd-trace').init()
  work()
  await workForAPeriod()
  await profiler.stop()
  globalThis.kept = []
  while (!isClosed) {
    afterOurs()
    keepAfterOurs()
    await sleep(1)
  }
}

function keepAfterOurs() {
  globalThis.kept = [new Array(100_000), ...globalThis.kept.slice(0, 20)]
}

main()
