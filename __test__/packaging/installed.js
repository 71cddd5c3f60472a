// Apps that hold the package in the layouts that installs leave behind.
'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { roundTripScripts } = require('../helpers/round-trip.js')
const { installApp, scratch } = require('../helpers/scratch.js')

const template = installApp({}, roundTripScripts())
const MAIN = 'node_modules/pprof-format-native'
const binaryName = fs.readdirSync(path.join(template, MAIN)).find(name => name.endsWith('.node'))
const binary = fs.readFileSync(path.join(template, MAIN, binaryName))
const target = binaryName.split('.')[1]

const LOCAL = `${MAIN}/${binaryName}`
const PACKAGED = `${MAIN}-${target}/${binaryName}`

/**
 * An app with these bytes beside the package, and in a platform package. `packaged: null` leaves that package empty.
 */
function appWith({ local, packaged }, files = {}) {
  const manifest = JSON.stringify({ name: `pprof-format-native-${target}`, version: '1.0.0', main: binaryName })
  const app = scratch({
    ...files,
    ...(local && { [LOCAL]: local }),
    ...(packaged && { [PACKAGED]: packaged }),
    ...(packaged !== undefined && { [`${MAIN}-${target}/package.json`]: manifest }),
  })
  fs.cpSync(template, app, { recursive: true, filter: file => !file.endsWith('.node') })
  return app
}

function spawnNode(cwd, args, backend = '') {
  const env = { ...process.env, PPROF_FORMAT_NATIVE_BACKEND: backend }
  return spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', timeout: 120_000 })
}

/** The JSON that a script prints. It must succeed, and print nothing else. */
function resultOf(cwd, args = ['round-trip.js'], backend = '') {
  const { status, signal, stdout, stderr } = spawnNode(cwd, args, backend)
  assert.deepEqual({ status, signal, stderr }, { status: 0, signal: null, stderr: '' })
  return JSON.parse(stdout)
}

module.exports = { LOCAL, MAIN, PACKAGED, appWith, binary, resultOf, spawnNode, target }
