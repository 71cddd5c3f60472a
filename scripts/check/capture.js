// @ts-check
// Runs the profiler's capture cases on the released Linux binaries, with each Node.js major that can be had for them.
// Usage: node scripts/check/capture.js [--node major]... [--engine name]... [--match regex] [--valgrind] [targets]
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { parseArgs } = require('node:util')
const ACCURACY_CASES = require('../../__test__/profiler/capture/accuracy-cases.js')
const HARM_CASES = require('../../__test__/profiler/capture/harm-cases.js')
const { SCENARIOS, runnerFor } = require('../../__test__/profiler/capture/run.js')
const { chooseTargets } = require('../release/targets.js')
const { inParallel, main } = require('../release/tools.js')
const { check } = require('./checklist.js')
const { copyWith } = require('./compat.js')
const { NODE_FOR, OLDEST_NODE } = require('./hosts.js')

/** @import { Target } from '../release/targets.js' */

const MAJORS = ['18', '20', '22', '24', '26']
const CASES = Object.entries({ ...ACCURACY_CASES, ...HARM_CASES })

// The scenarios stretch their times by these, so that a slow host still takes enough samples.
const EMULATED_SLOWDOWN = 5
const VALGRIND_SLOWDOWN = 20

/** Fair scheduling lets V8's sampling thread run. An error goes to standard error, which fails the case. */
const VALGRIND = ['valgrind', '--quiet', '--fair-sched=yes', '--error-exitcode=99']

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    node: { type: 'string', multiple: true, default: MAJORS },
    engine: { type: 'string', multiple: true, default: ['direct', 'inspector'] },
    match: { type: 'string', default: '' },
    valgrind: { type: 'boolean' },
  },
})

/** @param {Target} target */
async function checkTarget(target) {
  const scenarios = path.join(copyWith(target), 'scenarios')
  fs.cpSync(SCENARIOS, scenarios, { recursive: true })
  const cases = CASES.filter(([name]) => new RegExp(values.match).test(name))
  const slowdown = values.valgrind ? VALGRIND_SLOWDOWN : target.cpu === process.arch ? 1 : EMULATED_SLOWDOWN

  for (const major of values.node) {
    if (Number(major) < OLDEST_NODE[target.name]) {
      console.log(`--    ${target.name}: no Node.js ${major} can be had`)
      continue
    }
    const command = [...(values.valgrind ? VALGRIND : []), ...NODE_FOR[target.name](Number(major)).command]
    for (const engine of values.engine) {
      const run = runnerFor({ engine, command, scenarios, slowdown })
      await inParallel(cases, ([name, body]) =>
        check(`${target.name}, Node.js ${major}, ${engine}: ${name}`, () => body(run, engine)),
      )
    }
  }
}

main(async () => {
  for (const target of chooseTargets(positionals).filter(({ os }) => os === 'linux')) await checkTarget(target)
})
