// The hook gives this package to whoever requires or imports pprof-format, and leaves everything else alone.
'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { describe, test } = require('node:test')
const { mayImport } = require('../../js/register/first-import.js')
const { nodeAtLeast } = require('../helpers/peers.js')
const { installApp } = require('../helpers/scratch.js')

const HOOK = 'pprof-format-native/register'
const NOT_LOADED = { state: 'not loaded', reason: 'nothing has loaded @datadog/pprof' }

const app = installApp(
  { dependencies: { 'pprof-format': '2.4.0' } },
  {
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
    'imports-later.js': 'setTimeout(() => require("./importer.js"))',
    'importer.js': '/* Any comment. */ import("./imported.mjs")',
    'untyped.js': 'import "./imported.mjs"',
    'typed/package.json': '{ "type": "module" }',
    'typed/main.js': 'import "../imported.mjs"',
    'only-requires.js': `
    /** @type {import('fs')} */
    console.log(JSON.stringify(Object.keys(require.cache).some(file => file.endsWith('esm.js'))))`,
    'in-worker.js': 'new (require("worker_threads").Worker)(require("path").resolve(process.argv[2]))',
    'others.js': `
    const code = name => { try { require(name) } catch (error) { return error.code } }
    const { version } = require('pprof-format/package.json')
    const results = [version, code('pprof-format-absent'), require('./lib/pprof-format')]
    console.log(JSON.stringify([...results, require('${HOOK}').report()]))`,
    'preload.js': 'require("fs").writeSync(2, "preloaded;")',
    'lib/pprof-format/index.js': 'module.exports = "its own"',
  },
)

function expected(script) {
  const redirected = ['pprof-format', 'pprof-format/otel'].map(specifier => ({
    specifier,
    importer: path.join(app, script),
  }))
  return { same: [true, true], redirected, missed: [], serializer: NOT_LOADED }
}

// Node.js 20 runs `import` hooks on another thread; 22 runs them in place.
for (const node of new Set([process.execPath, nodeAtLeast(22)])) {
  function run(...args) {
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

    for (const script of ['imports-later.js', 'typed/main.js', 'typed/main', 'untyped.js']) {
      test(`redirects an import that ${script} leads to`, () => {
        assert.deepEqual(run('--no-warnings', '-r', HOOK, script), { result: expected('imported.mjs'), stderr: '' })
      })
    }

    test('spares a service that imports nothing the hooks for import', () => {
      assert.equal(run('-r', HOOK, 'only-requires.js').result, false)
      assert.equal(run('--import', HOOK, 'only-requires.js').result, true)
    })

    test('does not make a later preload run twice', () => {
      assert.equal(run('-r', HOOK, '-r', './preload.js', 'imported.mjs').stderr, 'preloaded;')
    })

    test('does not make an earlier preload run twice when it comes too late', () => {
      assert.equal(
        run('--no-warnings', '-r', 'pprof-format', '-r', './preload.js', '-r', HOOK, 'others.js').stderr,
        'preloaded;',
      )
    })

    test('leaves other names alone', () => {
      assert.deepEqual(run('-r', HOOK, 'others.js').result, [
        '2.4.0',
        'MODULE_NOT_FOUND',
        'its own',
        { redirected: [], missed: [], serializer: NOT_LOADED },
      ])
    })

    test('warns once, workers included, when pprof-format was loaded first', () => {
      const { result, stderr } = run('-r', 'pprof-format', '-r', HOOK, 'in-worker.js', 'required.js')
      assert.equal(stderr.match(/PPROF_REGISTERED_LATE/g).length, 1)
      assert.ok(result.missed.includes(path.join(app, 'node_modules/pprof-format/dist/commonjs/index.js')))
    })
  })
}

test('sees every form of import, and none in a comment', () => {
  const imports = [
    'import("a")',
    'await import (name)',
    'import/* why */("a")',
    'import\n("a")',
    'import "a"',
    'import a from "a"',
    'import a, { b } from "a"',
    'import*as a from"a"',
    'import{a}from"a"',
    'export * from "a"',
    'export { a } from "a"',
    '/** @type {import("a")} */ import("b")',
    ' */ import("a")',
    'new Function("return import(x)")',
  ]
  const others = [
    'exports.a = important(1)',
    '/** @type {import("a").B} */',
    '/**\n * @param {import("a")} a\n */',
    '// import("a")',
    'a = /** @type {import("a")} */ (b)',
  ]
  assert.deepEqual(
    [imports.filter(source => !mayImport(source, true)), others.filter(source => mayImport(source, true))],
    [[], []],
  )
})
