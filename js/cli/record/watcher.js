// A thread in each recorded process that passes on the recorder's signal, also when the main thread is busy.
'use strict'

const fs = require('fs')
const { Session } = require('inspector')
const { workerData: file } = require('worker_threads')
const { SETTINGS, SIGNALS } = require('./protocol.js')

const timer = setInterval(() => {
  const signal = fs.existsSync(file) && SIGNALS.find(name => name === fs.readFileSync(file, 'utf8'))
  if (!signal) return
  clearInterval(timer)
  const session = new Session()
  session.connectToMainThread()
  session.post('Runtime.evaluate', { expression: `globalThis[Symbol.for('${SETTINGS}')]('${signal}')` })
  session.disconnect()
}, 200)
