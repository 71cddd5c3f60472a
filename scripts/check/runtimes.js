// @ts-check
// Runs the released linux-x64-gnu binary on each supported version of Node.js, on Bun and on Deno.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { NODE } = require('../../__test__/helpers/peers.js')
const { ON_FALLBACK, ON_NATIVE, roundTripScripts } = require('../../__test__/helpers/round-trip.js')
const { chooseTargets } = require('../release/targets.js')
const { main, run } = require('../release/tools.js')
const { check } = require('./checklist.js')
const { copyWith, runCompat } = require('./compat.js')
const { bun, deno, node } = require('./hosts.js')

const [target] = chooseTargets(['linux-x64-gnu'])
/** With these, neither Deno nor Bun looks for an update or sends a crash report. */
const OFFLINE = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' }

/** @typedef {{ name: string, commands(): { script: string[], test: string[] } }} Runtime */

/**
 * How each runtime runs a script, and a test file. Asking for the commands installs the runtime.
 * @type {Runtime[]}
 */
const RUNTIMES = [
  ...Object.entries(NODE).map(([major, version]) => ({
    name: `Node.js ${version}`,
    commands: () => ({ script: [node(major)], test: [node(major)] }),
  })),
  { name: 'Bun', commands: () => ({ script: [bun(), '--no-install'], test: [bun(), 'test', '--timeout=120000'] }) },
  { name: 'Deno', commands: () => ({ script: [deno(), 'run', '-A'], test: [deno(), 'test', '-A', '--no-check'] }) },
]

main(async () => {
  const cwd = copyWith(target)
  for (const [name, text] of Object.entries(roundTripScripts('./index.js'))) {
    fs.writeFileSync(path.join(cwd, name), name.endsWith('.mjs') ? text.replace('index.js', 'index.mjs') : text)
  }
  /**
   * @param {string[]} command
   * @param {string} script
   * @param {string} backend
   */
  function roundTrip([program, ...args], script, backend) {
    const env = { ...process.env, ...OFFLINE, PPROF_FORMAT_NATIVE_BACKEND: backend }
    return JSON.parse(run(program, [...args, script], { cwd, env, stdio: 'pipe' }))
  }

  for (const { name, commands } of RUNTIMES) {
    await check(`${name}, CommonJS and ESM on both back ends`, () => {
      for (const script of ['round-trip.js', 'round-trip.mjs']) {
        assert.deepEqual(roundTrip(commands().script, script, 'native'), ON_NATIVE)
        assert.deepEqual(roundTrip(commands().script, script, 'js'), ON_FALLBACK)
      }
    })
    await check(`${name}, compatibility tests`, () => runCompat(target, { command: commands().test, env: OFFLINE }))
  }
  await check('Deno, allowed only to read', () => {
    const { loadError, ...result } = roundTrip([deno(), 'run', '--no-prompt', '--allow-read'], 'round-trip.mjs', '')
    assert.deepEqual(result, ON_FALLBACK)
    assert.match(loadError, /--allow-/)
  })
})
