'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { describe, test } = require('node:test')
const { nodeAtLeast } = require('../helpers/peers.js')
const { installApp } = require('../helpers/scratch.js')

const HOOK = 'pprof-format-native/register'
const NOT_LOADED = { state: 'not loaded', reason: 'nothing has loaded @datadog/pprof' }

const app = installApp({ dependencies: { 'pprof-format': '2.4.0' } }, {
  'required.js': `
    const same = ['', '/otel'].map(entry => require('pprof-format' + entry) === require('pprof-format-native' + entry))
    console.log(JSON.stringify({ same, ...require('${HOOK}').report() }))`,
  'imported.mjs': `
    import { Profile } from 'pprof-format'
    import { ProfilesData } from 'pprof-format/otel'
    import * as main from 'pprof-format-native'
    import * as otel from 'pprof-format-native/otel'
    import { report } from '${HOOK}'
    console.log(JSON.stringify({ same: [Profile === main.Profile, ProfilesData === otel.ProfilesData], ...report() }))`,
  'in-worker.js': 'new (require("worker_threads").Worker)(require("path").resolve(process.argv[2]))',
  'others.js': `
    const code = name => { try { require(name) } catch (error) { return error.code } }
    const { version } = require('pprof-format/package.json')
    console.log(JSON.stringify([version, code('pprof-format-absent'), require('./lib/pprof-format'), require('${HOOK}').report()]))`,
  'preload.js': 'require("fs").writeSync(2, "preloaded;")',
  'lib/pprof-format/index.js': 'module.exports = "its own"',
})

function expected (script) {
  const redirected = ['pprof-format', 'pprof-format/otel'].map(specifier => ({ specifier, importer: path.join(app, script) }))
  return { same: [true, true], redirected, missed: [], serializer: NOT_LOADED }
}

// Node.js 20 runs `import` hooks on another thread; 22 runs them in place.
for (const node of new Set([process.execPath, nodeAtLeast(22)])) {
  function run (...args) {
    const { status, stdout, stderr } = spawnSync(node, args, { cwd: app, encoding: 'utf8', timeout: 60_000 })
    assert.equal(status, 0, stderr)
    return { result: JSON.parse(stdout), stderr }
  }

  describe(`Node.js ${run('-p', 'parseInt(process.versions.node)').result}`, () => {
    for (const script of ['required.js', 'imported.mjs']) {
      for (const flag of ['-r', '--import']) {
        test(`${flag} redirects both entries in ${script}`, () => {
          assert.deepEqual(run(flag, HOOK, script), { result: expected(script), stderr: '' })
        })
      }

      test(`a worker inherits the hook for ${script}`, () => {
        assert.deepEqual(run('-r', HOOK, 'in-worker.js', script), { result: expected(script), stderr: '' })
      })
    }

    test('does not make a later preload run twice', () => {
      assert.equal(run('-r', HOOK, '-r', './preload.js', 'imported.mjs').stderr, 'preloaded;')
    })

    test('does not make an earlier preload run twice when it comes too late', () => {
      assert.equal(run('--no-warnings', '-r', 'pprof-format', '-r', './preload.js', '-r', HOOK, 'others.js').stderr, 'preloaded;')
    })

    test('leaves other names alone', () => {
      assert.deepEqual(run('-r', HOOK, 'others.js').result, ['2.4.0', 'MODULE_NOT_FOUND', 'its own', { redirected: [], missed: [], serializer: NOT_LOADED }])
    })

    test('warns once, workers included, when pprof-format was loaded first', () => {
      const { result, stderr } = run('-r', 'pprof-format', '-r', HOOK, 'in-worker.js', 'required.js')
      assert.equal(stderr.match(/PPROF_REGISTERED_LATE/g).length, 1)
      assert.ok(result.missed.includes(path.join(app, 'node_modules/pprof-format/dist/commonjs/index.js')))
    })
  })
}
