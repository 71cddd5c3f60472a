// @ts-check
// Exports by real dd-trace from an Express service, with the hook and without it: stopping the profilers,
// serializing, encoding, compressing and uploading.
'use strict'

const path = require('node:path')
const { Profile } = require('pprof-format-2.4.0')
const { installService, runProfiled } = require('../../__test__/helpers/dd-trace.js')
const { PEERS } = require('../../__test__/helpers/peers.js')
const { compare } = require('../lib/measure.js')

/** @import { Contenders, Measurement, Metric } from '../lib/measure.js' */

const SERVICE = { express: '4.22.3', lodash: '4.18.1', ejs: '7.0.2' }
const VERSION = parseInt(process.versions.node) >= 22 ? PEERS.ddTrace6 : PEERS.ddTrace5

/**
 * What is measured in each mode of `dd-trace/cycle.js`.
 * @type {Record<string, Record<string, Metric>>}
 */
const METRICS = {
  quiet: {
    longestMs: { label: 'longest block', unit: 'ms', target: 5 },
    nativeMs: { label: 'native stop', unit: 'ms' },
    aboveNativeMs: { label: 'longest block less the native stop', unit: 'ms' },
    totalMs: { label: 'main-thread time', unit: 'ms', target: 3 },
    heapMB: { label: 'heap allocated', unit: 'MB', target: 2 },
    samples: { label: 'wall profile', unit: 'samples' },
    functions: { label: 'wall profile', unit: 'functions' },
  },
  loaded: {
    slowestMs: { label: 'slowest request', unit: 'ms', target: 3, keep: 'latencies' },
  },
}
const EXPORTS = ['first', 'later']

/**
 * The same measurement with the hook and without it.
 * @param {(flags: string[]) => Promise<Measurement>} measure Takes flags for Node.js.
 * @returns {Contenders}
 */
const withAndWithoutHook = measure => ({
  'pprof-format-native': () => measure(['-r', 'pprof-format-native/register']),
  'pprof-format': () => measure([]),
})

/**
 * A mode's metrics, once for each export.
 * @param {string} mode
 */
function metricsOf(mode) {
  /** @type {Record<string, Metric>} */
  const metrics = {}
  for (const name of EXPORTS) {
    for (const [key, { label, keep, ...metric }] of Object.entries(METRICS[mode])) {
      metrics[`${name} ${key}`] = { ...metric, label: `${name}, ${label}`, keep: keep && `${name} ${keep}` }
    }
  }
  return metrics
}

/**
 * @param {string} app
 * @param {string[]} flags
 * @param {string} mode
 * @param {number} seconds The period.
 * @returns {Promise<Measurement>}
 */
async function measureExports(app, flags, mode, seconds) {
  /** @type {Array<Record<string, Buffer>>} */
  const uploads = []
  const { stdout } = await runProfiled(app, {
    args: [...flags, 'cycle.js', mode, seconds],
    env: { DD_PROFILING_UPLOAD_PERIOD: '600', DD_TRACE_FLUSH_INTERVAL: '100', PPROF_FORMAT_NATIVE_BACKEND: 'native' },
    timeout: 2000 * seconds + 60_000,
    /** @param {{ profiles: Record<string, Buffer> }} upload */
    until: upload => {
      uploads.push(upload.profiles)
    },
  })
  const results = JSON.parse(stdout)
  const figures = EXPORTS.flatMap((name, index) => {
    const wall = Profile.decode(uploads[index].wall)
    const all = { ...results[name], samples: wall.sample.length, functions: wall.function.length }
    return Object.entries(all).map(([key, value]) => [`${name} ${key}`, value])
  })
  // No two recordings have the same bytes, so the digest is only which profiles arrived.
  return { digest: uploads.map(profiles => Object.keys(profiles).sort()).join(), ...Object.fromEntries(figures) }
}

/**
 * Measures the service's start. That is short and noisy, so it gets many more rounds.
 * @param {string} app
 * @param {number} rounds
 */
function startUp(app, rounds) {
  /** @param {string[]} flags */
  const start = async flags => {
    const args = [...flags, '-r', 'dd-trace/init', 'start.js']
    const { stdout } = await runProfiled(app, { args, env: { DD_PROFILING_UPLOAD_PERIOD: '600' }, until() {} })
    return { digest: 'listening', ...JSON.parse(stdout) }
  }
  return compare({
    input: `dd-trace ${VERSION}`,
    operation: 'start-up',
    rounds: 12 * rounds,
    contenders: withAndWithoutHook(start),
    metrics: { ms: { label: 'until it listens', unit: 'ms', target: 1 / 1.08 } },
  })
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ rounds, only, realPeriod }) {
  const seconds = realPeriod ? 65 : 5
  const modes = Object.keys(METRICS).filter(mode => only.test(`${mode} export`))
  if (modes.length === 0 && !only.test('start-up')) return []
  const app = installService(
    { dependencies: { 'dd-trace': VERSION, ...SERVICE } },
    path.join(__dirname, '..', 'dd-trace'),
  )
  const rows = only.test('start-up') ? await startUp(app, rounds) : []
  for (const mode of modes) {
    const input = `dd-trace ${VERSION}, ${seconds} s`
    const contenders = withAndWithoutHook(flags => measureExports(app, flags, mode, seconds))
    rows.push(...(await compare({ input, operation: `${mode} export`, contenders, metrics: metricsOf(mode), rounds })))
  }
  return rows
}

module.exports = { run }
