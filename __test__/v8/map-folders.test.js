// Folders of source maps, for a profile that was taken on another machine.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const esbuild = require('esbuild')
const { Profile, StringTable } = require('../../index.js')
const { ProfileReader, mergeAsync } = require('../../js/reader/index.js')
const { account, fromCpuProfileToBytes } = require('../../js/v8/index.js')
const { workspace } = require('../cli/run.js')
const { scratch } = require('../helpers/scratch.js')
const { frame, fromStacks } = require('./fixtures.js')
const { builtProject, profileOf } = require('./projects.js')

const SUM = `// Adds up.

export function checksum(rounds) {
  let sum = 0
  for (let at = 0; at < rounds; at++) {
    sum += Math.sqrt(at)
  }
  return sum
}
export const twice = rounds => [1, 2].map(() => checksum(rounds))
`

/** Bundles the sources, and returns the script and its map. */
function bundle(minify) {
  const folder = scratch({ 'src/sum.js': SUM, 'src/main.js': "import { twice } from './sum.js'\ntwice(1), twice(2)" })
  const options = { entryPoints: ['src/main.js'], outfile: 'dist/app.js', format: 'esm', bundle: true, sourcemap: true }
  esbuild.buildSync({ ...options, absWorkingDir: folder, minify })
  const [script, map] = ['app.js', 'app.js.map'].map(name => fs.readFileSync(path.join(folder, 'dist', name), 'utf8'))
  return { script, map }
}

const minified = bundle(true)
const readable = bundle(false)

// The minified names of `checksum` and `twice`, and the columns from 1 at which V8 says that the functions start.
const [beforeChecksum, CHECKSUM] = /^function (\w+)/.exec(minified.script)
const [beforeTwice, TWICE] = /^.*?var (\w+)=/.exec(minified.script)
const CHECKSUM_COLUMN = beforeChecksum.length + 1
const TWICE_COLUMN = beforeTwice.length + 1
const CALLBACK_COLUMN = minified.script.indexOf('()=>') + 1

const SCRIPT = '/app/dist/app.js'
const cpuProfile = (url = `file://${SCRIPT}`) =>
  fromStacks([
    [
      frame(TWICE, url, 0, TWICE_COLUMN - 1),
      frame('', url, 0, CALLBACK_COLUMN - 1),
      frame(CHECKSUM, url, 0, CHECKSUM_COLUMN - 1),
    ],
  ])
const MAPPED = ['(anonymous sum.js:10:43) src/sum.js:10', 'checksum src/sum.js:3', 'twice src/sum.js:10']

const BOTH = { 'dist/app.js': minified.script, 'dist/app.js.map': minified.map }
const ONLY_MAP = { 'dist/app.js.map': minified.map }

/** Opens a profile with the folder `dist` of `files`. Paths in the result count from the folder of `files`. */
function open(profile, files, folders = ['dist']) {
  const folder = scratch(files)
  const sourceMaps = folders.map(name => path.join(folder, name))
  const reader = ProfileReader.from(profile, { sourceMaps })
  const shorten = text => text.replaceAll(`${folder.replaceAll('\\', '/')}/`, '')
  const lines = reader.top({ by: 'line', sort: 'cum' }).map(({ name }) => shorten(name))
  return { reader, sourceMaps, lines: lines.sort(), warnings: reader.warnings.map(shorten) }
}

/** pprof as dd-trace and Pyroscope write it: no start lines, and one sample for each `[name, line, column]`. */
function foreignPprof(frames, file = SCRIPT) {
  const stringTable = new StringTable()
  const text = value => stringTable.dedup(value)
  const label = [{ key: text('os thread id'), str: text('1') }]
  return new Profile({
    stringTable,
    sampleType: [{ type: text('wall'), unit: text('nanoseconds') }],
    function: frames.map(([name], at) => ({ id: at + 1, name: text(name), filename: text(file) })),
    location: frames.map(([, line, column], at) => ({ id: at + 1, line: [{ functionId: at + 1, line, column }] })),
    sample: frames.map((_, at) => ({ locationId: [at + 1], value: [1], label })),
  })
}

