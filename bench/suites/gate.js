// How often `compare` is right about real recordings, with five runs a side and a limit of 5%.
'use strict'

const { execFileSync } = require('node:child_process')
const path = require('node:path')
const { compare, diff } = require('../../js/reader/index.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { progress } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const TRIALS = 20
const NAMES = ['hash', 'mix', 'fold', 'scan']

function record (folder, side, planted = '') {
  const command = [process.execPath, require.resolve('../gate/workload.js'), planted]
  execFileSync(process.execPath, [CLI, 'record', '--runs', '5', '-o', path.join(folder, `${side}.pb.gz`), '--', ...command], { stdio: 'pipe' })
  return [1, 2, 3, 4, 5].map(run => path.join(folder, `${side}-${run}.pb.gz`))
}

/** What `diff --fail-above 5%` says of one run a side. */
function diffFails (base, next) {
  const change = diff(base, next, { markBase: true })
  return change.top().some(row => row.flat * 20n >= change.whole())
}

async function run () {
  const folder = scratch()
  const counts = { alarms: 0, named: 0, diffAlarms: 0 }
  for (let trial = 0; trial < TRIALS; trial++) {
    progress(`gate: trial ${trial + 1} of ${TRIALS}`)
    const planted = NAMES[trial % NAMES.length]
    const [same, base, slower] = [record(folder, 'same'), record(folder, 'base'), record(folder, 'slower', planted)]
    counts.alarms += compare(base, same).regressed
    counts.diffAlarms += diffFails(base[0], same[0])
    counts.named += compare(base, slower).rows.some(row => row.regressed && row.name === planted)
  }
  progress('')
  const row = (operation, count) => ({ input: `${TRIALS} trials`, operation, metric: 'count', unit: '', results: { native: { median: count, min: count, max: count } } })
  return [row('compare: false alarms', counts.alarms), row('compare: planted regressions named', counts.named), row('diff of single runs: false alarms', counts.diffAlarms)]
}

module.exports = { run }
