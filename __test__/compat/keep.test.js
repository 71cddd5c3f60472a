// Behaviour of pprof-format that its consumers depend on.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const ours = require('../../index.js')
const { bytes, hex } = require('../helpers/bytes.js')

const { Label, Location, Mapping, Profile, Sample, StringTable, ValueType, emptyTableToken } = ours

test('runs on the back end that was asked for', () => {
  assert.equal(ours.backend, process.env.PPROF_FORMAT_NATIVE_BACKEND ?? 'native')
  assert.equal(ours.loadError, undefined)
})

test('CommonJS and ESM share one set of classes', async () => {
  const { default: whole, ...named } = await import('../../index.mjs')
  assert.equal(whole, ours)
  assert.deepEqual(named, { ...ours })
})

test('fields are plain own properties in declaration order', () => {
  const sample = new Sample({ label: [{ key: 1 }], value: [2] })
  assert.deepEqual(Object.keys({ ...sample }), ['locationId', 'value', 'label'])
  assert.deepEqual(Object.getOwnPropertyDescriptor(sample, 'value'), {
    value: [2],
    writable: true,
    enumerable: true,
    configurable: true,
  })
  assert.deepEqual(Sample.decode(sample.encode()), sample)
  const visited = []
  for (const key in new Profile().stringTable) visited.push(key)
  assert.deepEqual(visited, ['strings'])
})

test('a missing or falsy field becomes 0, false or []', () => {
  const location = new Location({ id: null, mappingId: NaN, address: 0n, line: null, isFolded: 0 })
  assert.deepEqual({ ...location }, { id: 0, mappingId: 0, address: 0, line: [], isFolded: false })
  assert.equal(new Mapping({ hasFunctions: 'yes' }).hasFunctions, true)
})

test('create returns an instance as it is, and message arrays are mapped through it', () => {
  const label = new Label({ key: 1 })
  const labels = [label, { key: 2 }]
  const sample = new Sample({ label: labels })
  assert.equal(Label.create(label), label)
  assert.notEqual(sample.label, labels)
  assert.equal(sample.label[0], label)
  assert.ok(sample.label[1] instanceof Label)
})

test('number arrays are shared, not copied', () => {
  const value = [1]
  const sample = new Sample({ value })
  value[0] = 9
  assert.equal(hex(sample.encode()), '120109')
})

test('typed arrays work as number lists, short or long', () => {
  for (const length of [2, 50]) {
    const numbers = Array.from({ length }, (_, index) => 300 * index)
    const expected = new Sample({ locationId: numbers, value: numbers }).encode()
    for (const list of [Uint32Array.from(numbers), Float64Array.from(numbers), BigInt64Array.from(numbers, BigInt)]) {
      assert.deepEqual(new Sample({ locationId: list, value: list }).encode(), expected)
    }
  }
  assert.equal(hex(new Sample({ value: Uint32Array.of(1, 300) }).encode()), '120301ac02')
})

test('a varint of up to four bytes is a number, and a longer one a bigint', () => {
  assert.equal(Profile.decode(bytes('B 60ffffff7f')).period, 268435455)
  assert.equal(Profile.decode(bytes('B 608080808001')).period, 268435456n)
})

test('odd numbers are coerced, in a field and in a short or long list', () => {
  const cases = [
    [NaN, 0],
    [Infinity, 0],
    [-Infinity, 0],
    [null, 0],
    [undefined, 0],
    ['abc', 0],
    [-0.5, 0],
    [1.9, 1],
    ['12', 12],
    [true, 1],
    [-1.9, -1n],
    [2 ** 64 + 4096, 4096],
    [2n ** 64n + 5n, 5],
    [-(2n ** 64n) - 1n, -1n],
    [1e300, 0],
  ]
  for (const [given, expected] of cases) {
    assert.equal(Label.decode(new Label({ num: given }).encode()).num, expected, String(given))
    assert.deepEqual(Sample.decode(new Sample({ value: [7n, given] }).encode()).value, [7, expected])
    const long = Sample.decode(new Sample({ locationId: [...Array(20).fill(1), given] }).encode())
    assert.equal(BigInt(long.locationId[20]), BigInt.asUintN(64, BigInt(expected)), String(given))
  }
  assert.equal(hex(new Sample({ value: Array(2) }).encode()), '12020000')
  assert.equal(hex(new Sample({ locationId: Array(20) }).encode()), '0a14' + '00'.repeat(20))
})

test('a NaN never picks up a bigint from an earlier call', () => {
  new Sample({ value: [5n, 6n] }).encode()
  assert.equal(hex(new Sample({ value: [NaN, NaN] }).encode()), '12020000')
  assert.throws(() => new Sample({ value: [5n, 6n], label: [{ key: Symbol('bad') }] }).encode(), TypeError)
  assert.equal(hex(new Sample({ value: [NaN, NaN] }).encode()), '12020000')
})

