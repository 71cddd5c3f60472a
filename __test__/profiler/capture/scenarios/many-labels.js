// Changes labels without ever yielding, among two values or to values that never repeat. Needs --expose-gc.
'use strict'

const { fewer, report, spin, startReporting } = require('./tools.js')

const isUnique = process.argv[2] === 'unique'
const { withLabels, stop } = startReporting({ period: 60_000 })

function memoryInUse() {
  // The second collection waits for the first to free its buffers.
  globalThis.gc()
  globalThis.gc()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}

function changeOften() {
  const calls = fewer(isUnique ? 400_000 : 2_000_000)
  for (let call = 0; call < calls; call++) withLabels({ id: isUnique ? call : call % 2 }, () => Math.sqrt(call))
}

const atLast = () => spin(80)

const before = memoryInUse()
withLabels({ job: 'batch' }, () => {
  changeOften()
  withLabels({ id: 'last' }, atLast)
})
report({ grownBytes: memoryInUse() - before })
stop()
