// @ts-check
// Runs the profiler's capture cases on the released Linux binaries, with each Node.js major that can be had for them.
// Usage: node scripts/check/capture.js [--node major]... [--engine name]... [--match regex] [--valgrind] [targets]
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { parseArgs } = require('node:util')
const ACCURACY_CASES = require('../../__test__/profiler/capture/accuracy-cases.js')
const HARM_CASES = require('../../__test__/profiler/capture/harm-cases.js')
const { SCENARIOS, runnerFor } = require('../../__test__/profiler/capture/run.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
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
const VALGRIND_SLOWDOWN = 10

const valgrindLogs = scratch()

/** Fair scheduling lets V8's sampling thread run. */
const VALGRIND = ['valgrind', '--quiet', '--fair-sched=yes', '--num-callers=30', `--log-file=${valgrindLogs}/%p.log`]

/** Node.js has errors of its own under valgrind. Those count that pass through our binary or V8's profilers. */
const OUR_FRAME = /pprof.format.native|Profile|Sampl/

/** V8 reads unset memory with or without us: in its compiler, and wherever it searches a stack. */
const USUAL_IN_V8 = /uninitialised.*\n.* at .*(::compiler::|StackFrameIteratorForProfiler|heap::base::|Conservative)/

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

function checkValgrindLogs() {
  const logs = fs.readdirSync(valgrindLogs).map(name => fs.readFileSync(path.join(valgrindLogs, name), 'utf8'))
  const errors = logs.flatMap(log => log.split(/^==\d+== \n/m)).filter(error => error.trim())
  const ours = errors.filter(error => OUR_FRAME.test(error) && !USUAL_IN_V8.test(error))
  assert.ok(ours.length === 0, `\n${ours.join('\n')}`)
  return `${logs.length} processes, with ${errors.length} errors elsewhere in Node.js`
}

main(async () => {
  for (const target of chooseTargets(positionals).filter(({ os }) => os === 'linux')) await checkTarget(target)
  if (values.valgrind) await check('valgrind finds no error in profiling', checkValgrindLogs)
})
