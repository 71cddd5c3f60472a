// Profiles the main thread and a worker, which ends as the argument says.
'use strict'

const { once } = require('events')
const { Worker, isMainThread, parentPort, workerData } = require('worker_threads')
const { report, spin, startReporting, work, workForAPeriod } = require('./tools.js')

const inWorker = () => spin(100)

/** What the worker does last. */
const ENDINGS = {
  natural() {},
  exit: () => process.exit(7),
  busy() {
    parentPort.postMessage('ready')
    for (;;) work()
  },
  idle() {
    parentPort.on('message', () => {})
    parentPort.postMessage('ready')
  },
  outlived() {
    parentPort.postMessage('exit')
    for (;;) work()
  },
}

async function runWorker() {
  startReporting({ heap: true })
  inWorker()
  await workForAPeriod()
  ENDINGS[workerData]()
}

async function runMain() {
  const profiler = startReporting()
  const worker = new Worker(__filename, { workerData: process.argv[2] })
  worker.on('message', message => (message === 'exit' ? process.exit(5) : worker.terminate()))
  const [workerStatus] = await once(worker, 'exit')
  report({ workerStatus })
  work()
  await profiler.stop()
}

if (isMainThread) runMain()
else runWorker()
