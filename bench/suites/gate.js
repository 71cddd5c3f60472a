// @ts-check
// How often `compare` is right about real recordings, with five runs a side and a limit of 5%.
'use strict'

const { execFileSync } = require('node:child_process')
const path = require('node:path')
const { compare } = require('../../js/reader/index.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { progress } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const TRIALS = 40
const RUNS_PER_SIDE = 5
/** The workload's functions. */
const NAMES = ['hash', 'mix', 'fold', 'scan']

/**
 * Records one run of the workload.
 * @param {string} file
 * @param {string} planted The function to slow down, or empty.
 */
function record(file, planted) {
  const command = [process.execPath, require.resolve('../gate/workload.js'), planted]
  execFileSync(process.execPath, [CLI, 'record', '-o', file, '--', ...command], { stdio: 'pipe' })
  return file
}

/** @type {import('../lib/measure.js').Suite} */
async function run() {
  const folder = scratch()
  const counts = { alarms: 0, named: 0, diffAlarms: 0 }
  for (let trial = 0; trial < TRIALS; trial++) {
    progress(`gate: trial ${trial + 1} of ${TRIALS}`)
    const planted = NAMES[trial % NAMES.length]
    /** @type {Record<string, string[]>} */
    const sides = { same: [], base: [], slower: [] }
    // The sides take turns, as the docs advise, so that a slow minute falls on all of them.
    for (let run = 0; run < RUNS_PER_SIDE; run++) {
      for (const [side, files] of Object.entries(sides)) {
        files.push(record(path.join(folder, `${side}-${run}.pb.gz`), side === 'slower' ? planted : ''))
      }
    }
    const { same, base, slower } = sides
    if (compare(base, same).regressed) counts.alarms++
    if (compare([base[0]], [same[0]], { exact: true }).regressed) counts.diffAlarms++
    if (compare(base, slower).rows.some(row => row.regressed && row.name === planted)) counts.named++
  }
  progress('')
  /** @type {(operation: string, count: number) => import('../lib/measure.js').Row} */
  const row = (operation, count) => ({
    input: `${TRIALS} trials`,
    operation,
    metric: 'count',
    unit: '',
    results: { native: { median: count, min: count, max: count } },
  })
  return [
    row('compare: false alarms', counts.alarms),
    row('compare: planted regressions named', counts.named),
    row('diff of single runs: false alarms', counts.diffAlarms),
  ]
}

module.exports = { run }
