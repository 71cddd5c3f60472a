// Where we differ from pprof-format on purpose.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const ours = require('../../index.js')
const { bytes, hex } = require('../helpers/bytes.js')
const { sampleProfile } = require('../helpers/profiles.js')

const { Label, Mapping, Profile, Sample, StringTable } = ours

const PEERS = ['2.4.0', '2.3.2', '2.2.1'].map(version => [version, require(`pprof-format-${version}`)])

test('decodes -1 as a signed value, and keeps uint64 fields unsigned', () => {
  assert.deepEqual(Profile.decode(bytes('B 120b 10ffffffffffffffffff01')).sample[0].value, [-1n])
  assert.equal(Mapping.decode(bytes('10ffffffffffffffffff01')).memoryStart, 2n ** 64n - 1n)
})

for (const [input, code, path, offset] of [
  ['3200 3205 6162', 'TRUNCATED', 'Profile.stringTable[1]', 3],
  ['B 60ff', 'TRUNCATED', 'Profile.period', 5],
  ['B 1204 1202 05ff', 'TRUNCATED', 'Profile.sample[0].value[1]', 9],
  ['B 1200 1206 1a00 1a02 08ff', 'TRUNCATED', 'Profile.sample[1].label[1].key', 13],
  ['B 5a06 08ffffffffff 6001', 'TRUNCATED', 'Profile.periodType.type', 7],
  ['B 12 80808080808080808001', 'TRUNCATED', 'Profile.sample[0]', 5],
  ['B 60 ffffffffffffffffffff01', 'MALFORMED', 'Profile.period', 5],
  ['B 0001', 'MALFORMED', 'Profile', 4],
  ['B 0e', 'MALFORMED', 'Profile', 4],
  ['B 8080808010 01', 'MALFORMED', 'Profile', 4],
  ['B 8101 0102', 'TRUNCATED', 'Profile', 6],
  ['B a301 0801', 'TRUNCATED', 'Profile', 8],
  ['B a401', 'MALFORMED', 'Profile', 5],
]) {
  test(`${input} is an error at ${path}`, async () => {
    const expected = { code: `ERR_PPROF_${code}`, path, offset, message: new RegExp(`: .* at byte ${offset}$`) }
    assert.throws(() => Profile.decode(bytes(input)), expected)
    await assert.rejects(Profile.decodeAsync(bytes(input)), expected)
    assert.equal(Profile.decode(bytes('B 6005')).period, 5)
  })
}

test('an offset counts from the start of the buffer, not of the range', () => {
  assert.throws(() => Label.decode(bytes('ffffff 08ff'), 3), { path: 'Label.key', offset: 4 })
})

test('every cut inside a field is an error', () => {
  const whole = sampleProfile(ours).encode()
  const survivors = Array.from(whole.keys()).filter(end => {
    try {
      return Profile.decode(whole, 0, end)
    } catch (error) {
      assert.equal(error.code, 'ERR_PPROF_TRUNCATED')
      return false
    }
  })
  // Only the cuts before each top-level field: 1 type, 3 samples, 1 mapping, 3 locations, 3 functions,
  // 8 strings and 4 others.
  assert.equal(survivors.length, 23)
})

test('the value of a padded varint decides its type', () => {
  assert.equal(Profile.decode(bytes('B 608180808000')).period, 1)
})

test('NaN, null or undefined assigned after construction is 0', () => {
  for (const value of [NaN, null, undefined]) {
    assert.equal(hex(Object.assign(new Label({ key: 1 }), { str: value }).encode()), '0801')
  }
})

test('the spare bits of a tenth varint byte are dropped', () => {
  assert.equal(Profile.decode(bytes('B 60ffffffffffffffffff7f')).period, -1n)
})

test('an unknown group is skipped, to a depth of 100', () => {
  assert.equal(Profile.decode(bytes('B a301 0801 a401 6005')).period, 5)
  assert.equal(Profile.decode(bytes(`B ${'a301'.repeat(100)}${'a401'.repeat(100)} 6005`)).period, 5)
  assert.throws(() => Profile.decode(bytes(`B ${'a301'.repeat(101)}`)), { code: 'ERR_PPROF_TOO_DEEP' })
})

test('decodes an ArrayBuffer, a DataView and shared memory', () => {
  const shared = new Uint8Array(new SharedArrayBuffer(2))
  shared.set([0x60, 5])
  for (const input of [bytes('6005').buffer, new DataView(bytes('ff6005ff').buffer, 1, 2), shared, shared.buffer]) {
    assert.equal(Profile.decode(input).period, 5)
  }
})

test('decode of a string, a promise or an object is a TypeError', () => {
  for (const input of ['profile.pb', Promise.resolve(), {}, [0x60, 5], undefined, null]) {
    assert.throws(() => Profile.decode(input), { name: 'TypeError', code: 'ERR_PPROF_INVALID_ARGUMENT' })
  }
  assert.throws(() => Profile.decode(Promise.resolve()), /await it/)
})

test('a range outside the buffer is a RangeError', () => {
  for (const range of [[-1], [3], [0, 3], [2, 1], [0.5], [NaN]]) {
    assert.throws(() => Profile.decode(bytes('6005'), ...range), { name: 'RangeError', code: 'ERR_PPROF_OUT_OF_RANGE' })
  }
})

