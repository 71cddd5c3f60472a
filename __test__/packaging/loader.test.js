'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { ON_FALLBACK, ON_NATIVE } = require('../helpers/round-trip.js')
const { LOCAL, MAIN, PACKAGED, appWith, binary, resultOf, spawnNode, target } = require('./installed.js')

const onLinux = { skip: process.platform !== 'linux' }
const garbage = Buffer.alloc(4096, 'not a library')
const LOADED = [
  '-p',
  'require("pprof-format-native"); JSON.stringify(process.report.getReport().sharedObjects' +
    '.filter(file => file.endsWith(".node")).map(file => path.resolve(file)))',
]

function assertFallsBack(app, cause, args) {
  const { loadError, ...result } = resultOf(app, args)
  assert.deepEqual(result, ON_FALLBACK)
  assert.match(loadError, cause)
}

test('loads the local binary, from CommonJS and from ESM', () => {
  const app = appWith({ local: binary })
  assert.deepEqual(resultOf(app), ON_NATIVE)
  assert.deepEqual(resultOf(app, ['round-trip.mjs']), ON_NATIVE)
})

test('loads the platform package', () => {
  assert.deepEqual(resultOf(appWith({ packaged: binary })), ON_NATIVE)
})

test('prefers the local binary to the platform package', () => {
  const app = appWith({ local: binary, packaged: binary })
  assert.deepEqual(resultOf(app, LOADED), [path.join(app, LOCAL)])
})

test('goes on to the platform package when the local binary is broken', () => {
  const app = appWith({ local: garbage, packaged: binary })
  assert.deepEqual(resultOf(app, LOADED), [path.join(app, PACKAGED)])
})

test('goes on to the other libc when it guesses wrong', onLinux, () => {
  const other = target.endsWith('gnu') ? target.replace('gnu', 'musl') : target.replace('musl', 'gnu')
  const app = appWith({ local: garbage }, { [LOCAL.replace(target, other)]: binary })
  assert.deepEqual(resultOf(app), ON_NATIVE)
})

test('names the missing package when there is no binary', () => {
  assertFallsBack(appWith({}), new RegExp(`^the package pprof-format-native-${target} is not installed$`))
})

test('names a platform that has no binary', () => {
  const app = appWith({ local: binary }, { 'mips.js': 'Object.defineProperty(process, "arch", { value: "mips" })' })
  assertFallsBack(app, /^there is no prebuilt binary for \w+ on mips$/, ['-r', './mips.js', 'round-trip.js'])
})

test('names the binary that a platform package lacks', () => {
  assertFallsBack(appWith({ packaged: null }), /Cannot find module .*\.node/)
})

test('keeps what the system said about a corrupt binary', onLinux, () => {
  for (const place of ['local', 'packaged'])
    assertFallsBack(appWith({ [place]: garbage }), /invalid ELF header|Exec format error/)
})

test('survives a binary that is cut short', () => {
  for (const length of [0, 20, 64, 5000, binary.length >> 2]) {
    assertFallsBack(appWith({ local: binary.subarray(0, length) }), /\.node/)
  }
  assertFallsBack(appWith({ packaged: binary.subarray(0, 5000) }), /\.node/)
})

test('refuses a binary from another version', () => {
  const app = appWith({ local: binary })
  fs.appendFileSync(path.join(app, MAIN, 'js/generated/constants.js'), 'module.exports.LAYOUT_HASH += 1')
  assertFallsBack(app, /built for another version/)
})

test('falls back when Node.js forbids addons', () => {
  assertFallsBack(appWith({ local: binary }), /addons is disabled/, ['--no-addons', 'round-trip.js'])
})

test('PPROF_FORMAT_NATIVE_BACKEND=js leaves the binary unloaded', () => {
  const app = appWith({ local: binary })
  assert.deepEqual(resultOf(app, ['round-trip.js'], 'js'), ON_FALLBACK)
  assert.deepEqual(resultOf(app, LOADED, 'js'), [])
})

test('PPROF_FORMAT_NATIVE_BACKEND=native throws the cause and the cure', () => {
  const { status, stderr } = spawnNode(appWith({}), ['round-trip.js'], 'native')
  assert.equal(status, 1)
  assert.match(stderr, /is not installed\)\. Install pprof-format-native with its optional dependencies/)
  assert.match(stderr, /ERR_PPROF_NATIVE_REQUIRED/)
})

test('a feature that needs the binary says why it is missing', () => {
  const script = `const sampleTypes = [{ type: 'a', unit: 'b' }]
    try { new (require('pprof-format-native').ProfileBuilder)({ sampleTypes }) }
    catch ({ code, cause }) { console.log(JSON.stringify([code, cause.message])) }`
  assert.deepEqual(resultOf(appWith({}), ['-e', script]), [
    'ERR_PPROF_NATIVE_REQUIRED',
    `the package pprof-format-native-${target} is not installed`,
  ])
})
