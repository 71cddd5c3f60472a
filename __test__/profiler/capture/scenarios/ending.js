// Ends in the middle of a period, as the argument says, and never calls stop().
'use strict'

const { report, startReporting, work, workForAPeriod } = require('./tools.js')

const ending = process.argv[2]

/** The signals that have a listener. Whatever else keeps the process alive shows as a run that never ends. */
const signals = () => process.eventNames().filter(name => String(name).startsWith('SIG'))

async function main() {
  const before = signals()
  const profiler = startReporting({ heap: true, period: ending === 'natural' ? 60_000 : 200 })
  report({ newSignals: signals().filter(name => !before.includes(name)) })
  work()
  if (ending === 'natural') return
  await workForAPeriod()
  setTimeout(() =>
    profiler.withLabels({ step: 'last' }, () => {
      if (ending === 'exit') process.exit(3)
      throw new Error('from the service')
    }),
  )
}

main()
