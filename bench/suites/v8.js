// @ts-check
// From a `.cpuprofile`'s bytes to accounts: against Oaklean, and against itself at ten times the size.
// Also an inspector's object to pprof, against only writing it as JSON.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { compare, runScript } = require('../lib/measure.js')
const { enlarge, inventMetrics, recordTypeCheck } = require('../v8/inputs.js')
const { parseProfile } = require('../v8/read.js')

/** @import { SuiteOptions } from '../lib/measure.js' */
/** @import { CpuProfile } from '../v8/inputs.js' */

const worker = path.join(__dirname, '..', 'v8', 'worker.js')
const ROOT_DIR = '/'
const SCALES = [1, 3, 10]
/** The synchronous call converts on the event loop too, so it has no target. */
const OBJECT_OPERATIONS = [
  { name: 'async', operation: 'object to pprof, async (main thread)', target: 1 },
  { name: 'sync', operation: 'object to pprof' },
]

/**
 * Writes the measurements for a profile, and the profile too unless it has a file. Returns both paths.
 * @param {CpuProfile} profile
 * @param {string} [file]
 */
function save(profile, file) {
  /** @type {Record<string, string | Buffer>} */
  const files = { 'metrics.json': JSON.stringify(inventMetrics(profile)) }
  if (!file) files['profile.gz'] = zlib.gzipSync(JSON.stringify(profile))
  const folder = scratch(files)
  return [file ?? path.join(folder, 'profile.gz'), path.join(folder, 'metrics.json')]
}

/**
 * @param {string} contender
 * @param {string[]} files What `save` returned.
 */
const measure = (contender, files) => runScript(worker, [contender, ...files, ROOT_DIR])

/**
 * An inspector's object to pprof, beside `JSON.stringify`.
 * @param {string} file
 * @param {SuiteOptions} options
 */
async function compareObject(file, { rounds, only }) {
  /** @param {string} name */
  const contender = name => () => runScript(require.resolve('../v8/object.js'), [name, file])
  const rows = []
  for (const { name, operation, target } of OBJECT_OPERATIONS) {
    if (!only.test(operation)) continue
    const contenders = { native: contender(name), 'JSON.stringify': contender('stringify') }
    const metrics = { first: { label: 'first call', unit: 'ms', target }, warm: { label: 'warm', unit: 'ms', target } }
    rows.push(...(await compare({ input: path.basename(file), operation, contenders, metrics, rounds })))
  }
  return rows
}

/**
 * @param {string} file
 * @param {CpuProfile} profile
 * @param {number} rounds
 */
function compareAccount(file, profile, rounds) {
  const saved = save(profile, file)
  const contenders = { native: () => measure('native', saved), oaklean: () => measure('oaklean', saved) }
  const metrics = {
    ms: { label: 'time', unit: 'ms', target: 15 },
    peakMB: { label: 'peak memory', unit: 'MB', target: 2 },
  }
  return compare({ input: path.basename(file), operation: 'account', contenders, metrics, rounds })
}

/**
 * @param {string} file
 * @param {CpuProfile} profile
 * @param {number} rounds
 */
async function compareScales(file, profile, rounds) {
  const metrics = { ms: { label: 'time per copy', unit: 'ms' } }
  const rows = []
  for (const scale of SCALES) {
    const saved = save(enlarge(profile, scale))
    const native = () => {
      const { ms, digest } = measure('native', saved)
      return { digest, ms: Number(ms) / scale }
    }
    const input = `${path.basename(file)} × ${scale}`
    rows.push(...(await compare({ input, operation: 'account at scale', contenders: { native }, metrics, rounds })))
  }
  return rows
}

/** @type {import('../lib/measure.js').Suite} */
async function run(options) {
  const { files, rounds, only } = options
  const cpuFiles = files.length > 0 ? files.filter(file => file.includes('.cpuprofile')) : [recordTypeCheck(scratch())]
  const heapFiles = files.filter(file => file.includes('.heapprofile'))
  const rows = []
  for (const file of cpuFiles) {
    const profile = parseProfile(fs.readFileSync(file))
    if (only.test('account')) rows.push(...(await compareAccount(file, profile, rounds)))
    rows.push(...(await compareObject(file, options)))
    if (only.test('account at scale')) rows.push(...(await compareScales(file, profile, rounds)))
  }
  for (const file of heapFiles) rows.push(...(await compareObject(file, options)))
  return rows
}

module.exports = { run }
