// Runs a scenario on any Node.js command, and reads what it reported.
'use strict'

const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { text } = require('node:stream/consumers')
const { describe, test } = require('node:test')
const { gunzipSync } = require('node:zlib')
const { Profile } = require('pprof-format-2.4.0')
const { scratch } = require('../../helpers/scratch.js')

const SCENARIOS = path.join(__dirname, 'scenarios')
const TIMEOUT_MS = 120_000

/** Inherited settings could name a receiver, or change what is sampled. */
const INHERITED = /^(OTEL_|PYROSCOPE_|PPROF_FORMAT_NATIVE_|NODE_OPTIONS$|NODE_TEST_|NODE_V8_COVERAGE$)/

/** The environment in which a scenario gets that engine, if the host has it. */
function environmentFor(engine) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)))
  return engine === 'inspector' ? { ...env, PPROF_FORMAT_NATIVE_CAPTURE: engine } : env
}

/** A profile's samples, each with the names in its stack, its labels, and its values by their type. */
function decode(gzipped) {
  const profile = Profile.decode(gunzipSync(gzipped))
  const { strings } = profile.stringTable
  const names = new Map(profile.function.map(({ id, name }) => [id, strings[name]]))
  const frames = new Map(profile.location.map(({ id, line }) => [id, line.map(line => names.get(line.functionId))]))
  const samples = profile.sample.map(({ locationId, label, value }) => ({
    stack: locationId.flatMap(id => frames.get(id)),
    labels: Object.fromEntries(label.map(({ key, str }) => [strings[key], strings[str]])),
    values: Object.fromEntries(profile.sampleType.map(({ type }, index) => [strings[type], Number(value[index])])),
  }))
  return { samples, durationNanos: Number(profile.durationNanos) }
}

/** The facts in a report, with its `engines`, and its profiles under `wall` and `heap`. */
function readReport(file) {
  const lines = fs.readFileSync(file, 'utf8').split('\n').filter(Boolean)
  const entries = lines.map(line => JSON.parse(line))
  const profiles = entries
    .flatMap(entry => entry.profile ?? [])
    .map(({ bytes, ...rest }) => ({ ...rest, ...decode(Buffer.from(bytes, 'base64')) }))
  return {
    ...Object.assign({}, ...entries),
    engines: entries.flatMap(entry => entry.engine ?? []),
    wall: profiles.filter(({ type }) => type === 'wall'),
    heap: profiles.filter(({ type }) => type === 'heap'),
  }
}

/**
 * Makes the function with which a case runs scenarios. That checks the engine, the exit status and standard error.
 * The scenario runs in a new `folder`, where Node's own tools leave their files.
 */
function runnerFor({ engine, command = [process.execPath], scenarios = SCENARIOS, slowdown = 1 }) {
  return async (name, { argument = '', flags = [], env, status = 0, stderr = /^$/ } = {}) => {
    const folder = scratch({ 'report.jsonl': '' })
    const report = path.join(folder, 'report.jsonl')
    const [program, ...args] = [...command, ...flags, path.join(scenarios, `${name}.js`), argument]
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...environmentFor(engine), SCENARIO_REPORT: report, SCENARIO_SLOWDOWN: String(slowdown), ...env },
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: TIMEOUT_MS * slowdown,
      killSignal: 'SIGKILL',
    })
    const [printed, [code, signal]] = await Promise.all([text(child.stderr), once(child, 'close')])
    assert.equal(signal ?? code, status, `${name} ended with ${signal ?? code}\n${printed}`)
    assert.match(printed, stderr)
    const facts = readReport(report)
    for (const used of facts.engines) assert.equal(used, engine)
    return { ...facts, folder }
  }
}

/** The samples of some profiles, or only those with that function in their stack. */
function samplesOf(profiles, name) {
  return profiles.flatMap(profile => profile.samples).filter(({ stack }) => !name || stack.includes(name))
}

const sum = numbers => numbers.reduce((total, number) => total + number, 0)
const totalOf = (samples, type) => sum(samples.map(({ values }) => values[type]))

function assertSampled(profiles, name) {
  assert.ok(samplesOf(profiles, name).length > 0, `no sample is in ${name}`)
}

/** The engines that this Node.js has. */
function enginesHere() {
  const { binding } = require('../../../js/native/binding.js')
  return binding.directOpen() ? ['direct', 'inspector'] : ['inspector']
}

/** Makes a test of each case, for each engine. */
function testCases(cases) {
  describe('on each engine', { concurrency: 3 }, () => {
    for (const [name, check] of Object.entries(cases)) {
      for (const engine of enginesHere()) test(`${engine}: ${name}`, () => check(runnerFor({ engine }), engine))
    }
  })
}

module.exports = {
  SCENARIOS,
  assertSampled,
  enginesHere,
  readReport,
  runnerFor,
  samplesOf,
  sum,
  testCases,
  totalOf,
}
