// Runs the workload until standard input closes.
'use strict'

const { serve } = require('./workload.js')

let closed = false
process.stdin.resume().on('end', () => {
  closed = true
})
serve(() => closed)
