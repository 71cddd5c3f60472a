// @ts-check
// Publishes the staged tarballs to a registry on loopback, and installs them from it with each package manager.
'use strict'

const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const net = require('node:net')
const path = require('node:path')
const { isolated } = require('../../__test__/helpers/registry.js')
const { ON_FALLBACK, ON_NATIVE, roundTripScripts } = require('../../__test__/helpers/round-trip.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { version } = require('../../package.json')
const { main, root, run } = require('../release/tools.js')
const { check } = require('./checklist.js')
const { fromNpm, node } = require('./hosts.js')

/**
 * How one package manager is told of the override, and how it installs.
 * @typedef {object} Manager
 * @property {object} [manifest] Fields for the app's `package.json`.
 * @property {Record<string, string>} [files] Other files for the app.
 * @property {string[][]} installs Commands that must each give a working app.
 * @property {string[]} [start] The command that runs a script, if that is not plain Node.js.
 * @property {boolean} [fallsBack] Whether the app is expected to lack the binary.
 */

const overrides = { 'pprof-format': `npm:pprof-format-native@${version}` }

/** A port on loopback that nothing listens on. */
async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = /** @type {net.AddressInfo} */ (probe.address())
  await once(probe.close(), 'close')
  return port
}

/** Starts a registry with no link to any other. */
async function startRegistry() {
  const url = `http://127.0.0.1:${await freePort()}/`
  const config = {
    storage: './storage',
    web: { enable: false },
    packages: { '**': { access: '$all', publish: '$all' } },
    max_body_size: '50mb',
    log: { type: 'stdout', level: 'info' },
  }
  const cwd = scratch({ 'config.yaml': JSON.stringify(config) })
  const log = path.join(cwd, 'log')
  const args = [fromNpm('verdaccio', '6.10.4', 'bin/verdaccio'), '--config', 'config.yaml', '--listen', url]
  const child = spawn(node(22), args, { cwd, stdio: ['ignore', fs.openSync(log, 'w'), 'inherit'] })
  while (!fs.readFileSync(log, 'utf8').includes(url)) {
    assert.equal(child.exitCode ?? child.signalCode, null, 'the registry did not start')
    await new Promise(resolve => setTimeout(resolve, 100))
  }
  return { url, stop: () => child.kill() }
}

/**
 * Runs a command that knows only the registry at `url`.
 * @param {string} url
 * @param {string} cwd
 * @param {string[]} command
 */
function runIsolated(url, cwd, [program, ...args]) {
  return run(program, args, { cwd, env: isolated(url), stdio: 'pipe' })
}

/** @param {string} url */
function publish(url) {
  const dist = path.join(root, 'dist')
  /** @param {string} folder */
  const tarballs = folder =>
    fs
      .readdirSync(folder)
      .filter(name => name.endsWith('.tgz'))
      .map(name => path.join(folder, name))
  // Stands in for a profiler: it reaches us only through the override.
  const profiler = scratch({
    'package.json': JSON.stringify({ name: 'profiler', version: '1.0.0', dependencies: { 'pprof-format': '^2.2.1' } }),
    'index.js': 'module.exports = require("pprof-format")',
  })
  for (const source of [...tarballs(path.join(dist, 'platforms')), ...tarballs(dist), profiler]) {
    runIsolated(url, scratch(), ['npm', 'publish', source, '--registry', url])
  }
}

/** @returns {Record<string, Manager>} */
function managers() {
  /** @param {string[]} program */
  const pnpm = program => ({
    files: { 'pnpm-workspace.yaml': JSON.stringify({ overrides, minimumReleaseAge: 0, updateNotifier: false }) },
    installs: [
      [...program, 'install'],
      [...program, 'install', '--frozen-lockfile'],
    ],
  })
  const yarn1 = [node(22), fromNpm('yarn', '1.22.22', 'bin/yarn.js')]
  const yarn4 = [node(22), fromNpm('@yarnpkg/cli-dist', '4.18.1', 'bin/yarn.js')]
  return {
    npm: {
      manifest: { overrides },
      installs: [
        ['npm', 'install', '--strict-allow-scripts'],
        ['npm', 'ci'],
      ],
    },
    'npm --omit=optional': {
      manifest: { overrides },
      installs: [['npm', 'install', '--omit=optional']],
      fallsBack: true,
    },
    'pnpm 10': pnpm([node(22), fromNpm('pnpm', '10.34.10', 'bin/pnpm.cjs')]),
    'pnpm 12': pnpm([fromNpm('@pnpm/exe.linux-x64', '12.30.1', 'pnpm')]),
    'Yarn 1': {
      manifest: { resolutions: overrides },
      installs: [
        [...yarn1, 'install'],
        [...yarn1, 'install', '--frozen-lockfile'],
      ],
    },
    "Yarn 4 with Plug'n'Play": {
      manifest: { resolutions: overrides },
      installs: [
        [...yarn4, 'install'],
        [...yarn4, 'install', '--immutable'],
      ],
      start: [...yarn4, 'node'],
    },
  }
}

/**
 * @param {string} url
 * @param {Manager} manager
 */
function install(url, { manifest, files, installs, start = [process.execPath], fallsBack }) {
  const app = scratch({
    ...roundTripScripts('profiler'),
    ...files,
    'package.json': JSON.stringify({ name: 'app', private: true, dependencies: { profiler: '1.0.0' }, ...manifest }),
  })
  for (const command of installs) {
    fs.rmSync(path.join(app, 'node_modules'), { recursive: true, force: true })
    runIsolated(url, app, command)
    const expected = fallsBack
      ? { ...ON_FALLBACK, loadError: 'the package pprof-format-native-linux-x64-gnu is not installed' }
      : ON_NATIVE
    assert.deepEqual(JSON.parse(runIsolated(url, app, [...start, 'round-trip.js'])), expected)
  }
}

main(async () => {
  const { url, stop } = await startRegistry()
  try {
    publish(url)
    for (const [name, manager] of Object.entries(managers())) await check(name, () => install(url, manager))
  } finally {
    stop()
  }
})