test('a folder may hold the scripts and their maps, only the maps, or scripts with inline maps', () => {
  const inline = `data:application/json;base64,${Buffer.from(minified.map).toString('base64')}`
  for (const files of [
    BOTH,
    ONLY_MAP,
    { 'dist/app.js': minified.script.replace('app.js.map', inline) },
    { ...BOTH, 'dist/app.js': minified.script.replace(/\/\/#.*/, '') },
    { ...BOTH, 'dist/app.js': minified.script.replace('app.js.map', 'https://example.test/app.js.map') },
    { 'dist/app.js': `\ufeff${minified.script.replaceAll('\n', '\r\n')}`, 'dist/app.js.map': `\ufeff${minified.map}` },
  ]) {
    const { lines, warnings } = open(cpuProfile(), files)
    assert.deepEqual([lines, warnings], [MAPPED, []])
  }
})

test('the script may be one of Windows or of a web page', () => {
  for (const url of ['C:\\app\\dist\\app.js', 'file:///C:/app/app.js', 'https://example.test/assets/app.js?v=2']) {
    assert.deepEqual(open(cpuProfile(url), ONLY_MAP).lines, MAPPED, url)
  }
})

test('every format with lines and columns is mapped', () => {
  const unmapped = ProfileReader.from(cpuProfile())
  const starts = [
    [TWICE, TWICE_COLUMN],
    ['', CALLBACK_COLUMN],
    [CHECKSUM, CHECKSUM_COLUMN],
  ]
  const ddName = (name, column) => name || `(anonymous:L#1:C#${column})`
  const speedscope = {
    shared: { frames: starts.map(([name, col]) => ({ name: name || '(anonymous)', file: SCRIPT, line: 1, col })) },
    profiles: [{ type: 'sampled', name: 'a', unit: 'none', samples: [[0, 1, 2]], weights: [1] }],
  }
  const perfFrames = starts.map(([name, column]) => `\t1f JS:*${name} ${SCRIPT}:1:${column} (/tmp/perf-7.map)\n`)
  const formats = {
    pprof: unmapped.encode(),
    otlp: unmapped.encodeAs('otlp'),
    speedscope,
    perf: Buffer.from(`node 7 1.000001: 1000 cpu-clock:\n${perfFrames.reverse().join('')}\n`),
    'dd-trace': foreignPprof(starts.map(([name, column]) => [ddName(name, column), 1, column])),
    'dd-trace, packed': foreignPprof(starts.map(([name, column]) => [ddName(name, column), 1 + column * 2 ** 32])),
  }
  for (const [format, profile] of Object.entries(formats)) {
    for (const files of [BOTH, ONLY_MAP]) {
      const { lines, warnings } = open(profile, files)
      assert.deepEqual([lines, warnings], [MAPPED, []], format)
    }
  }
})

test('a frame without a column is mapped if its line has one original line, and else it is said', () => {
  const loopLine = readable.script.split('\n').findIndex(line => line.includes('Math.sqrt')) + 1
  const pyroscope = foreignPprof([[`./dist/app.js:checksum:${loopLine}`, loopLine]])
  assert.deepEqual(open(pyroscope, { 'dist/app.js.map': readable.map }).lines, ['checksum src/sum.js:6'])

  const { lines, warnings } = open(foreignPprof([[CHECKSUM, 1]]), BOTH)
  assert.deepEqual(lines, [`${CHECKSUM} ${SCRIPT}:1`])
  assert.match(warnings.join(), /^\/app\/dist\/app.js: some of its lines were not mapped: the profile has no column/)
})

test('samples that were split by line keep their lines, also after a merge', async () => {
  const scriptLines = readable.script.split('\n')
  const lineOf = text => scriptLines.findIndex(line => line.includes(text)) + 1
  for (const [map, callFrame, line, expected] of [
    [readable.map, frame('checksum', SCRIPT, lineOf('function checksum') - 1, 17), lineOf('Math.sqrt'), 6],
    [minified.map, frame(CHECKSUM, SCRIPT, 0, CHECKSUM_COLUMN - 1), 1, 3],
  ]) {
    const profile = fromStacks([[callFrame]])
    profile.nodes[1].positionTicks = [{ line, ticks: 1 }]
    const merged = await mergeAsync([fromCpuProfileToBytes(profile, { lines: true })])
    const { reader, lines } = open(merged.encode(), { 'dist/app.js.map': map })
    assert.deepEqual(lines, [`checksum src/sum.js:${expected}`])
    assert.equal(reader.list('checksum', { source: false }).functions[0].line, 3)
  }
})

test("dd-trace's functions of one name stay apart once some are mapped", () => {
  const profile = foreignPprof([
    [CHECKSUM, 1, CHECKSUM_COLUMN],
    ['run', 70],
    ['run', 80],
  ])
  const rows = open(profile, ONLY_MAP).reader.top({ by: 'definition' })
  assert.deepEqual(rows.map(({ name, line }) => `${name}:${line}`).sort(), ['checksum:3', 'run:70', 'run:80'])
})

/** The functions of a profile whose `scripts` all have `function o`, with maps in the folder `maps`. */
function match(scripts, maps) {
  const files = Object.entries(maps).map(([file, name]) => [
    `maps/${file}.map`,
    builtProject('.', name)['./dist/app.js.map'],
  ])
  const profile = fromStacks(scripts.map(script => [frame('o', script, 0, 10)]))
  const { lines, warnings } = open(profile, Object.fromEntries(files), ['maps'])
  return [lines.map(line => line.split(' ')[0]), warnings]
}

test('the longest common end of the paths decides', () => {
  const maps = { 'index.js': 'top', 'a/index.js': 'inA', 'b/index.js': 'inB', 'node_modules/p/index.js': 'inP' }
  assert.deepEqual(match(['/app/b/index.js'], maps), [['inB'], []])
  assert.deepEqual(match(['/app/node_modules/p/index.js'], maps), [['inP'], []])
  const onlyTop = { 'index.js': 'top' }
  assert.deepEqual(match(['/app/maps/index.js', '/app/maps/a/index.js'], onlyTop), [['o', 'top'], []])
})

test("a package's script and the project's never share a map", () => {
  const nothing = [['o'], ['no source map in maps matches a script of this profile']]
  assert.deepEqual(match(['/app/node_modules/p/index.js'], { 'index.js': 'top' }), nothing)
  assert.deepEqual(match(['/app/index.js'], { 'node_modules/p/index.js': 'inP' }), nothing)
})

test('a match that is ambiguous is said, and not used', () => {
  assert.deepEqual(match(['/app/x.js'], { 'a/x.js': 'inA', 'b/x.js': 'inB' }), [
    ['o'],
    [
      `${path.posix.relative(process.cwd(), '/app/x.js')}: ` +
        'no source map was used: maps/a/x.js.map and maps/b/x.js.map match it equally well',
    ],
  ])
  const [names, warnings] = match(['/app/a/x.js', '/app/b/x.js'], { 'x.js': 'top' })
  assert.deepEqual(names, ['o', 'o'])
  assert.match(warnings[0], /a\/x.js: no source map was used: maps\/x.js.map matches \/app\/b\/x.js equally well/)
})

test('a map of another build, a broken one and one that links out of the folder are said', () => {
  for (const [files, message] of [
    [{ ...BOTH, 'dist/app.js': `"use strict";${minified.script}` }, /dist\/app.js is not the script that was profiled/],
    [{ 'dist/app.js.map': '{"version":3,"sources":["a"],"names":[],"mappings":";AAAA"}' }, /none of its functions/],
    [{ 'dist/app.js.map': '{' }, /is broken/],
    [{ 'dist/app.js': minified.script.replace('app.js.map', '../app.js.map'), 'app.js.map': minified.map }, /outside/],
  ]) {
    for (const profile of [cpuProfile(), ProfileReader.from(cpuProfile()).encode()]) {
      const { lines, warnings } = open(profile, files)
      assert.ok(lines.every(line => line.endsWith(`${SCRIPT}:1`)))
      assert.equal(warnings.length, 1)
      assert.match(warnings[0], message)
    }
  }
})

test('a profile that is mapped already is not moved again', () => {
  // `dist/sum.js` is built from `src/sum.js`, so the two have one name.
  const map = JSON.stringify({ version: 3, sources: ['../src/sum.js'], names: [], mappings: 'AAEA;AACA;AACA' })
  const files = { 'dist/sum.js.map': map }
  const once = open(foreignPprof([['f', 1]], '/app/dist/sum.js'), files)
  assert.deepEqual(once.lines, ['f src/sum.js:3'])
  for (const profile of [
    once.reader.encode(),
    once.reader.encodeAs('otlp'),
    foreignPprof([['f', 3]], '/app/src/sum.js'),
  ]) {
    const { lines, warnings } = open(profile, files)
    assert.match(lines.join(), /^f \S+src\/sum.js:3$/)
    assert.deepEqual(warnings, ['no source map in dist matches a script of this profile'])
  }
})

test('a folder that cannot be read is an error, and so is an option of another type', () => {
  const folder = scratch({ file: '' })
  for (const profile of [cpuProfile(), foreignPprof([])]) {
    for (const name of ['absent', 'file']) {
      const sourceMaps = path.join(folder, name)
      const error = { code: 'ERR_PPROF_IO', message: new RegExp(`^cannot read the source maps in \\S+${name}: `) }
      assert.throws(() => ProfileReader.from(profile, { sourceMaps }), error)
    }
  }
  for (const sourceMaps of [1, '', null, [true]]) {
    assert.throws(() => account(cpuProfile(), { sourceMaps }), /sourceMaps: expected a boolean, a folder or a list/)
  }
})

test('a listing and the page read source from a folder outside the root only if they are given it', async () => {
  for (const profile of [cpuProfile(), ProfileReader.from(cpuProfile()).encode()]) {
    const { reader, sourceMaps } = open(profile, ONLY_MAP)
    const rootDir = scratch()
    const firstLine = options => reader.list('checksum', options).functions[0].lines[0].text
    assert.equal(firstLine({ rootDir, sourceMaps }), 'export function checksum(rounds) {')
    assert.equal(firstLine({ rootDir }), undefined)
    assert.match(await reader.flameGraphAsync({ source: true, rootDir, sourceMaps }), /function checksum\(rounds\)/)
  }
})

test('the sources of a map that was moved are found under the root', () => {
  const rootDir = scratch({ 'src/sum.js': SUM, 'builds/7/app.js.map': minified.map })
  const { records } = account(cpuProfile(), { rootDir, sourceMaps: path.join(rootDir, 'builds') })
  assert.equal(records.find(({ name }) => name === 'checksum').file, 'src/sum.js')
})

test('a link in the folder brings in nothing from outside it', () => {
  const vault = scratch(builtProject('.', 'secretName'))
  const folder = scratch({ 'a/.keep': '', 'b/.keep': '' })
  fs.symlinkSync(path.join(vault, 'dist'), path.join(folder, 'a/dist'), 'junction')
  fs.symlinkSync(path.join(vault, 'dist/app.js.map'), path.join(folder, 'b/app.js.map'))
  for (const name of ['a', 'b']) {
    const accounts = account(profileOf(SCRIPT), { sourceMaps: path.join(folder, name) })
    assert.doesNotMatch(JSON.stringify(accounts), /secretName/)
    assert.equal(accounts.warnings.length, 1)
  }
})

test('only generated code that is not on this machine gets the hint', () => {
  const here = path.join(scratch({ 'dist/app.js': '' }), 'dist/app.js')
  for (const [script, column, isHinted] of [
    [SCRIPT, 10, true],
    ['/app/server.js', 9000, true],
    ['/app/server.js', 10, false],
    ['/app/node_modules/p/dist/index.js', 10, false],
    [here, 10, false],
  ]) {
    const profile = fromStacks([[frame('o', script, 0, column)]])
    for (const source of [profile, fromCpuProfileToBytes(profile)]) {
      const { warnings } = ProfileReader.from(source)
      assert.deepEqual(
        warnings.map(text => text.includes('--source-maps')),
        isHinted ? [true] : [],
        script,
      )
      assert.deepEqual(ProfileReader.from(source, { sourceMaps: false }).warnings, [])
    }
  }
})

test('the commands take --source-maps', () => {
  const { run } = workspace({
    ...ONLY_MAP,
    'app.cpuprofile': JSON.stringify(cpuProfile()),
    'app.pb': fromCpuProfileToBytes(cpuProfile()),
  })
  for (const [command, expected] of [
    ['top app.cpuprofile', /checksum +src\/sum.js:3/],
    ['top app.cpuprofile app.cpuprofile', /checksum +src\/sum.js:3/],
    ['list checksum app.cpuprofile', /3 +export function checksum/],
    ['account --json app.cpuprofile', /"src\/sum.js"/],
    ['account --json app.pb', /"src\/sum.js"/],
    ['summary app.pb', /checksum.*src\/sum.js:3/],
    ['flamegraph --source app.cpuprofile', /export function checksum/],
  ]) {
    const { stdout, stderr } = run(`${command} --source-maps dist`)
    assert.match(stdout, expected, command)
    assert.equal(stderr, '', command)
  }
  assert.match(run('top app.cpuprofile').stderr, /app.js seems to be generated code.*--source-maps/)
  for (const [flags, message] of [
    ['--source-maps absent', /cannot read the source maps in \S+absent/],
    ['--source-maps dist --no-source-maps', /not both/],
  ]) {
    const { status, stderr } = run(`top app.cpuprofile ${flags}`)
    assert.equal(status, 2)
    assert.match(stderr, message)
  }
})
