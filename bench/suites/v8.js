// From a `.cpuprofile`'s bytes to accounts: against Oaklean, and against itself at ten times the size.
// Also an inspector's object to pprof, against only writing it as JSON.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { compare, runScript } = require('../lib/measure.js')
const { enlarge, inventMetrics, recordTypeCheck } = require('../v8/inputs.js')

const worker = path.join(__dirname, '..', 'v8', 'worker.js')
const ROOT_DIR = '/'
const SCALES = [1, 3, 10]

/** Writes the measurements for a profile, and the profile too unless it has a file. Returns both paths. */
function save(profile, file) {
  const files = { 'metrics.json': JSON.stringify(inventMetrics(profile)) }
  if (!file) files['profile.gz'] = zlib.gzipSync(JSON.stringify(profile))
  const folder = scratch(files)
  return [file ?? path.join(folder, 'profile.gz'), path.join(folder, 'metrics.json')]
}

const measure = (contender, files) => runScript(worker, [contender, ...files, ROOT_DIR])

/** The synchronous call converts on the event loop too, so it has no target. */
async function compareObject(file, { rounds, only }) {
  const contender = name => () => runScript(require.resolve('../v8/object.js'), [name, file])
  const rows = []
  for (const [name, operation, target] of [
    ['async', 'object to pprof, async (main thread)', 1],
    ['sync', 'object to pprof'],
  ]) {
    if (!only.test(operation)) continue
    const contenders = { native: contender(name), 'JSON.stringify': contender('stringify') }
    const metrics = { first: { label: 'first call', unit: 'ms', target }, warm: { label: 'warm', unit: 'ms', target } }
    rows.push(...(await compare({ input: path.basename(file), operation, contenders, metrics, rounds })))
  }
  return rows
}

async function run({ files, rounds, only }) {
  const given = files.filter(file => file.includes('.cpuprofile'))
  const rows = []
  for (const file of files.length > 0 ? given : [recordTypeCheck(scratch())]) {
    const bytes = fs.readFileSync(file)
    const profile = JSON.parse(bytes[0] === 0x1f ? zlib.gunzipSync(bytes) : bytes)
    const input = path.basename(file)
    if (only.test('account')) {
      const saved = save(profile, file)
      const contenders = { native: () => measure('native', saved), oaklean: () => measure('oaklean', saved) }
      const metrics = {
        ms: { label: 'time', unit: 'ms', target: 15 },
        peakMB: { label: 'peak memory', unit: 'MB', target: 2 },
      }
      rows.push(...(await compare({ input, operation: 'account', contenders, metrics, rounds })))
    }
    rows.push(...(await compareObject(file, { rounds, only })))
    for (const scale of only.test('account at scale') ? SCALES : []) {
      const saved = save(enlarge(profile, scale))
      const native = () => {
        const { ms, digest } = measure('native', saved)
        return { digest, ms: ms / scale }
      }
      const metrics = { ms: { label: 'time per copy', unit: 'ms' } }
      rows.push(
        ...(await compare({
          input: `${input} × ${scale}`,
          operation: 'account at scale',
          contenders: { native },
          metrics,
          rounds,
        })),
      )
    }
  }
  for (const file of files.filter(file => file.includes('.heapprofile')))
    rows.push(...(await compareObject(file, { rounds, only })))
  return rows
}

module.exports = { run }
