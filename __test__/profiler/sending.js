// What the tests of the profiler's destinations share.
'use strict'

const { execFile } = require('node:child_process')
const { promisify } = require('node:util')
const { startMockReceiver } = require('../helpers/mock-receiver.js')
const { root } = require('../helpers/scratch.js')

/** The variables that could point a profiler at something other than a test's own mock. */
const SETTING = /^(OTEL_|PYROSCOPE_|PPROF_FORMAT_NATIVE_(DIR|PERIOD)$|NODE_OPTIONS$)/
const cleanEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTING.test(name)))

/** A mock receiver that is closed when the test ends. */
async function receiverFor(t, options) {
  const receiver = await startMockReceiver(options)
  t.after(() => receiver.close())
  return receiver
}

/** The child's side of `runService`. */
function service(body, argument) {
  const report = { warnings: [], messages: [] }
  const channel = require('diagnostics_channel').channel('pprof-format-native:profiler')
  const waiting = []
  channel.subscribe(message => {
    report.messages.push(message)
    waiting.splice(0).forEach(resolve => resolve(message))
  })
  process.on('warning', ({ code, message }) => report.warnings.push({ code, message }))
  process.on('exit', () => require('fs').writeSync(1, JSON.stringify(report)))
  // Enough live objects for a heap profile, and then time for some samples.
  function spin(milliseconds = 60) {
    globalThis.kept ??= Array.from({ length: 200 }, () => new Array(10_000).fill(0.5))
    for (const end = Date.now() + milliseconds; Date.now() < end;);
  }
  async function nextPeriod() {
    const alive = setInterval(() => channel, 1000)
    const message = await new Promise(resolve => waiting.push(resolve))
    clearInterval(alive)
    return message
  }
  const { start } = require('pprof-format-native/profiler')
  Promise.resolve(body({ start, spin, nextPeriod }, argument)).then(result => (report.result = result))
}

/**
 * Runs `body` in a child, which must end by itself with status 0. It cannot see its closure, and gets `argument`.
 * The report has its `result`, the `warnings`, the channel's `messages`, their `deliveries`, and `stderr`.
 */
async function runService(body, argument, { env, flags = [] } = {}) {
  const args = [...flags, '-e', `(${service})(${body}, ${JSON.stringify(argument)})`]
  const options = { cwd: root, env: { ...cleanEnv, ...env }, timeout: 60_000 }
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options)
  const report = JSON.parse(stdout)
  return { ...report, stderr, deliveries: report.messages.flatMap(({ deliveries }) => deliveries) }
}

/** Profiles one short period with these options. */
function runOnePeriod(options, how) {
  const body = ({ start, spin }, options) => {
    const profiler = start(options)
    spin()
    return profiler.stop()
  }
  return runService(body, options, how)
}

const codesOf = ({ warnings }) => warnings.map(({ code }) => code)

module.exports = { SETTING, cleanEnv, codesOf, receiverFor, runOnePeriod, runService }
