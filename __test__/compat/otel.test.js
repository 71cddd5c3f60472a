// What OTLP's messages add: defaults, oneofs, nesting and mistaken pprof.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const zlib = require('node:zlib')
const peer = require('pprof-format-2.4.0/otel')
const pprof = require('../../index.js')
const otel = require('../../js/otel/index.js')
const { bytes, delimited, hex } = require('../helpers/bytes.js')
const { sampleProfile } = require('../helpers/profiles.js')

const { AnyValue, ExportProfilesServiceRequest, ProfilesData, ProfilesDictionary } = otel

const request = () => ({
  resourceProfiles: [{ scopeProfiles: [{ profiles: [{ period: 2n ** 40n, samples: [{ values: [1] }] }] }] }],
  dictionary: {},
})

test('shares its StringTable with the main entry, and has named ESM exports', async () => {
  assert.equal(otel.StringTable, pprof.StringTable)
  const imported = await import('../../js/otel/index.js')
  for (const name of Object.keys(otel)) assert.equal(imported[name], otel[name], name)
})

test('each table of a dictionary starts with its zero entry', () => {
  assert.equal(hex(new ProfilesDictionary().encode()), '0a0012001a0022002a0032003a00')
  assert.deepEqual(ProfilesDictionary.decode(bytes('')), new ProfilesDictionary())
  assert.equal(ProfilesDictionary.decode(bytes('3a00 3a00')).stackTable.length, 2)
})

test('a oneof member is written even when it is zero, and two are refused', () => {
  assert.deepEqual(
    [{ stringValue: '' }, { boolValue: false }, { intValue: 0 }, {}].map(data => hex(new AnyValue(data).encode())),
    ['0a00', '1000', '1800', ''],
  )
  assert.throws(() => new AnyValue({ intValue: 1, boolValue: true }), {
    name: 'TypeError',
    message: /boolValue and intValue/,
  })
})

test('nesting is limited to 100 levels both ways, which also stops a cycle', () => {
  const nest = levels =>
    Array.from({ length: levels - 1 }).reduce(
      value => new AnyValue({ arrayValue: { values: [value] } }),
      new AnyValue(),
    )
  const encodeNested = levels =>
    Array.from({ length: levels - 1 }).reduce(value => delimited(5, delimited(1, value)), Buffer.alloc(0))
  assert.equal(hex(nest(100).encode()), hex(encodeNested(100)))
  assert.deepEqual(AnyValue.decode(encodeNested(100)), nest(100))
  const tooDeep = { name: 'RangeError', code: 'ERR_PPROF_TOO_DEEP' }
  for (const levels of [101, 1000]) {
    assert.throws(() => nest(levels).encode(), tooDeep)
    assert.throws(() => AnyValue.decode(encodeNested(levels)), tooDeep)
    assert.throws(() => AnyValue.decodeInput(encodeNested(levels)), tooDeep)
  }
  const cycle = nest(2)
  cycle.arrayValue.values.push(cycle)
  assert.throws(() => cycle.encode(), tooDeep)
})

test('a request has the asynchronous methods, gzip and the decode options', async () => {
  const expected = new peer.ExportProfilesServiceRequest(request()).encode()
  const mine = ExportProfilesServiceRequest.create(request())
  assert.deepEqual(await mine.encodeAsync(), expected)
  assert.equal(hex(zlib.gunzipSync(await mine.encodeGzipAsync())), hex(expected))
  const decoded = await ExportProfilesServiceRequest.decodeAsync(mine.encodeGzip(), { integers: 'safe' })
  assert.ok(decoded instanceof ExportProfilesServiceRequest && decoded instanceof ProfilesData)
  assert.equal(decoded.resourceProfiles[0].scopeProfiles[0].profiles[0].period, 2 ** 40)
  assert.throws(() => ProfilesData.decode(expected, { maxBytes: 3 }), { code: 'ERR_PPROF_TOO_LARGE' })
  assert.equal(await mine.dictionary._encodeToBufferAsync(new Uint8Array(20), 2), 16)
})

test("our table works inside pprof-format's dictionary, and theirs inside ours", () => {
  for (const [outer, inner] of [
    [otel, peer],
    [peer, otel],
  ]) {
    const stringTable = new inner.StringTable()
    stringTable.dedup('a')
    assert.equal(hex(new outer.ProfilesDictionary({ stringTable }).encode()), '0a0012001a0022002a002a016132003a00')
  }
})

test('a pprof Profile where OTLP is wanted points to fromPprof', () => {
  const profile = sampleProfile(pprof)
  const pushed = new otel.ScopeProfiles()
  pushed.profiles.push(profile)
  for (const mistake of [
    () => new ExportProfilesServiceRequest(profile),
    () => otel.Profile.create(profile),
    () => new ProfilesData({ resourceProfiles: [profile] }),
    () => new otel.ScopeProfiles({ profiles: [profile] }),
    () => pushed.encode(),
  ]) {
    assert.throws(mistake, { name: 'TypeError', message: /fromPprof/ })
  }
})
