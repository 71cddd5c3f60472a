// Each case runs alone, and under `record` on each engine, on each of several versions of Node.js.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { describe, test } = require('node:test')
const { main } = require('../cli/run.js')
const { scratch } = require('../helpers/scratch.js')
const { needsNode, nodeOf } = require('../helpers/tools.js')
const { CASES } = require('./behaviour-cases.js')
const { ENGINES, environmentFor, launch, totalIn } = require('./programs.js')

const MAJORS = (process.env.RECORD_TEST_NODES ?? '20 22 24').split(' ').map(Number)
const OUR_LINES = /^pprof-format-native: .*\n/gm
const DURATIONS = /duration_ms:? [\d.]+/g

/** What the user sees of one run, and the lines that we have added to that. */
async function observe(command, folder, engine, { env, input = '', signal, toGroup }) {
  const { child, printed, result } = launch(command, { cwd: folder, env: environmentFor(engine, env) })
  child.stdin.end(input)
  if (signal) await printed('ready').then(() => process.kill(toGroup ? -child.pid : child.pid, signal))
  const { stdout, stderr, code, signal: endedBy } = await result
  fs.rmSync(path.join(folder, 'running'), { force: true })
  const seen = { stdout: stdout.replace(DURATIONS, ''), stderr: stderr.replace(OUR_LINES, ''), ends: endedBy ?? code }
  return { seen, ours: stderr.match(OUR_LINES)?.join('') ?? '' }
}

async function check(major, given) {
  const {
    source = '',
    files,
    flags,
    script = ['main.js'],
    args = [],
    prints = /^/,
    ends = 0,
    recorded = [],
    says = /wrote/,
  } = given
  const folder = scratch({ 'main.js': source, ...files })
  const command = [nodeOf(major), ...(flags?.(major, folder) ?? []), ...script, ...args]
  const { seen: alone } = await observe(command, folder, '', given)
  assert.match(alone.stdout, prints)
  assert.equal(alone.ends, ends, alone.stderr)
  for (const engine of ENGINES) {
    const file = path.join(scratch(), 'out.pb.gz')
    const { seen, ours } = await observe(
      [process.execPath, main, 'record', '-o', file, '--', ...command],
      folder,
      engine,
      given,
    )
    assert.deepEqual({ engine, ...seen }, { engine, ...alone })
    assert.match(ours, says)
    for (const name of recorded) assert.ok(totalIn(file, name) > 0, `${engine} did not record ${name}: ${ours}`)
  }
}

describe('a command behaves as it does alone', { concurrency: 4 }, () => {
  for (const major of MAJORS) {
    for (const [name, given] of Object.entries(CASES)) {
      test(`Node.js ${major}: ${name}`, needsNode(major), () => check(major, given))
    }
  }
})
