// Spends 60, 30 and 10 parts of its time in three functions, and reports what each really took.
'use strict'

const { nowMs, report, sleep, spin, startReporting } = require('./tools.js')

const large = () => spin(600)
const medium = () => spin(300)
const small = () => spin(100)

async function main() {
  const starting = nowMs()
  const profiler = process.argv[2] === 'unprofiled' ? undefined : startReporting()
  const started = nowMs()
  const spent = {}
  for (const step of [large, medium, small]) {
    spent[step.name] = step()
    await sleep(1)
  }
  const stopping = nowMs()
  const stopped = profiler?.stop()
  report({ spent, leastMs: stopping - started, mostMs: nowMs() - starting })
  await stopped
}

main()
