// jest gives each test file its own realm and its own module registry.
'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const { test } = require('node:test')
const { PEERS } = require('../helpers/peers.js')
const { ON_NATIVE, ROUND_TRIP } = require('../helpers/round-trip.js')
const { installApp } = require('../helpers/scratch.js')

const SUITE = `const pprof = require('pprof-format-native')${ROUND_TRIP}
const backend = process.env.PPROF_FORMAT_NATIVE_BACKEND

test('round trip', () => expect(roundTrip()).resolves.toEqual({ backend, hex: '${ON_NATIVE.hex}' }))

test('results and errors are of this realm', async () => {
  const pending = new pprof.Profile().encodeAsync()
  expect(pending).toBeInstanceOf(Promise)
  expect(await pending).toStrictEqual(new Uint8Array([0x32, 0]))
  expect(pprof.Sample.decode(Buffer.from('1001', 'hex')).value).toStrictEqual([1])
  expect(() => pprof.Profile.decode(Buffer.from('3205', 'hex'))).toThrow(Error)
  await expect(pprof.Profile.decodeAsync(Buffer.from('3205', 'hex'))).rejects.toBeInstanceOf(Error)
})

test('loads again after a reset', () => {
  jest.resetModules()
  expect(require('pprof-format-native').backend).toBe(backend)
})`

const app = installApp({ dependencies: { jest: PEERS.jest } }, { 'first.test.js': SUITE, 'second.test.js': SUITE })

for (const backend of ['native', 'js']) {
  test(`runs under jest on the ${backend} back end`, () => {
    const args = ['node_modules/jest/bin/jest.js', '--detectOpenHandles', '--json', '--cacheDirectory', 'cache']
    const env = { ...process.env, PPROF_FORMAT_NATIVE_BACKEND: backend }
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: app, env, encoding: 'utf8' })
    assert.equal(status, 0, stderr)
    const { numPassedTests, openHandles } = JSON.parse(stdout)
    assert.deepEqual([numPassedTests, openHandles], [6, []])
  })
}
