// Runs the compatibility tests on a released binary, loaded from its platform package.
'use strict'

const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { root, scratch } = require('../../__test__/helpers/scratch.js')

const COMPAT = '__test__/compat'

/** A copy of the package and its tests in which the only binary is the target's. */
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
 */
async function runOn({ command: [program, ...args], env }, cwd, script) {
  const log = path.join(cwd, 'output.log')
  const output = fs.openSync(log, 'w')
  const child = spawn(program, [...args, script], {
    cwd,
    env: { ...process.env, ...env, NO_COLOR: '1', PPROF_FORMAT_NATIVE_BACKEND: 'native' },
    stdio: ['ignore', output, output],
    timeout: 900_000,
  })
  const [status, signal] = await once(child, 'exit').finally(() => fs.closeSync(output))
  const printed = fs.readFileSync(log, 'utf8')
  assert.equal(
    signal ?? status,
    0,
    `${script} ended with ${signal ?? status}\n${printed.replace(/^\s*(ok |✔|\(pass\)).*\n/gm, '')}`,
  )
  return printed
}

/** Each file gets a process from here, since an emulated one cannot start another. Returns a summary. */
async function runCompat(target, host) {
  const folder = copyWith(target)
  let passed = 0
  for (const name of fs.readdirSync(path.join(folder, COMPAT)).filter(name => name.endsWith('.test.js'))) {
    const printed = await runOn(host, folder, `./${COMPAT}/${name}`)
    const [, ...counts] = /^[#ℹ] pass (\d+)|^ (\d+) pass$|^ok \| (\d+) passed/m.exec(printed) ?? []
    const count = Number(counts.find(Boolean))
    assert.ok(count > 0, `${name} ran no test\n${printed}`)
    passed += count
  }
  return `${passed} tests passed`
}

module.exports = { copyWith, runCompat }
