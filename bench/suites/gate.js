// How often `compare` is right about real recordings, with five runs a side and a limit of 5%.
'use strict'

const { execFileSync } = require('node:child_process')
const path = require('node:path')
const { compare } = require('../../js/reader/index.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { progress } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const TRIALS = 40
const NAMES = ['hash', 'mix', 'fold', 'scan']

function record(file, planted) {
  const command = [process.execPath, require.resolve('../gate/workload.js'), planted]
  execFileSync(process.execPath, [CLI, 'record', '-o', file, '--', ...command], { stdio: 'pipe' })
  return file
}

async function run() {
  const folder = scratch()
  const counts = { alarms: 0, named: 0, diffAlarms: 0 }
  for (let trial = 0; trial < TRIALS; trial++) {
    progress(`gate: trial ${trial + 1} of ${TRIALS}`)
    const planted = NAMES[trial % NAMES.length]
    const sides = { same: [], base: [], slower: [] }
    // In turn, as the docs advise, so that a slow minute falls on every side.
    for (let run = 0; run < 5; run++) {
      for (const [side, files] of Object.entries(sides)) {
        files.push(record(path.join(folder, `${side}-${run}.pb.gz`), side === 'slower' ? planted : ''))
      }
    }
    const { same, base, slower } = sides
    counts.alarms += compare(base, same).regressed
    counts.diffAlarms += compare([base[0]], [same[0]], { exact: true }).regressed
    counts.named += compare(base, slower).rows.some(row => row.regressed && row.name === planted)
  }
  progress('')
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
