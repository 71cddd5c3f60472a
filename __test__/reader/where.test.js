'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const fs = require('node:fs')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const esbuild = require('esbuild')
const { ProfileReader, diff, merge } = require('../../js/reader/index.js')
const { account, fromCpuProfile } = require('../../js/v8/index.js')
const { workspace } = require('../cli/run.js')
const { rows } = require('../formats/fixtures.js')
const { scratch } = require('../helpers/scratch.js')
const { frame, fromStacks } = require('../v8/fixtures.js')
const { service, stacks } = require('./fixtures.js')

/** Ten samples of 10 µs in one function, with ticks on these lines. */
function ticked(callFrame, ticks) {
  const profile = fromStacks(Array(10).fill([callFrame]))
  Object.assign(profile.nodes[1], {
    hitCount: 10,
    positionTicks: Object.entries(ticks).map(([line, count]) => ({ line: Number(line), ticks: count })),
  })
  return profile
}

test('definitions keep functions of one name apart', () => {
  const profile = (users, orders) =>
    stacks([
      ['handle@users.js#1', [1, users]],
      ['handle@orders.js#4', [1, orders]],
    ])
  const reader = ProfileReader.from(profile(1, 2))
  assert.deepEqual(reader.top(), [{ name: 'handle', flat: 3n, cum: 3n, files: 2 }])
  assert.deepEqual(
    reader.top({ by: 'definition' }).map(({ file, line, flat }) => [file, line, flat]),
    [
      ['orders.js', 4, 2n],
      ['users.js', 1, 1n],
    ],
  )
  assert.deepEqual(reader.filter({ file: 'users' }).top(), [
    { name: 'handle', flat: 1n, cum: 1n, file: 'users.js', line: 1 },
  ])
  assert.deepEqual(
    diff(profile(1, 2), profile(3, 2))
      .top({ by: 'definition' })
      .map(({ file, flat }) => [file, flat]),
    [['users.js', 2n]],
  )
})

test('hot lines come from the ticks, also in a merge, and are written only when asked for', () => {
  const profile = ticked(frame('work', '/app/a.js'), { 3: 8, 4: 2 })
  const expected = [
    ['work /app/a.js:3', 80_000],
    ['work /app/a.js:4', 20_000],
  ]
  for (const source of [profile, fromCpuProfile(profile, { lines: true }), merge([profile])])
    assert.deepEqual(rows(ProfileReader.from(source), { by: 'line' }), expected)
  assert.deepEqual(rows(ProfileReader.from(fromCpuProfile(profile)), { by: 'line' }), [['work /app/a.js:1', 100_000]])
  const { run, at } = workspace({ a: JSON.stringify(profile) })
  run('convert --lines --until 50us a -o a.pb')
  assert.deepEqual(
    rows(ProfileReader.open(at('a.pb')), { by: 'line' }),
    expected.map(([name, value]) => [name, value / 2]),
  )
})

const SOURCE = `export function computeChecksum (text: string): number {
  let sum = 0
  for (const letter of text) {
    sum = sum * 31 + letter.charCodeAt(0)
  }
  return sum
}
console.log(computeChecksum(process.argv[2]))
`

