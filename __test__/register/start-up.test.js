// The hook must never stop a service from starting, on any Node.js and beside any loader.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { before, describe, test } = require('node:test')
const { runProfiled } = require('../helpers/dd-trace.js')
const { NODE, PEERS, nodeOf } = require('../helpers/peers.js')
const { installApp } = require('../helpers/scratch.js')

const HOOK = 'pprof-format-native/register'
const RELEASES = ['18.20.8', NODE[20], '22.15.1', NODE[22], NODE[24], '26.15.0']

const app = installApp(
  { dependencies: { 'pprof-format': '2.4.0', 'dd-trace': PEERS.ddTrace5, tsx: PEERS.tsx } },
  {
    'service.mjs': `
    import * as imported from 'pprof-format'
    import required from './required.cjs'
    import hook from '${HOOK}'
    console.log(JSON.stringify({ backends: [imported.backend, required.backend], missed: hook.report().missed }))`,
    'required.cjs': 'module.exports = { backend: require("pprof-format").backend }',
    'plain-loader.mjs': 'export const resolve = (specifier, context, next) => next(specifier, context)',
    'registers.mjs': 'import { register } from "module"; register("./plain-loader.mjs", import.meta.url)',
    'source-loader.mjs': `
    import { readFileSync } from 'fs'
    export async function load (url, context, next) {
      const loaded = await next(url, context)
      const isCommonJs = loaded.format === 'commonjs' && url.endsWith('js')
      return isCommonJs ? { ...loaded, source: readFileSync(new URL(url)) } : loaded
    }`,
    'started.cjs': 'console.log(JSON.stringify("started"))',
    'imports.mjs': 'export * from "pprof-format"',
    'requires-esm.cjs': `
    const { backend } = require('./imports.mjs')
    console.log(JSON.stringify({ backend, missed: require('${HOOK}').report().missed }))`,
    'breaks-hooks.cjs': `
    const Module = require('module')
    Module.register = Module.registerHooks = () => { throw new Error('no hooks today') }`,
  },
)

const COMPANIONS = {
  alone: [],
  'beside tsx': ['--import', 'tsx'],
  'beside --loader': ['--loader', './plain-loader.mjs'],
  'beside module.register': ['--import', './registers.mjs'],
  "beside dd-trace's loader": ['--import', 'dd-trace/initialize.mjs'],
}

for (const release of RELEASES) {
  describe(`Node.js ${release}`, { concurrency: 2 }, () => {
    let node
    before(() => {
      node = nodeOf(release)
    })

    async function run(...args) {
      const { stdout, stderr } = await runProfiled(app, {
        node,
        args,
        env: { DD_PROFILING_ENABLED: 'false' },
        until: () => false,
      })
      return { result: JSON.parse(stdout), warnings: stderr.match(/PPROF_\w+/g) ?? [] }
    }

    for (const flag of ['-r', '--import']) {
      for (const [name, flags] of Object.entries(COMPANIONS)) {
        test(`${flag}, ${name}`, async () => {
          const expected = { result: { backends: ['native', 'native'], missed: [] }, warnings: [] }
          assert.deepEqual(await run(flag, HOOK, ...flags, 'service.mjs'), expected)
        })
      }

      test(`${flag}, under a loader that supplies CommonJS source`, async () => {
        const { result, warnings } = await run('--loader', './source-loader.mjs', flag, HOOK, 'started.cjs')
        assert.equal(result, 'started')
        assert.ok(warnings.length <= 1)
      })
    }

    test('a failure of the set-up is one warning', async () => {
      assert.deepEqual(await run('-r', './breaks-hooks.cjs', '-r', HOOK, 'started.cjs'), {
        result: 'started',
        warnings: ['PPROF_HOOK_FAILED'],
      })
    })

    test(
      'a required ES module is redirected, or else reported',
      { skip: release.startsWith('18.') && 'it cannot be required' },
      async () => {
        const { result } = await run('--experimental-require-module', '-r', HOOK, 'requires-esm.cjs')
        const copy = fs.realpathSync(path.join(app, 'node_modules/pprof-format/dist/esm/index.js'))
        assert.ok(
          result.backend === 'native' ? result.missed.length === 0 : result.missed.includes(copy),
          JSON.stringify(result),
        )
      },
    )
  })
}
