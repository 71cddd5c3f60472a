'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { MapleProfile } = require('pprof-format-native/maple')
const { forSeeds } = require('../helpers/random.js')
const { ADD, FULL_SECTIONS, block, file, fullFile } = require('./fixtures.js')

const encode = (...sections) => new MapleProfile({ sections }).encode()
const readBack = (...sections) => MapleProfile.decode(encode(...sections)).sections

test('writes a file back byte for byte, with padding as zero', async () => {
  const profile = MapleProfile.decode(fullFile())
  assert.deepEqual(Buffer.from(profile.encode()), fullFile(0))
  const pending = profile.encodeAsync()
  profile.sections.length = 0
  assert.deepEqual(Buffer.from(await pending), fullFile(0))
})

test('keeps the header and unused strings', () => {
  const bytes = file(['unused', 'C', 'm'], [[3, 1, block(2, 1, [1])]], {
    pad: 0,
    version: [0, 0, 0],
    headerSize: 44,
    checksum: 7,
  })
  assert.deepEqual(Buffer.from(MapleProfile.decode(bytes).encode()), bytes)
})

test('makes a file from scratch', () => {
  const profile = MapleProfile.decode(encode(...FULL_SECTIONS.map(section => ({ ...section, type: undefined }))))
  assert.deepEqual([profile.version, profile.fileType, profile.sections], [[0, 0, 1], 1, FULL_SECTIONS])
  assert.deepEqual({ ...MapleProfile.decode(new MapleProfile().encode()) }, { ...new MapleProfile() })
})

test('leaves out block descriptions that have no blocks, which would read as text', () => {
  assert.deepEqual(readBack({ name: 'bbInfo', blocks: [] }), [])
})

test('what the format cannot hold is an error', () => {
  const blocks = count => ({ name: 'classMeta', blocks: Array(count).fill({ module: 'm', items: [] }) })
  const one = (name, item) => ({ name, blocks: [{ module: 'm', items: [item] }] })
  const info = { hash: 0, ...ADD, counterStart: 0, counterEnd: 0 }
  const item = 'sections[0].blocks[0].items[0]'
  assert.equal(readBack(blocks(255))[0].blocks.length, 255)
  assert.equal(readBack(...Array(255).fill(blocks(1))).length, 255)
  for (const [sections, expected] of [
    [[blocks(256)], { name: 'RangeError', message: /^sections\[0]: 256 blocks/ }],
    [Array(256).fill(blocks(1)), { name: 'RangeError', message: /^256 sections/ }],
    [[one('function', { ...ADD, callTimes: 2 ** 32, layout: 0 })], { name: 'RangeError', path: `${item}.callTimes` }],
    [[one('function', { ...ADD, callTimes: 1, layout: 256 })], { name: 'RangeError', path: `${item}.layout` }],
    [[one('irCounter', -1)], { name: 'RangeError', path: item }],
    [[one('irCounter', 0.5)], { name: 'RangeError', path: item }],
    [[one('bbInfo', { ...info, hash: 2n ** 64n })], { name: 'RangeError', path: `${item}.hash` }],
    [[one('bbInfo', info)], { code: 'ERR_PPROF_INVALID_PROFILE', path: item }],
    [[one('bbInfo', { ...info, counters: [2] }), one('irCounter', 1)], { path: `${item}.counters` }],
    [[one('classMeta', 'a\0b')], { name: 'TypeError', path: item }],
    [[one('methodSig', null)], { name: 'TypeError', path: item }],
    [[{ name: 'literal', lines: ['a\nb'] }], { name: 'TypeError', path: 'sections[0].lines[0]' }],
    [[{ name: 'literal', lines: new Array(2 ** 32 - 1) }], { name: 'TypeError', path: 'sections[0].lines[0]' }],
    [[{ name: 'literal', type: 6, lines: [] }], { name: 'TypeError', path: 'sections[0].type' }],
    [[{ name: 'unknown', type: 1, bytes: new Uint8Array(1) }], { name: 'TypeError', path: 'sections[0].type' }],
    [[{ name: 'functions' }], { name: 'TypeError', path: 'sections[0].name' }],
  ]) {
    assert.throws(() => encode(...sections), expected)
  }
})

function randomSections(random) {
  const text = () => random.list(4, () => random.pick(['a', ':', '|', 'é', '😀', '\ufeff', ' ', '\r'])).join('')
  const word = () => random.pick([0, 2 ** 32 - 1, random.below(2 ** 32)])
  const method = () => ({ class: text(), method: text(), signature: text() })
  const blocks = make => random.list(3, () => ({ module: text(), items: random.list(4, make) }))
  const tables = ['x', 'y'].map(module => ({ module, items: random.list(6, word) }))
  const described = ({ module, items: table }) => ({
    module,
    items: random.list(3, () => {
      const counterStart = random.below(table.length + 1)
      const counters = table.slice(counterStart, counterStart + random.below(4))
      const hash = (BigInt(word()) << 32n) | BigInt(word())
      return { hash, ...method(), counterStart, counterEnd: (counterStart + counters.length - 1) >>> 0, counters }
    }),
  })
  const others = random.list(8, () =>
    random.pick([
      () => ({
        name: 'function',
        type: 0,
        blocks: blocks(() => ({ ...method(), callTimes: word(), layout: random.below(256) })),
      }),
      () => ({ name: 'classMeta', type: 1, blocks: blocks(text) }),
      () => ({ name: 'fieldMeta', type: 2, blocks: blocks(text) }),
      () => ({ name: 'methodMeta', type: 3, blocks: blocks(text) }),
      () => ({ name: 'reflectionStr', type: 4, blocks: blocks(() => ({ layout: random.below(256), string: text() })) }),
      () => ({ name: 'literal', type: 5, lines: random.list(3, text) }),
      () => ({ name: 'bbText', type: 6, items: random.list(3, () => ({ name: text(), count: word() })) }),
      () => ({ name: 'methodSig', type: 9, blocks: blocks(() => ({ method: text(), signature: text() })) }),
      () => ({ name: 'fileDesc', type: 255, packageName: text() }),
      () => ({
        name: 'unknown',
        type: 10 + random.below(245),
        blockCount: random.below(256),
        bytes: Uint8Array.from(random.list(5, word)),
      }),
    ])(),
  )
  return [
    { name: 'bbInfo', type: 6, blocks: tables.map(described).reverse() },
    ...others,
    { name: 'irCounter', type: 7, blocks: tables },
  ]
}

test('random profiles read back as they were written', () => {
  forSeeds(500, random => {
    const sections = randomSections(random)
    const bytes = encode(...sections)
    const profile = MapleProfile.decode(bytes)
    assert.deepEqual(profile.sections, sections)
    assert.deepEqual(profile.encode(), bytes)
  })
})
