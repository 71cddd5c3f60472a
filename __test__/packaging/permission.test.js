// Under Node's permission model the binary loads, and reads only what `fs` may.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const path = require('node:path')
const { test } = require('node:test')
const { nodeAtLeast } = require('../helpers/peers.js')
const { ON_NATIVE } = require('../helpers/round-trip.js')
const { scratch } = require('../helpers/scratch.js')
const { appWith, binary } = require('./installed.js')

const node = nodeAtLeast(22)
const frame = (functionName, url) => ({ functionName, url, scriptId: '1', lineNumber: 0, columnNumber: 0 })
const outside = scratch({
  'a.folded': 'main 1\n',
  'energy.json': '[{"durationNs":9000,"cpuEnergy":1}]',
  'dist/app.js': '//# sourceMappingURL=../maps/app.js.map',
  'maps/app.js.map': JSON.stringify({ version: 3, sources: ['../src/app.ts'], names: [], mappings: 'AAEA' }),
  'src/app.ts': '',
  'node_modules/dep/package.json': '{"name":"dep","version":"7.0.0"}',
})
const profile = {
  nodes: [
    { id: 1, callFrame: frame('main', `${outside}/dist/app.js`), children: [2] },
    { id: 2, callFrame: frame('dep', `${outside}/node_modules/dep/a.js`) },
  ],
  startTime: 0,
  endTime: 9,
  samples: [1, 2],
  timeDeltas: [1, 1],
}
const app = appWith({ packaged: binary }, { 'app.cpuprofile': JSON.stringify(profile) })

function run(allowed, ...args) {
  const flags = [
    '--permission',
    '--allow-addons',
    '--no-warnings',
    ...[app, ...allowed].map(folder => `--allow-fs-read=${folder}`),
  ]
  return JSON.parse(
    execFileSync(node, [...flags, ...args], { cwd: app, encoding: 'utf8', env: { PATH: process.env.PATH } }),
  )
}

const evaluate = (allowed, body) =>
  run(
    allowed,
    '-e',
    `(${body})(require('pprof-format-native/reader'), require('pprof-format-native/v8'), ${JSON.stringify(outside)})
  .then(result => console.log(JSON.stringify(result)))`,
  )

test('the binary loads with leave to read only the app', () => {
  assert.deepEqual(run([], 'round-trip.js'), ON_NATIVE)
})

test('no function reads a file that is denied', () => {
  const attempts = async (reader, v8, outside) => {
    const file = `${outside}/a.folded`
    const calls = [
      ...['open', 'openAsync'].map(name => () => reader.ProfileReader[name](file)),
      ...['merge', 'mergeAsync'].map(name => () => reader[name]([file])),
      ...['diff', 'diffAsync'].map(name => () => reader[name](file, file)),
      ...['validate', 'validateAsync'].map(name => async () => {
        for (const problem of await reader[name](file)) throw problem
      }),
      ...['account', 'accountAsync', 'fromCpuProfile', 'fromCpuProfileAsync'].map(
        name => () => v8[name]('app.cpuprofile', { metrics: `${outside}/energy.json` }),
      ),
    ]
    const outcomes = await Promise.all(
      calls.map(call =>
        Promise.resolve()
          .then(call)
          .then(
            () => 'read',
            error => `${error.code} ${/--allow-fs-read/.test(error.message)}`,
          ),
      ),
    )
    return [...new Set(outcomes)]
  }
  assert.deepEqual(evaluate([], attempts), ['ERR_PPROF_IO true'])
  assert.deepEqual(evaluate([outside], attempts), ['read'])
})

test('scripts, maps, sources and manifests are each read only if allowed', () => {
  const places = async ({ ProfileReader }, { account, accountAsync }, rootDir) => {
    const results = [account('app.cpuprofile', { rootDir }), await accountAsync('app.cpuprofile', { rootDir })]
    const readers = [
      ProfileReader.open('app.cpuprofile', { rootDir }),
      await ProfileReader.openAsync('app.cpuprofile', { rootDir }),
    ]
    return {
      files: [
        ...new Set(
          [
            ...results.map(({ records }) => records[0].file),
            ...readers.map(reader => reader.top({ by: 'file', sort: 'cum' })[0].name),
          ].map(file => file.split('/').pop()),
        ),
      ].join(),
      version: results[1].packages[1].version,
      warning: results[1].warnings[0]?.message ?? '',
    }
  }
  for (const [folders, files, version, warning] of [
    [[], 'app.js', '', /not searched for a source map: the permission model denies it/],
    [['dist'], 'app.js', '', /app\.js\.map was not read: the permission model denies it/],
    [['dist', 'maps'], 'app.ts', '', /not searched for a source map/],
    [['dist', 'maps', 'src', 'node_modules'], 'app.ts', '7.0.0', /^$/],
  ]) {
    const found = evaluate(
      folders.map(folder => path.join(outside, folder)),
      places,
    )
    assert.deepEqual([found.files, found.version], [files, version])
    assert.match(found.warning, warning)
  }
})

test('a listing reads only the source that is allowed', () => {
  const texts = async ({ ProfileReader }, _, rootDir) => {
    const reader = ProfileReader.open('app.cpuprofile', { sourceMaps: false })
    return [reader.list('main', { rootDir }), await reader.listAsync('main', { rootDir })].map(
      ({ functions }) => functions[0].lines[0].text ?? null,
    )
  }
  assert.deepEqual(evaluate([], texts), [null, null])
  assert.deepEqual(
    evaluate([path.join(outside, 'dist')], texts),
    Array(2).fill('//# sourceMappingURL=../maps/app.js.map'),
  )
})

test('a folder of source maps is read only if allowed', () => {
  const file = async ({ ProfileReader }, _, folder) => {
    const opening = ProfileReader.openAsync('app.cpuprofile', { sourceMaps: `${folder}/maps` })
    return opening.then(
      reader => reader.top({ by: 'file', sort: 'cum' })[0].name,
      error => error.message,
    )
  }
  assert.match(evaluate([], file), /cannot read the source maps in \S+: the permission model denies it/)
  assert.match(evaluate([path.join(outside, 'maps')], file), /src\/app\.ts$/)
})
