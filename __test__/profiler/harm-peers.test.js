// The profiler beside dd-trace, and on other versions of Node.js. These tests install what they need.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { before, describe, test } = require('node:test')
const { installService, runProfiled, sampledFunctions } = require('../helpers/dd-trace.js')
const { NODE, PEERS, nodeAtLeast, nodeOf } = require('../helpers/peers.js')
const { root, scratch } = require('../helpers/scratch.js')
const { SCENARIOS, assertSampled, enginesHere, readReport, runnerFor } = require('./capture/run.js')

describe('beside dd-trace', { concurrency: 2 }, () => {
  let app
  before(() => {
    app = installService({ dependencies: { 'dd-trace': PEERS.ddTrace5 } }, SCENARIOS)
  })

  const isAfterOurs = ({ profiles: { wall, space } }) =>
    wall && space && sampledFunctions(wall).has('afterOurs') && sampledFunctions(space).has('keepAfterOurs')

  for (const engine of enginesHere()) {
    for (const order of ['first', 'second']) {
      test(`dd-trace starts ${order}, and goes on once the ${engine} engine has stopped`, async () => {
        const report = path.join(scratch(), 'report.jsonl')
        // The mock agent's environment has no OTEL_* already.
        const unset = Object.keys(process.env).filter(name => name.startsWith('PYROSCOPE_'))
        const env = {
          ...Object.fromEntries(unset.map(name => [name, undefined])),
          PPROF_FORMAT_NATIVE_CAPTURE: engine === 'inspector' ? engine : undefined,
          SCENARIO_REPORT: report,
        }
        let wentOn = false
        const until = upload => (wentOn ||= isAfterOurs(upload))
        const { stderr } = await runProfiled(app, { args: ['dd-trace.js', order], env, until, timeout: 30_000 })
        assert.ok(wentOn)
        assert.equal(stderr.replace(/.*(PPROF_PROFILER_NO_HEAP|--trace-warnings).*\n/g, ''), '')
        const { engines, wall } = readReport(report)
        assert.deepEqual(engines, [engine])
        assertSampled(wall, 'work')
      })
    }
  }
})

test('Node.js 16 gets the portable engine', async () => {
  const run = runnerFor({ engine: 'inspector', command: [nodeOf(NODE[16])] })
  const { wall, engines } = await run('ending', { argument: 'natural', env: { PPROF_FORMAT_NATIVE_CAPTURE: '' } })
  assert.deepEqual(engines, ['inspector'])
  assertSampled(wall, 'work')
})

describe('under --permission', () => {
  const flags = ['--permission', '--allow-addons', `--allow-fs-read=${root}`, '--allow-fs-write=*']
  flags.push('--disable-warning=SecurityWarning')
  let command
  before(() => {
    command = [nodeAtLeast(22), ...flags]
  })

  test('the direct engine profiles', { skip: !enginesHere().includes('direct') }, async () => {
    const { wall } = await runnerFor({ engine: 'direct', command })('ending', { argument: 'natural' })
    assertSampled(wall, 'work')
  })

  test('the inspector is denied, so the preload warns and the program runs', async () => {
    const { spent, folder } = await runnerFor({ engine: 'inspector', command })('shares', {
      argument: 'unprofiled',
      flags: ['-r', path.join(root, 'js', 'profiler', 'start.js')],
      env: { PPROF_FORMAT_NATIVE_DIR: 'profiles' },
      stderr: /^\(node:\d+\) \[PPROF_PROFILER_FAILED\] .*did not start.*\n(\(Use .*\n)?$/,
    })
    assert.ok(spent.small > 0)
    assert.deepEqual(fs.readdirSync(folder), ['report.jsonl'])
  })
})