test('a time above 2^53 is written exactly as the double holds it', () => {
  assert.equal(Profile.decode(new Profile({ timeNanos: 1798197718863000064 }).encode()).timeNanos, 1798197718863000064n)
})

test('encode returns a plain Uint8Array that owns its memory', async () => {
  for (const encoded of [new Profile().encode(), await new Profile().encodeAsync(), new StringTable().encode()]) {
    assert.equal(Object.getPrototypeOf(encoded), Uint8Array.prototype)
    assert.equal(encoded.buffer.byteLength, 2)
  }
})

test('encodeAsync rejects and never throws', async () => {
  const broken = new Profile()
  broken.sample.push(null)
  await assert.rejects(broken.encodeAsync(), TypeError)
  await assert.rejects(new Profile().encodeAsync('buffer'), TypeError)
  await assert.rejects(new Profile().encodeAsync(new Uint8Array(1)), RangeError)
})

test('an absent periodType is an own undefined, and an absent stringTable a new table', () => {
  for (const profile of [new Profile(), Profile.decode(new Uint8Array(0))]) {
    assert.deepEqual(Object.getOwnPropertyDescriptor(profile, 'periodType')?.value, undefined)
    assert.ok(Object.keys(profile).includes('periodType'))
    assert.deepEqual(profile.stringTable.strings, [''])
  }
  assert.notEqual(new Profile().stringTable, new Profile().stringTable)
})

test('encode(buffer) fills and returns that buffer, and leaves its tail alone', async () => {
  for (const method of ['encode', 'encodeAsync']) {
    const buffer = Buffer.alloc(6, 255)
    assert.equal(await new Profile()[method](buffer), buffer)
    assert.equal(hex(buffer), '3200ffffffff')
  }
})

test('a buffer that is too small is a RangeError and stays as it was', () => {
  const buffer = Buffer.alloc(3, 255)
  assert.throws(() => new Profile({ period: 5 }).encode(buffer), {
    name: 'RangeError',
    code: 'ERR_PPROF_BUFFER_TOO_SMALL',
  })
  assert.equal(hex(buffer), 'ffffff')
})

test('dedup gives each string one index, and returns a number as it is', () => {
  const table = new StringTable()
  assert.deepEqual(
    ['a', 'b', 'a', '', 41].map(value => table.dedup(value)),
    [1, 2, 1, 0, 41],
  )
  assert.deepEqual(table.strings, ['', 'a', 'b'])
  assert.equal(new StringTable(emptyTableToken).dedup('a'), 0)
})

test('distinct lone surrogates get distinct indexes and encode as U+FFFD', () => {
  const table = new StringTable(emptyTableToken)
  assert.deepEqual([table.dedup('\ud83d'), table.dedup('\ude00')], [0, 1])
  assert.equal(hex(table.encode()), '3203efbfbd3203efbfbd')
})

test('NUL and a leading BOM survive', () => {
  const profile = new Profile()
  for (const text of ['a\0b', '\ufeffa']) profile.stringTable.dedup(text)
  assert.deepEqual(Profile.decode(profile.encode()).stringTable.strings, ['', 'a\0b', '\ufeffa'])
})

test('invalid UTF-8 reads as U+FFFD and encodes back to its own bytes', () => {
  const profile = Profile.decode(bytes('B 3201ff 3202e282'))
  assert.deepEqual(profile.stringTable.strings, ['', '\ufffd', '\ufffd'])
  assert.deepEqual(profile.encode(), bytes('B 3201ff 3202e282'))
})

test('repeated numbers may be packed, unpacked or both', () => {
  assert.deepEqual(Sample.decode(bytes('10011002')).value, [1, 2])
  assert.deepEqual(Sample.decode(bytes('1001 12020203 0801 1004')).value, [1, 2, 3, 4])
})

test('unknown fields and wrong wire types are skipped', () => {
  assert.equal(Profile.decode(bytes('B 800107 6005')).period, 5)
  assert.equal(Profile.decode(bytes('B 6005 620107 610102030405060708 6501020304')).period, 5)
})

test('a repeated periodType is merged', () => {
  assert.deepEqual(Profile.decode(bytes('B 5a020801 5a021002')).periodType, new ValueType({ type: 1, unit: 2 }))
})

test('an empty sub-message is written', () => {
  assert.equal(hex(new Profile({ sampleType: [{}], period: 5 }).encode()), '0a0032006005')
  assert.equal(hex(new Profile({ periodType: {} }).encode()), '32005a00')
})

test('the codec does not judge meaning', () => {
  assert.deepEqual(Profile.decode(new Profile({ sample: [{ locationId: [99] }] }).encode()).sample[0].locationId, [99])
  assert.deepEqual(Profile.decode(new Uint8Array(0)), new Profile())
})

test('decode takes a range, and makes the class that it was called on', () => {
  class Timed extends Label {}
  const label = Timed.decode(bytes('ff 0801 1002'), 1, 3)
  assert.ok(label instanceof Timed)
  assert.deepEqual({ ...label }, { key: 1, str: 0, num: 0, numUnit: 0 })
})
