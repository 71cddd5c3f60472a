'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { pathToFileURL } = require('node:url')
const { account, fromCpuProfile } = require('pprof-format-native/v8')
const { scratch } = require('../helpers/scratch.js')
const { frame, fromStacks, record, records } = require('./fixtures.js')

const POSIX = [
  ['node:internal/fs', 'runtime', 'node:internal/fs'],
  ['wasm://wasm/00ab12cd', '{wasm}', 'wasm/00ab12cd'],
  ['', '', '<unknown-scripts>/9'],
  ['file:///my%20app/src/gr%C3%B6%C3%9Fe.js?v=2', '', 'src/größe.js'],
  ['file://localhost/my%20app/a.js', '', 'a.js'],
  ['/my app/100%25.js', '', '100%25.js'],
  ['./lib/../a.js', '', 'a.js'],
  ['file:///my%20application/a.js', '', '../my application/a.js'],
  ['evalmachine.<anonymous>', '', 'evalmachine.<anonymous>'],
  ['https://example.test/app.js', '', 'https://example.test/app.js'],
  ['https://example.test/node_modules/a/x.js?v=1', 'a', 'x.js'],
  ['/my app/node_modules/a/lib/x.js', 'a@1.2.3', 'lib/x.js'],
  ['/my app/node_modules/a/node_modules/b/x.js', 'b', 'x.js'],
  ['/my app/node_modules/@s/c/x.js', '@s/c', 'x.js'],
  ['/my app/node_modules/.pnpm/@s+d@2.0.0/node_modules/@s/d/x.js', '@s/d', 'x.js'],
  ['/my app/node_modules/loose.js', '', 'node_modules/loose.js'],
  ['/my app/my_node_modules/a/x.js', '', 'my_node_modules/a/x.js'],
  ['webpack://shop/./src/a.ts?1f2e', '', 'src/a.ts'],
  ['webpack://@s/shop/./src/a.ts', '', 'src/a.ts'],
  ['webpack:///./node_modules/a/x.js', 'a@1.2.3', 'x.js'],
  ['webpack-internal:///(rsc)/./app/page.tsx', '', 'app/page.tsx'],
]

const WINDOWS = [
  ['file:///C:/My%20App/src/a.js', '', 'src/a.js'],
  ['c:\\my app\\src\\a.js', '', 'src/a.js'],
  ['\\\\?\\C:\\My App\\a.js', '', 'a.js'],
  ['C:\\My App\\node_modules\\a\\lib\\x.js', 'a@1.2.3', 'lib/x.js'],
  ['D:\\other\\a.js', '', 'D:/other/a.js'],
  ['file://server/share/a.js', '', '//server/share/a.js'],
]

for (const [rootDir, cases] of [
  ['/my app/', POSIX],
  ['C:\\My App', WINDOWS],
]) {
  test(`classes URLs under ${rootDir}`, () => {
    const found = cases.map(([url]) => {
      const packages = { 'node_modules/a': { name: 'a', version: '1.2.3' } }
      const { section, report, file } = record(
        account(fromStacks([[frame('f', url)]]), { rootDir, packages, sourceMaps: false }),
        'f',
      )
      return [url, section === 'langInternal' ? 'runtime' : report.join(), file]
    })
    assert.deepEqual(found, cases)
  })
}

test('script 0 is the runtime only where it has no URL', () => {
  const section = (url, id) => record(account(fromStacks([[frame('f', url, 3, 0, id)]])), 'f').section
  for (const id of ['0', 0]) assert.deepEqual([section('', id), section('/a.js', id)], ['langInternal', 'intern'])
})

test("a function whose script has been collected is still the project's", () => {
  assert.equal(record(account(fromStacks([[frame('f', '', -1, -1, '81')]])), 'f').file, '<unknown-scripts>/81')
})

test('a version comes from the option, else from package.json', () => {
  const rootDir = scratch({
    'node_modules/alias/package.json': '\ufeff{"name":"real","version":"1.0.0"}',
    'node_modules/copy/package.json': '{"name":"real","version":"1.0.0"}',
    'node_modules/newer/package.json': '{"name":"real","version":"2.0.0"}',
    'node_modules/given/package.json': '{"name":"given","version":"0.0.1"}',
    'node_modules/broken/package.json': '{"name":',
  })
  const stacks = ['alias', 'copy', 'newer', 'given', 'broken'].map(name => [
    frame('f', path.join(rootDir, 'node_modules', name, 'x.js')),
  ])
  const accounts = account(fromStacks(stacks), { rootDir, packages: { 'node_modules/given': { version: '9.0.0' } } })
  assert.deepEqual(
    records(accounts, 'f').map(item => [...item.report, item.profilerHits]),
    [
      ['real@1.0.0', 2],
      ['real@2.0.0', 1],
      ['given@9.0.0', 1],
      ['broken', 1],
    ],
  )
})

// Line 2 maps to 5:3 of the first source, and line 3 to 5:3 of the second.
const MAP = {
  version: 3,
  sources: ['../src/my%20app.ts', '../node_modules/dep/x.js'],
  names: [],
  mappings: ';AAIE;ACAA',
}
const ORIGINALS = { 'src/my app.ts': '', 'node_modules/dep/x.js': '' }
const MAPPED = [
  ['', 'src/my app.ts', 5, 3],
  ['dep', 'x.js', 5, 3],
  ['', 'dist/out.js', 4, 8],
]
const GENERATED = [2, 3, 4].map(line => ['', 'dist/out.js', line, 8])

