// @ts-check
// Our continuous profiler beside Pyroscope's and dd-trace's, in an Express service.
'use strict'

const { once } = require('node:events')
const http = require('node:http')
const path = require('node:path')
const { installService, runProfiled } = require('../../__test__/helpers/dd-trace.js')
const { PEERS } = require('../../__test__/helpers/peers.js')
const { compare } = require('../lib/measure.js')

/** @import { Measurement, Metric } from '../lib/measure.js' */

const SERVICE = { express: '4.22.3', lodash: '4.18.1', ejs: '7.0.2' }
const DD_TRACE = parseInt(process.versions.node) >= 22 ? PEERS.ddTrace6 : PEERS.ddTrace5

const LATEST_UPLOAD_MS = 700
/** How long the unprofiled service is watched, for the loop's own noise. */
const SHORTEST_END_MS = 50
const ANSWER_MS = 10

/** The ratio is that of the first two. */
const CONTENDERS = ['direct', 'pyroscope', 'portable', 'dd-trace', 'unprofiled']

/** @type {Record<string, Record<string, Metric>>} */
const METRICS = {
  quiet: {
    longestMs: { label: 'longest block', unit: 'ms', target: 10 },
    totalMs: { label: 'main-thread time', unit: 'ms', target: 20 },
  },
  loaded: { slowestMs: { label: 'slowest request', unit: 'ms', keep: 'latencies' } },
}

/**
 * Runs a script of the app, and gives what it printed and when each of its uploads arrived.
 * @param {string} app
 * @param {string[]} args
 */
async function runApp(app, args) {
  /** @type {number[]} */
  const uploads = []
  const noteUpload = () => void uploads.push(performance.timeOrigin + performance.now())
  // It only notes the time. Decoding would take a core from the service and its load.
  const receiver = http.createServer((request, response) => {
    noteUpload()
    request.resume().on('end', () => response.end())
  })
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (receiver.address())
  try {
    const { stdout } = await runProfiled(app, {
      args,
      env: { BENCH_RECEIVER: `http://127.0.0.1:${port}`, PYROSCOPE_ADHOC_SERVER_ADDRESS: undefined },
      timeout: 600_000,
      until: noteUpload,
    })
    return { printed: JSON.parse(stdout), uploads }
  } finally {
    receiver.close()
  }
}

/**
 * The figures of a quiet end: those of the loop's turns from the period's end until its last upload was answered.
 * @param {{ end: number, work: Array<[at: number, ms: number]>, reported?: Record<string, number> }} printed
 * @param {number[]} uploads
 */
function quietFigures({ end, work, reported }, uploads) {
  const arrived = uploads.filter(time => time > end && time < end + LATEST_UPLOAD_MS)
  const until = Math.max(end + SHORTEST_END_MS, ...arrived.map(time => time + ANSWER_MS))
  const blocks = work.filter(([at, ms]) => at + ms > end - ANSWER_MS && at < until).map(([, ms]) => ms)
  // The portable engine's pieces end all through the period, so what it reports itself can be more.
  return {
    longestMs: Math.max(reported?.longestBlockMs ?? 0, ...blocks),
    totalMs: Math.max(
      reported?.mainThreadMs ?? 0,
      blocks.reduce((sum, ms) => sum + ms, 0),
    ),
  }
}

/** @param {(name: string) => Promise<Measurement>} measure */
const eachContender = measure => Object.fromEntries(CONTENDERS.map(name => [name, () => measure(name)]))

/**
 * @param {string} app
 * @param {number} rounds
 * @param {number} seconds
 * @param {Record<string, string>} ends The mode of each period's end, by its name.
 */
function periodEnds(app, rounds, seconds, ends) {
  /** @type {Record<string, Metric>} */
  const metrics = {}
  for (const [end, mode] of Object.entries(ends)) {
    for (const [key, { label, keep, ...metric }] of Object.entries(METRICS[mode])) {
      metrics[`${end} ${key}`] = { ...metric, label: `${end}, ${label}`, keep: keep && `${end} ${keep}` }
    }
  }
  const contenders = eachContender(async name => {
    const { printed, uploads } = await runApp(app, ['periods.js', name, String(seconds), ...Object.values(ends)])
    const figures = Object.keys(ends).flatMap((end, index) =>
      Object.entries(printed[index].work ? quietFigures(printed[index], uploads) : printed[index]).map(
        ([key, value]) => [`${end} ${key}`, value],
      ),
    )
    // No two recordings have the same bytes, so the digest is only that each period arrived.
    const isComplete = name === 'unprofiled' || uploads.length >= printed.length
    return { digest: isComplete, ...Object.fromEntries(figures) }
  })
  return compare({ input: `${seconds} s`, operation: "a period's end", contenders, metrics, rounds })
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ rounds, only, realPeriod }) {
  const dependencies = { '@pyroscope/nodejs': PEERS.pyroscope, 'dd-trace': DD_TRACE, ...SERVICE }
  const app = installService(
    { dependencies },
    ...['dd-trace', 'profiler'].map(name => path.join(__dirname, '..', name)),
  )
  /** @param {string[]} args */
  const measure = async (...args) => ({ digest: 'served', ...(await runApp(app, args)).printed })
  const rows = []
  if (only.test("a period's end")) {
    /** @type {Record<string, string>} */
    const ends = realPeriod ? { first: 'quiet' } : { first: 'quiet', second: 'quiet', third: 'loaded' }
    rows.push(...(await periodEnds(app, rounds, realPeriod ? 60 : 4, ends)))
  }
  if (only.test('throughput')) {
    const contenders = eachContender(name => measure('throughput.js', name))
    const metrics = { us: { label: 'time of a request', unit: 'µs', target: 1 } }
    rows.push(...(await compare({ input: '100 Hz', operation: 'throughput', contenders, metrics, rounds })))
  }
  if (only.test('withLabels')) {
    const contenders = {
      direct: () => measure('labels.js', 'direct'),
      portable: () => measure('labels.js', 'inspector'),
    }
    const metrics = {
      repeated: { label: 'one of 20 values', unit: 'µs' },
      unique: { label: 'a new value each time', unit: 'µs' },
    }
    rows.push(...(await compare({ input: '100 Hz', operation: 'withLabels', contenders, metrics, rounds })))
  }
  return rows
}

module.exports = { run }
