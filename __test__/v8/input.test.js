'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { test } = require('node:test')
const { pathToFileURL } = require('node:url')
const zlib = require('node:zlib')
const { account, accountAsync, fromHeapProfile } = require('pprof-format-native/v8')
const { forSeeds } = require('../helpers/random.js')
const { root, scratch } = require('../helpers/scratch.js')
const { ROOT, chain, frame, fromStacks } = require('./fixtures.js')

const profile = fromStacks([
  ['a', 'm'],
  ['a', frame('größe "😀" {}\\\n', '/app/b.js')],
])
const text = JSON.stringify(profile)

test('a profile reads the same however it was saved', () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value
  const escaped = text.replace(/[^ -~]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
  const parentOf = id => profile.nodes.find(node => node.children.includes(id))?.id
  const file = path.join(scratch({ 'no extension': zlib.gzipSync(text) }), 'no extension')
  const expected = account(profile)
  assert.equal(expected.records.at(-1).name, 'größe "😀" {}\\\n')
  for (const source of [
    file,
    pathToFileURL(file),
    { profile },
    { ...profile, samples: Uint32Array.from(profile.samples), other: [[{ a: null }], true, -1e-7] },
    { ...profile, nodes: profile.nodes.map(({ id, callFrame }) => ({ id, callFrame, parent: parentOf(id) })) },
    { ...profile, nodes: profile.nodes.map(node => ({ ...node, parent: parentOf(node.id) })) },
    new TextEncoder().encode(text).buffer,
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    Buffer.from(escaped),
    Buffer.from(JSON.stringify(profile, reversed, '\t').replaceAll('\n', '\r\n')),
  ]) {
    assert.deepEqual(account(source), expected)
  }
})

test('a lone surrogate becomes U+FFFD', () => {
  assert.equal(account(fromStacks([[frame('\ud83d\n\ude00', '/a.js')]])).records[1].name, '\ufffd\n\ufffd')
})

test('a broken tree names the node', () => {
  for (const [change, message] of [
    [({ nodes }) => nodes[1].children.push(99), /^nodes\[1]: node 2 has the child 99/],
    [({ samples }) => samples.fill(99, 1), /^samples\[1]: unknown node id 99/],
    [({ nodes }) => nodes.push({ ...nodes[3] }), /^nodes\[4]: duplicate node id 4/],
    [({ nodes }) => nodes[0].children.push(4), /node 4 has two parents, nodes 1 and 3/],
    [({ nodes }) => nodes[0].children.push(2), /node 2 is listed twice/],
    [({ nodes }) => nodes[3].children.push(1), /node \d is its own ancestor/],
    [({ nodes }) => nodes[3].children.push(nodes[1].children.pop()), /node [34] is its own ancestor/],
    [({ nodes }) => nodes[1].children.pop(), /node 3 has no parent/],
    [({ timeDeltas }) => timeDeltas.pop(), /3 samples but 2 timeDeltas/],
    [broken => (Object.assign(broken, { samples: undefined }).nodes[1].hitCount = 1), /hit counts but no "samples"/],
  ]) {
    const broken = chain('a b c')
    change(broken)
    assert.throws(() => account(broken), { code: 'ERR_PPROF_INVALID_PROFILE', message })
  }
})

test('a wrong member is named, with its offset', () => {
  const bad = text.replace('"id":2', '"id":"2"')
  assert.throws(() => account(Buffer.from(bad)), {
    code: 'ERR_PPROF_MALFORMED',
    path: 'nodes[1]',
    offset: bad.indexOf('"2"'),
  })
  assert.throws(() => account({ ...profile, endTime: undefined }), /"endTime" is missing/)
  assert.throws(() => account({ ...profile, timeDeltas: [2 ** 53 - 1, 2 ** 53 - 1] }), { code: 'ERR_PPROF_OVERFLOW' })
  assert.throws(() => account(Buffer.from(text + text)), /expected the end of the JSON/)
  assert.throws(() => fromHeapProfile({ head: { callFrame: ROOT, selfSize: -1 } }), /negative selfSize/)
})

test('other files are named', () => {
  const padding = 'x'.repeat(5000)
  for (const [source, message] of [
    [{ padding, traceEvents: [] }, /a Chrome trace/],
    [[{ ph: 'X' }], /a Chrome trace/],
    [{ snapshot: {}, nodes: [1] }, /a V8 heap snapshot/],
    [{ padding, nodes: [1], snapshot: {} }, /a V8 heap snapshot/],
    [{ head: { callFrame: ROOT, selfSize: 0 } }, /a V8 .heapprofile/],
    [{ name: 'package' }, /other JSON/],
    [Buffer.from('<html>'), /HTML/],
  ]) {
    assert.throws(() => account(source), { code: 'ERR_PPROF_WRONG_FORMAT', message })
  }
  assert.throws(() => fromHeapProfile(profile), /a V8 .cpuprofile/)
})

test('every cut of a file is reported as one', () => {
  const bytes = Buffer.from(text)
  for (let length = 0; length < bytes.length; length++) {
    assert.throws(() => account(bytes.subarray(0, length)), { code: 'ERR_PPROF_TRUNCATED' }, `at ${length}`)
  }
})

test('damage gives a result or one of our errors', () => {
  forSeeds(2000, random => {
    const bytes = Buffer.from(text)
    for (let count = 0; count < 2; count++)
      bytes[random.below(bytes.length)] = random.pick([...Buffer.from('{}[]",:\\u-019e\xff')])
    try {
      account(bytes, { sourceMaps: false })
    } catch (error) {
      assert.match(error.code, /TRUNCATED|MALFORMED|WRONG_FORMAT|INVALID_PROFILE/)
    }
  })
})

test('bad arguments are refused, and the async form rejects', async () => {
  const cyclic = { callFrame: ROOT, selfSize: 0, children: [] }
  cyclic.children.push(cyclic)
  for (const [args, expected] of [
    [[], { name: 'TypeError', path: 'source' }],
    [[text], /a string is a path/],
    [[Promise.resolve(profile)], /await it first/],
    [[new URL('https://example.test/a')], /a local file: URL/],
    [[path.join(scratch(), 'missing')], { code: 'ERR_PPROF_IO' }],
    [[{ head: cyclic }], /cycle/],
    [[{ ...profile, samples: new Array(2 ** 32 - 1) }], { path: 'source.samples[0]' }],
    [[profile, { maxBytes: 100 }], { code: 'ERR_PPROF_TOO_LARGE' }],
    [[zlib.gzipSync(text), { maxBytes: 500 }], { code: 'ERR_PPROF_TOO_LARGE' }],
    [[profile, { root: '.' }], /unknown option "root"/],
    [[profile, { packages: new Map() }], { path: 'packages' }],
    [[profile, { packages: { a: { version: 1 } } }], { path: 'packages["a"].version' }],
  ]) {
    assert.throws(() => account(...args), expected)
    await assert.rejects(accountAsync(...args), expected)
  }
})

test('accounts too large for the heap are refused', () => {
  const names = Array.from({ length: 100_000 }, (_, index) => [`f${index}`])
  const file = path.join(scratch({ wide: JSON.stringify(fromStacks(names)) }), 'wide')
  const script =
    'try { require("./js/v8").account(process.argv[1]) } catch (error) { console.log(error.name, error.code) }'
  const { stdout } = spawnSync(process.execPath, ['--max-old-space-size=32', '-e', script, file], {
    cwd: root,
    encoding: 'utf8',
  })
  assert.equal(stdout.trim(), 'RangeError ERR_PPROF_TOO_LARGE')
})