test('says what another kind of file looks like, however it was saved', () => {
  const texts = [
    ['{"nodes":[{"id":1}]}', /V8 \.cpuprofile.*fromCpuProfile/],
    ['\n{\r\n  "head": {}\r\n}', /V8 \.heapprofile/],
    ['{"snapshot":{"meta":{}},"nodes":[]}', /heap snapshot/],
    ['[{"ph":"X"}]', /Chrome trace/],
    ['{"error":"not found"}', /like JSON$/],
    ['<!DOCTYPE html><title>502</title>', /HTML/],
    ['heap profile: 1: 2 [3: 4] @ heap/1048576\n', /legacy pprof text/],
  ]
  for (const [text, message] of texts) {
    for (const input of [Buffer.from(text), Buffer.from(`\ufeff${text}`), Buffer.from(`\ufeff${text}`, 'utf16le')]) {
      assert.throws(() => Profile.decode(input), { code: 'ERR_PPROF_WRONG_FORMAT', message })
    }
  }
  assert.throws(() => Profile.decode(BigUint64Array.of(0n, 3n, 0n, 100n)), /legacy gperftools/)
  assert.throws(() => Profile.decode(bytes('00000000 00000003 00000000')), /legacy gperftools/)
  assert.throws(() => Profile.decode(Buffer.from('maple.profile\0\0\0\0')), /Maple/)
  assert.throws(() => Profile.decode(Buffer.from('PK\x03\x04\x14\0\0\0')), /zip/)
})

test('a profile that starts like JSON is still a profile', () => {
  const input = Buffer.concat([Buffer.from('\n{\x1ay'), Buffer.alloc(121, 'a'), bytes('3200 6005')])
  assert.equal(Profile.decode(input).period, 5)
})

test('encodeAsync gives the bytes of the moment of the call', async () => {
  const profile = sampleProfile(ours, 2000)
  const expected = profile.encode()
  const pending = profile.encodeAsync()
  profile.sample[0].value[0] = 2n ** 60n
  profile.sample.length = 10
  profile.stringTable.strings[1] = 'changed'
  assert.deepEqual(await pending, expected)
})

test('dedup of something else is a TypeError, and changes nothing', () => {
  const table = new StringTable()
  for (const value of [undefined, null, {}, 5n]) assert.throws(() => table.dedup(value), TypeError)
  assert.equal(table.dedup('a'), 1)
  assert.equal(hex(table.encode()), '3200320161')
})

test('an edit to strings is what gets written', () => {
  const table = new StringTable()
  table.dedup('secret')
  table.strings[1] = 'x'
  assert.equal(hex(table.encode()), '3200320178')
  assert.equal(table.encodedLength, 5)
  assert.equal(table.dedup('secret'), 2)
})

test('dedup follows entries that were pushed, removed or replaced', () => {
  const table = new StringTable()
  table.dedup('a')
  table.strings.push('b')
  assert.equal(table.dedup('b'), 2)
  table.strings.length = 1
  assert.deepEqual([table.dedup('b'), table.dedup('a')], [1, 2])
  table.strings = ['', 'z', 'b']
  assert.deepEqual([table.dedup('b'), table.dedup('z'), table.dedup('a')], [2, 1, 3])
})

test('invalid UTF-8 keeps its bytes only while its entry is unedited', () => {
  const { stringTable } = Profile.decode(bytes('3200 3201ff 3201fe'))
  stringTable.strings[1] = 'x'
  assert.equal(hex(stringTable.encode()), '32003201783201fe')
})

test('dedup on a decoded table with duplicates gives the first index', () => {
  assert.equal(Profile.decode(bytes('3200 320161 3200')).stringTable.dedup(''), 0)
})

test('plain objects and nulls are encoded as the constructor would take them', () => {
  const profile = new Profile({ periodType: { type: 1 } })
  profile.sample.push({ value: [1], label: [{ key: 2 }] })
  Object.assign(profile, { periodType: null, comment: null, mapping: undefined, stringTable: null })
  assert.equal(hex(profile.encode()), '12071201011a0208023200')
})

test('what cannot be encoded is named by its path', () => {
  const broken = change => () => {
    const profile = sampleProfile(ours)
    change(profile)
    profile.encode()
  }
  const at = path => ({ name: 'TypeError', code: 'ERR_PPROF_INVALID_ARGUMENT', path })
  assert.throws(
    broken(profile => profile.sample[2].label.push(7)),
    at('Profile.sample[2].label[1]'),
  )
  assert.throws(
    broken(profile => (profile.sample[1].value = 5)),
    at('Profile.sample[1].value'),
  )
  assert.throws(
    broken(profile => (profile.sample[1].locationId = 'a long string of text')),
    at('Profile.sample[1].locationId'),
  )
  assert.throws(
    broken(profile => (profile.stringTable.strings[2] = 5)),
    at('Profile.stringTable[2]'),
  )
  assert.throws(
    broken(profile => (profile.stringTable = ['', 'a'])),
    at('Profile.stringTable'),
  )
})

for (const [version, peer] of PEERS) {
  test(`our parts and those of pprof-format ${version} work inside each other`, async () => {
    const expected = sampleProfile(peer).encode()
    for (const [outer, inner] of [
      [ours, peer],
      [peer, ours],
    ]) {
      const mixed = Object.assign(new outer.Profile(), sampleProfile(inner))
      assert.deepEqual(mixed.encode(), expected)
      assert.deepEqual(await mixed.encodeAsync(), expected)
      assert.deepEqual(new outer.Profile(sampleProfile(inner)).encode(), expected)
      const { stringTable } = inner.Profile.decode(bytes('3200 3201ff'))
      assert.equal(hex(new outer.Profile({ stringTable }).encode()), '32003201ff')
    }
  })
}

test('a getter that encodes in the middle of an encode corrupts neither', () => {
  const [outer, inner] = [sampleProfile(ours, 3000), sampleProfile(ours, 2000)]
  const expected = [outer.encode(), inner.encode()]
  let nested
  Object.defineProperty(outer.sample[1500], 'value', { get: () => ((nested = inner.encode()), [2500]) })
  assert.deepEqual([outer.encode(), nested], expected)
  assert.equal(hex(new Sample({ value: [1] }).encode()), '120101')
})
