// What the tests of `record` share.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const { ProfileReader } = require('../../js/reader/index.js')
const { enginesHere } = require('../profiler/capture/run.js')

/** The source of a function that keeps the thread busy for some milliseconds. */
const spin = name => `function ${name} (ms) { for (const end = Date.now() + ms; Date.now() < end;) Math.sqrt(end) }\n`

/** The environment in which a command gets that engine, without the settings of the test runner. */
function environmentFor(engine, extra) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^NODE_(TEST_|OPTIONS$|EXTRA_CA)/.test(name))
  return { ...Object.fromEntries(inherited), PPROF_FORMAT_NATIVE_CAPTURE: engine, ...extra }
}

/** Starts a process in a group of its own. `printed(text)` waits for that text, and `result` for the end. */
function launch([program, ...args], options) {
  const child = spawn(program, args, { detached: true, ...options })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', text => (output[name] += text))
  const result = once(child, 'close').then(([code, signal]) => ({ ...output, code, signal }))
  async function printed(text, stream = 'stdout') {
    while (!output[stream].includes(text)) {
      const ended = await Promise.race([once(child[stream], 'data').then(() => undefined), result])
      if (ended && !output[stream].includes(text)) throw new Error(`it ended without "${text}": ${ended.stderr}`)
    }
  }
  return { child, output, printed, result }
}

const toReader = source => (typeof source === 'string' ? ProfileReader.open(source) : source)

/** The threads in which a function ran, without their numbers. */
const threadsOf = (source, name) =>
  toReader(source)
    .filter({ focus: new RegExp(`^${name}$`) })
    .top({ by: 'thread' })
    .map(row => row.name.replace(/ \d+/g, ''))
    .sort()

/** The value in a function and all that it calls. */
const totalIn = (source, name, sampleType) =>
  toReader(source)
    .top({ sampleType, limit: Infinity })
    .filter(row => row.name === name)
    .reduce((sum, row) => sum + Number(row.cum), 0)

module.exports = { ENGINES: enginesHere(), environmentFor, launch, spin, threadsOf, totalIn }