/** Builds `dist/out.js`, and a profile with all its ticks on the line of `charCodeAt`. */
function bundled(options, { wrap = map => map, padding = '' } = {}) {
  const rootDir = scratch({ 'src/sum.ts': SOURCE })
  const outfile = path.join(rootDir, 'dist/out.js')
  esbuild.buildSync({
    entryPoints: [path.join(rootDir, 'src/sum.ts')],
    outfile,
    bundle: true,
    sourcemap: true,
    ...options,
  })
  fs.writeFileSync(outfile, padding + fs.readFileSync(outfile, 'utf8'))
  fs.writeFileSync(`${outfile}.map`, JSON.stringify(wrap(JSON.parse(fs.readFileSync(`${outfile}.map`)))))
  const lines = fs.readFileSync(outfile, 'utf8').split('\n')
  const start = lines.findIndex(line => /function \w\(/.test(line))
  const { 0: head, 1: name, index } = /function (\w)/.exec(lines[start])
  const profile = ticked(frame(name, pathToFileURL(outfile).href, start, index + head.length), {
    [1 + lines.findIndex(line => line.includes('charCodeAt'))]: 10,
  })
  return { rootDir, profile, source: path.join(rootDir, 'src/sum.ts') }
}

test('a source map gives back the name and the line, from an index map and from dist alone too', () => {
  const index = {
    padding: '// é\n/* 😀 */',
    wrap: map => ({ version: 3, sections: [{ offset: { line: 1, column: 8 }, map }] }),
  }
  for (const [form, isDeployed] of [
    [{}, true],
    [{}, false],
    [index, false],
  ]) {
    const { rootDir, profile, source } = bundled({ minifyIdentifiers: true }, form)
    if (!isDeployed) fs.rmSync(path.dirname(source), { recursive: true })
    for (const reader of [
      ProfileReader.from(profile, { rootDir }),
      ProfileReader.from(fromCpuProfile(profile, { rootDir, lines: true })),
    ]) {
      assert.deepEqual(
        [rows(reader, { by: 'line' }), reader.warnings],
        [[[`computeChecksum ${source}:4`, 100_000]], []],
      )
      const [{ lines, sourceFrom }] = reader.list('Checksum', { rootDir }).functions
      assert.deepEqual(
        [lines.map(({ text }) => text), sourceFrom],
        [SOURCE.split('\n').slice(0, 6), isDeployed ? source : path.join(rootDir, 'dist/out.js.map')],
      )
      const moved = scratch()
      fs.cpSync(rootDir, moved, { recursive: true })
      assert.equal(reader.list('Checksum', { rootDir: moved }).functions[0].lines[3].text, SOURCE.split('\n')[3])
    }
  }
})

test("a one-line bundle keeps the function's start, and says why", () => {
  const { rootDir, profile, source } = bundled({ minify: true })
  for (const reader of [
    ProfileReader.from(profile, { rootDir }),
    ProfileReader.from(fromCpuProfile(profile, { rootDir, lines: true })),
  ]) {
    const { rows, notes } = reader.rank({ by: 'line' })
    assert.deepEqual(
      rows.map(row => row.name),
      [`computeChecksum ${source}:1`],
    )
    assert.match(notes.join(), /out.js: a tick has a line and no column/)
  }
  assert.deepEqual(fromCpuProfile(profile, { rootDir }).comment, [])
})

test('list reads nothing outside its root, and gives the lines without source', () => {
  const folder = scratch({ 'app/a.js': '\ufeffone\r\ntwo\x1b\r\n', 'secret.js': 'hidden\n', 'app-2/b.js': 'hidden\n' })
  const rootDir = path.join(folder, 'app')
  fs.symlinkSync(path.join(folder, 'secret.js'), path.join(rootDir, 'link.js'))
  const files = [
    '../secret.js',
    path.join(folder, 'secret.js'),
    'link.js',
    `${rootDir}/../secret.js`,
    path.join(folder, 'app-2/b.js'),
    '/x/node_modules/p/a.js',
  ]
  const profile = stacks([...files.map(file => [[`out@${file}#1`], [1, 1]]), [['in@/elsewhere/a.js#2'], [1, 5]]])
  const {
    functions: [inside, ...outside],
  } = ProfileReader.from(profile).list(/./, { rootDir })
  assert.deepEqual(inside.lines, [{ line: 2, flat: 5n, cum: 5n, text: 'two\x1b' }])
  assert.deepEqual(
    outside.map(({ lines }) => lines),
    files.map(() => [{ line: 1, flat: 1n, cum: 1n }]),
  )
  assert.match(
    workspace({ a: profile }).run(['list', '--root', rootDir, '^in', 'a']).stdout,
    /5ns +5ns +2 +two\\u001b\n/,
  )
})

test('peek, labels and list have commands, with JSON', async () => {
  const { run } = workspace({ a: service() })
  const reader = ProfileReader.from(service())
  const plain = value =>
    JSON.parse(JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? String(member) : member)))
  assert.deepEqual(
    JSON.parse(run('peek --json ^pa a').stdout).functions,
    plain((await reader.peekAsync(/^pa/)).functions),
  )
  const { count, functions } = reader.peek(/./)
  assert.ok(count > 2)
  assert.deepEqual(
    functions.map(row => row.name),
    reader.top({ sort: 'cum' }).map(row => row.name),
  )
  assert.deepEqual(reader.peek(/./, { limit: 2 }), { count, functions: functions.slice(0, 2) })
  assert.deepEqual(
    JSON.parse(run('list --json ^pa a').stdout).functions,
    plain((await reader.listAsync(/^pa/)).functions),
  )
  assert.deepEqual(JSON.parse(run('labels --json a').stdout).labels, plain(await reader.labelsAsync()))
  assert.deepEqual(reader.labels({ limit: 1 })[0], {
    key: 'route',
    total: 1000n,
    count: 2,
    values: [{ name: '/a', value: 700n }],
  })
  assert.match(run('peek ^parse$ a').stdout, /called by +400ns +100.0% +main.*\n +calls +300ns +75.0% +map/)
  assert.deepEqual(
    [run('peek prase a').status, run('list prase a').stderr],
    [2, 'pprof-format-native: no function matches /prase/; did you mean "parse"?\n'],
  )
})

test('account takes the files of several threads, and charges their energy once', () => {
  const threads = [fromStacks([['a'], ['a']]), fromStacks([['b']])]
  const metrics = [{ durationNs: 20_000, cpuEnergy: 8 }]
  const { totals, records } = account(threads, { metrics })
  assert.deepEqual(
    [totals.cpuTime, totals.cpuEnergy, records.slice(1).map(record => record.selfCPUEnergyConsumption)],
    [30, 8, [6, 2]],
  )
  const { run } = workspace({
    a: JSON.stringify(threads[0]),
    b: JSON.stringify(threads[1]),
    c: '{}',
    m: JSON.stringify(metrics),
  })
  assert.deepEqual(JSON.parse(run('account --json --metrics m a b').stdout).totals, totals)
  assert.match(run('account a c').stderr, /^pprof-format-native: c: /)
  assert.deepEqual(
    JSON.parse(run('top --json --by thread a b').stdout).rows.map(row => [row.name, row.flat]),
    [
      ['a', '20000'],
      ['b', '10000'],
    ],
  )
})

test('account takes folders outside node_modules as packages, and finds workspaces', () => {
  const rootDir = scratch({
    'package.json': '{"workspaces":["packages/*"]}',
    'packages/core/package.json': '{"name":"@shop/core","version":"2.0.0"}',
  })
  const profile = fromStacks(
    ['main.js', 'packages/core/lib/a.js', 'packages/core-x/a.js', 'packages/core/node_modules/d/a.js'].map(file => [
      frame('f', path.join(rootDir, file)),
    ]),
  )
  const owners = options =>
    account(profile, { rootDir, ...options })
      .records.slice(1)
      .map(({ report, file }) => `${report} ${file}`)
  assert.deepEqual(owners({ workspaces: true }), [
    ' main.js',
    '@shop/core@2.0.0 lib/a.js',
    ' packages/core-x/a.js',
    'd a.js',
  ])
  assert.equal(owners({ packages: { 'packages/core': { name: 'given' } } })[1], 'given lib/a.js')
  assert.equal(owners({})[1], ' packages/core/lib/a.js')
})
