// Runs the workload in a worker, which dd-trace profiles too, until standard input closes.
'use strict'

const { Worker, isMainThread, parentPort } = require('node:worker_threads')

if (isMainThread) {
  const worker = new Worker(__filename)
  process.stdin.resume().on('end', () => worker.postMessage('close'))
} else {
  let closed = false
  parentPort.once('message', () => {
    closed = true
  })
  require('./workload.js').serve(() => closed)
}
