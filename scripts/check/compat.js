// @ts-check
// Runs the compatibility tests on a released binary, loaded from its platform package.
'use strict'

const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { root, scratch } = require('../../__test__/helpers/scratch.js')

/** @import { Target } from '../release/targets.js' */
/** @import { Host } from './hosts.js' */

const COMPAT = '__test__/compat'
const TIMEOUT_MS = 900_000
/** The line of a test that passed, from any of the runners. */
const PASSING_LINE = /^\s*(ok |✔|\(pass\)).*\n/gm
/** How many tests passed, as Node.js, Bun or Deno says it. */
const PASS_COUNT = /^[#ℹ] pass (\d+)|^ (\d+) pass$|^ok \| (\d+) passed/m

/**
 * A copy of the package and its tests in which the only binary is the target's.
 * @param {Target} target
 * @returns {string} Its folder.
 */
function copyWith(target) {
  const folder = scratch()
  const references = fs.readdirSync(path.join(root, 'node_modules')).filter(name => /^pprof-format-\d/.test(name))
  const names = [
    'package.json',
    'index.js',
    'index.mjs',
    'js',
    COMPAT,
    '__test__/helpers',
    ...references.map(name => `node_modules/${name}`),
  ]
  for (const name of names) fs.cpSync(path.join(root, name), path.join(folder, name), { recursive: true })
  fs.cpSync(target.folder, path.join(folder, 'node_modules', `pprof-format-native-${target.name}`), { recursive: true })
  return folder
}

/**
 * Runs a script on the binary and returns what it printed. That goes through a file: Node.js cannot use a pipe under
 * Wine.
 * @param {Host} host
 * @param {string} cwd
 * @param {string} script
 */
async function runOn({ command: [program, ...args], env }, cwd, script) {
  const log = path.join(cwd, 'output.log')
  const output = fs.openSync(log, 'w')
  const child = spawn(program, [...args, script], {
    cwd,
    env: { ...process.env, ...env, NO_COLOR: '1', PPROF_FORMAT_NATIVE_BACKEND: 'native' },
    stdio: ['ignore', output, output],
    timeout: TIMEOUT_MS,
  })
  const [status, signal] = await once(child, 'exit').finally(() => fs.closeSync(output))
  const printed = fs.readFileSync(log, 'utf8')
  assert.equal(signal ?? status, 0, `${script} ended with ${signal ?? status}\n${printed.replace(PASSING_LINE, '')}`)
  return printed
}

/**
 * Runs each test file in a process of its own, started from here, since an emulated process cannot start another.
 * @param {Target} target
 * @param {Host} host
 * @returns {Promise<string>} A summary.
 */
async function runCompat(target, host) {
  const folder = copyWith(target)
  let passed = 0
  for (const name of fs.readdirSync(path.join(folder, COMPAT)).filter(name => name.endsWith('.test.js'))) {
    const printed = await runOn(host, folder, `./${COMPAT}/${name}`)
    const [, ...counts] = PASS_COUNT.exec(printed) ?? []
    const count = Number(counts.find(Boolean))
    assert.ok(count > 0, `${name} ran no test\n${printed}`)
    passed += count
  }
  return `${passed} tests passed`
}

module.exports = { copyWith, runCompat }