function mapped(ending, files, { prepare, ...options } = {}) {
  const rootDir = scratch({ 'dist/out.js': `code()\n${ending}`, ...files })
  prepare?.(rootDir)
  const url = pathToFileURL(path.join(rootDir, 'dist/out.js')).href
  const profile = fromStacks([1, 2, 3].map(line => [frame('f', url, line, 7)]))
  const accounts = account(profile, { rootDir, ...options })
  const places = records(accounts, 'f').map(({ report, file, line, column }) => [report.join(), file, line, column])
  return { places, warnings: accounts.warnings, profile, rootDir }
}

const LINK = '//# sourceMappingURL=out.js.map'
const withMap = map => ({ ...ORIGINALS, 'dist/out.js.map': typeof map === 'string' ? map : JSON.stringify(map) })

test('follows linked and inline source maps', () => {
  const json = JSON.stringify(MAP)
  for (const [ending, files] of [
    [LINK, withMap(MAP)],
    [LINK, { 'dist/out.js.map': json }],
    [`${LINK}\r\n//# debugId=1\r\n\r\n`, withMap(`\ufeff${json}`)],
    [
      '/*# sourceMappingURL=out.js.map */',
      withMap({ ...MAP, sourceRoot: '../', sources: ['src/my app.ts', 'webpack://x/./node_modules/dep/x.js'] }),
    ],
    [
      `//# sourceMappingURL=data:application/json;charset=utf-8;base64,${Buffer.from(json).toString('base64')}`,
      ORIGINALS,
    ],
    [`//# sourceMappingURL=data:application/json,${encodeURIComponent(json)}`, ORIGINALS],
  ]) {
    const { places, warnings } = mapped(ending, files)
    assert.deepEqual([places, warnings], [MAPPED, []], ending)
  }
})

test('uses no map when told not to, or when the link is inside code', () => {
  for (const { places, warnings } of [
    mapped(LINK, withMap(MAP), { sourceMaps: false }),
    mapped(`emit("${LINK}")`, withMap(MAP)),
    mapped(`${LINK}\nmore()`, withMap(MAP)),
  ]) {
    assert.deepEqual([places, warnings], [GENERATED, []])
  }
})

test('a map that cannot be used keeps the generated position, and is reported', () => {
  const huge = root => fs.truncateSync(path.join(root, 'dist/out.js.map'), 129 << 20)
  for (const [{ places, warnings, profile, rootDir }, message] of [
    [mapped(LINK, ORIGINALS), /out.js.map was not read/],
    [mapped(LINK, withMap('{"version":')), /is broken/],
    [mapped(LINK, withMap({ ...MAP, mappings: ';AKAA' })), /is broken/],
    [mapped(LINK, withMap(MAP), { prepare: huge }), /larger than 134217728 bytes/],
    [
      mapped(LINK, withMap({ ...MAP, sourceRoot: 'https://example.test/' })),
      /original source https:\S+ is not a local file/,
    ],
    [mapped(LINK, { 'dist/out.js.map/file': '' }), /not a regular file/],
    [mapped('//# sourceMappingURL=data:application/json;base64,!', {}), /not base64/],
    [mapped('//# sourceMappingURL=https://example.test/out.js.map', {}), /not a local file/],
  ]) {
    assert.deepEqual([places, warnings.map(({ file }) => file)], [GENERATED, ['dist/out.js']])
    assert.match(warnings[0].message, message)
    const { comment, stringTable } = fromCpuProfile(profile, { rootDir })
    assert.deepEqual(
      comment.map(index => stringTable.strings[index]),
      [`dist/out.js: ${warnings[0].message}`],
    )
  }
})

test('does not wait on a named pipe', { skip: process.platform === 'win32' }, () => {
  const { warnings } = mapped(
    LINK,
    {},
    { prepare: root => execFileSync('mkfifo', [path.join(root, 'dist/out.js.map')]) },
  )
  assert.match(warnings[0].message, /not a regular file/)
})

test('a file that seems to have been compiled in memory gets a warning', () => {
  const source = '\nfunction total(a) {}'
  const rootDir = scratch({ 'a.ts': source, 'b.ts': source, 'a.js': source })
  const loader = frame('load', 'node:internal/modules/cjs/loader')
  const vitest = frame('run', path.join(rootDir, 'node_modules/vitest/dist/index.js'))
  const inPlace = file => frame('total', path.join(rootDir, file), 1, 14)
  const moved = file => frame('total', path.join(rootDir, file), 0, 300)
  for (const [frames, expected] of [
    [[loader, inPlace('a.ts')], /^$/],
    [[loader, moved('a.js')], /^$/],
    [[loader, vitest, inPlace('a.js')], /^$/],
    [[moved('a.ts')], /^$/],
    [[loader, moved('a.ts')], /^a.ts: the lines of this file may be wrong: it was compiled in memory, or has changed/],
    [[loader, vitest, moved('a.js')], /^a.js: the lines of this file may be wrong: vitest compiled it in memory/],
    [[loader, vitest, inPlace('a.ts'), moved('b.ts')], /^a.ts: the lines of this file, and those of 1 more, may be/],
  ]) {
    const { warnings } = account(fromStacks([frames]), { rootDir })
    assert.match(warnings.map(({ file, message }) => `${file}: ${message}`).join('\n'), expected)
  }
})
