'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const peer = require('pprof-format-2.4.0')
const peerOtel = require('pprof-format-2.4.0/otel')
const pprof = require('../../index.js')
const otel = require('../../js/otel/index.js')
const { bytes, hex } = require('../helpers/bytes.js')
const { arbitraryProfile, sampleProfile } = require('../helpers/profiles.js')
const { Random, forSeeds } = require('../helpers/random.js')
const { resolve } = require('../helpers/resolve.js')
const { scratch } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')

const { fromPprof, fromPprofAsync, fromPprofToBytes, fromPprofToBytesAsync, toPprof, toPprofAsync } = otel

const scopeOf = request => request.resourceProfiles[0].scopeProfiles[0]

/** Any profile, with the date and the period that conversion would otherwise add. */
function completeProfile(random) {
  const profile = arbitraryProfile(random)
  profile.timeNanos = 1798197718863000064n
  profile.period ||= 1
  profile.periodType ??= profile.sampleType[0]
  return profile
}

test('profiles come back whole, alone or sharing a dictionary', () => {
  forSeeds(300, random => {
    const profiles = [completeProfile(random), ...random.list(2, () => completeProfile(random))]
    const encoded = fromPprofToBytes(profiles)
    assert.deepEqual(toPprof(encoded).map(resolve), profiles.map(resolve))
    assert.equal(hex(peerOtel.ExportProfilesServiceRequest.decode(encoded).encode()), hex(encoded))
  })
})

test('go tool pprof shows the same before and after', needsGo(), () => {
  for (let seed = 1; seed <= 8; seed++) {
    const profile = completeProfile(new Random(seed))
    const folder = scratch({ before: profile.encodeGzip(), after: toPprof(fromPprof(profile))[0].encodeGzip() })
    for (const report of ['-top', '-tags', '-traces', '-comments']) {
      assert.equal(
        goPprof([report, path.join(folder, 'after')]),
        goPprof([report, path.join(folder, 'before')]),
        `${report}, seed ${seed}`,
      )
    }
  }
})

test('the dictionary starts with zero values, holds each value once, and no sample repeats a key', () => {
  forSeeds(30, random => {
    const profile = arbitraryProfile(random)
    const request = fromPprof([profile, profile])
    const { stringTable, ...tables } = request.dictionary
    for (const entries of [
      stringTable.strings,
      ...Object.values(tables).map(table => table.map(entry => hex(entry.encode()))),
    ]) {
      assert.equal(entries[0], '')
      assert.equal(new Set(entries).size, entries.length)
    }
    assert.deepEqual(request.dictionary, fromPprof(profile).dictionary)
    for (const { attributeIndices } of scopeOf(request).profiles[0].samples) {
      assert.equal(
        new Set(attributeIndices.map(index => tables.attributeTable[index].keyStrindex)).size,
        attributeIndices.length,
      )
    }
  })
})

test('the default sample type comes first, and the scope records the order', () => {
  const sampleTypes = ['a', 'b', 'c'].map(type => ({ type, unit: 'count' }))
  const request = fromPprof(new pprof.ProfileBuilder({ sampleTypes, defaultSampleType: 'b' }))
  const { scope, profiles } = scopeOf(request)
  assert.deepEqual(
    profiles.map(({ sampleType }) => request.dictionary.stringTable.strings[sampleType.typeStrindex]),
    ['b', 'a', 'c'],
  )
  assert.deepEqual(scope.attributes, [
    new otel.KeyValue({
      key: 'pprof.scope.sample_type_order',
      value: { arrayValue: { values: [{ intValue: 1 }, { intValue: 0 }, { intValue: 2 }] } },
    }),
    new otel.KeyValue({ key: 'pprof.scope.default_sample_type', value: { stringValue: 'b' } }),
  ])
})

test('a profile with no sample types gets one, and invalid UTF-8 becomes U+FFFD', () => {
  const { sampleTypes, samples, comments } = resolve(toPprof(fromPprof(bytes('3200 3201ff 6005 6a0101')))[0])
  assert.deepEqual([sampleTypes, samples, comments], [['samples/count'], [], ['\ufffd']])
})

test('every kind of source and every twin gives the same request', async () => {
  const profile = sampleProfile(pprof)
  const expected = fromPprofToBytes(profile)
  const { ProfileReader } = require('../../js/reader/index.js')
  for (const source of [
    profile,
    [profile],
    profile.encodeGzip(),
    profile.encode().buffer,
    sampleProfile(peer),
    ProfileReader.from(profile),
  ]) {
    for (const result of [
      fromPprof(source).encode(),
      (await fromPprofAsync(source)).encode(),
      await fromPprofToBytesAsync(source),
    ]) {
      assert.deepEqual(result, expected)
    }
  }
  assert.ok(fromPprof(profile) instanceof otel.ExportProfilesServiceRequest)
  for (const request of [
    expected,
    fromPprof(profile),
    fromPprof(profile).encodeGzip(),
    peerOtel.ProfilesData.decode(expected),
  ]) {
    assert.deepEqual(await toPprofAsync(request), toPprof(expected))
  }
})

test('the asynchronous twins read their input at the call', async () => {
  const [profile, encoded] = [sampleProfile(pprof), sampleProfile(pprof).encode()]
  const expected = fromPprofToBytes([profile, encoded])
  const pending = fromPprofToBytesAsync([profile, encoded])
  profile.sample.length = 0
  encoded.fill(0)
  assert.deepEqual(await pending, expected)
})

test('options set the resource and the scope', () => {
  const resourceAttributes = {
    name: 'a',
    pid: 7,
    load: 0.5,
    up: true,
    tags: ['x'],
    nested: { id: 2n ** 60n },
    skipped: undefined,
  }
  const request = fromPprof(sampleProfile(pprof), {
    resourceAttributes,
    scope: { name: 'mine', version: '2', attributes: { a: 'b' } },
  })
  assert.deepEqual(
    request.resourceProfiles[0].resource,
    new otel.Resource({
      attributes: Object.entries({
        name: { stringValue: 'a' },
        pid: { intValue: 7 },
        load: { doubleValue: 0.5 },
        up: { boolValue: true },
        tags: { arrayValue: { values: [{ stringValue: 'x' }] } },
        nested: { kvlistValue: { values: [{ key: 'id', value: { intValue: 2n ** 60n } }] } },
      }).map(([key, value]) => ({ key, value })),
    }),
  )
  const { name, version, attributes } = scopeOf(request).scope
  assert.deepEqual([name, version, attributes[0].key], ['mine', '2', 'a'])
  assert.throws(() => fromPprof([], { resourceAttributes: { a: [null] } }), {
    name: 'TypeError',
    path: 'resourceAttributes.a[0]',
  })
})

test("dd-trace's labels become timestamps and links, and toPprof can make them again", () => {
  const builder = new pprof.ProfileBuilder({
    sampleTypes: [{ type: 'wall', unit: 'ns' }],
    timeNanos: 900,
    durationNanos: 100,
  })
  const traceId = '0123456789abcdef0123456789abcdef'
  builder.addSample([], [1], { end_timestamp_ns: 810, 'span id': 255, 'trace id': traceId })
  builder.addSample([], [2], { end_timestamp_ns: 820, 'span id': '255', 'trace id': traceId })
  builder.addSample([], [3], { end_timestamp_ns: 830, 'span id': 255 })

  const request = fromPprof(builder)
  const { samples, timeUnixNano } = scopeOf(request).profiles[0]
  assert.equal(timeUnixNano, 800)
  assert.deepEqual(
    samples.map(sample => [sample.values, sample.timestampsUnixNano, sample.linkIndex, sample.attributeIndices.length]),
    [
      [[1], [810], 1, 0],
      [[2], [820], 1, 0],
      [[3], [830], 0, 1],
    ],
  )
  assert.deepEqual(Object.values(request.dictionary.linkTable[1]).map(hex), [traceId, '00000000000000ff'])
  assert.deepEqual(fromPprof(builder, { datadog: true }), request)

  const back = resolve(toPprof(request, { datadog: true })[0])
  assert.deepEqual(back.numbers, [1, 900, 100])
  assert.deepEqual(back.samples[1].labels, [
    ['end_timestamp_ns', 820, ''],
    ['span id', 255, ''],
    ['trace id', traceId],
  ])
  assert.deepEqual(resolve(toPprof(request)[0]).samples[0].labels, [
    ['span_id', '00000000000000ff'],
    ['timestamp_ns', 810, ''],
    ['trace_id', traceId],
  ])
})

test('labels that only share their keys with a link stay as they are', () => {
  const builder = new pprof.ProfileBuilder({ sampleTypes: [{ type: 'wall', unit: 'ns' }] })
  builder.addSample([], [1], { span_id: 7, trace_id: 'abc' })
  const [{ labels }] = resolve(toPprof(fromPprof(builder))[0]).samples
  assert.deepEqual(labels, [
    ['span_id', 7, ''],
    ['trace_id', 'abc'],
  ])
})

function foreign(profiles, dictionary = {}, scope = undefined) {
  const stringTable = new otel.StringTable()
  for (const text of ['key', 'cpu']) stringTable.dedup(text)
  return { resourceProfiles: [{ scopeProfiles: [{ scope, profiles }] }], dictionary: { stringTable, ...dictionary } }
}

test("other producers' profiles stay apart, and each timestamp without a value counts once", () => {
  const profiles = toPprof(
    foreign([
      { samples: [{ timestampsUnixNano: [5, 6] }] },
      { sampleType: { typeStrindex: 2 }, samples: [{ values: [7, 8] }] },
    ]),
  )
  assert.deepEqual(
    profiles.map(profile => profile.sample.map(sample => sample.value)),
    [
      [[1], [1]],
      [[7], [8]],
    ],
  )
})

test('samples that no longer line up keep their totals', () => {
  const order = {
    key: 'pprof.scope.sample_type_order',
    value: { arrayValue: { values: [{ intValue: 1 }, { intValue: 0 }] } },
  }
  const [profile] = toPprof(
    foreign(
      [{ samples: [{ values: [1] }, { values: [2] }] }, { samples: [{ values: [30] }] }],
      {},
      { attributes: [order] },
    ),
  )
  assert.deepEqual(
    profile.sample.map(sample => sample.value),
    [
      [30, 0],
      [0, 1],
      [0, 2],
    ],
  )
})

test('attributes that pprof has no type for become text', () => {
  const values = [
    { boolValue: true },
    { doubleValue: 1.5 },
    { doubleValue: -Infinity },
    { bytesValue: bytes('00ff') },
    { stringValueStrindex: 2 },
    { kvlistValue: { values: [{ key: 'in', value: { intValue: 4 } }] } },
  ]
  const attributeTable = [{}, { keyStrindex: 1, value: { arrayValue: { values } } }]
  const [profile] = toPprof(foreign([{ samples: [{ values: [1], attributeIndices: [1] }] }], { attributeTable }))
  assert.deepEqual(resolve(profile).samples[0].labels, [
    ...['true', '1.5', '-inf', '00ff', 'cpu'].map(text => ['key', text]),
    ['key.in', 4, ''],
  ])
})

test('an index outside its table is an error that names it', () => {
  const stackTable = [{}, { locationIndices: [1] }]
  for (const [sample, dictionary, table] of [
    [{ stackIndex: 9 }, {}, 'stackTable'],
    [{ linkIndex: 9 }, {}, 'linkTable'],
    [{ attributeIndices: [9] }, {}, 'attributeTable'],
    [{ attributeIndices: [1] }, { attributeTable: [{}, { keyStrindex: 9, value: {} }] }, 'stringTable'],
    [{ stackIndex: 1 }, { stackTable: [{}, { locationIndices: [-9] }] }, 'locationTable'],
    [{ stackIndex: 1 }, { stackTable, locationTable: [{}, { mappingIndex: 9 }] }, 'mappingTable'],
    [{ stackIndex: 1 }, { stackTable, locationTable: [{}, { lines: [{ functionIndex: 9 }] }] }, 'functionTable'],
  ]) {
    assert.throws(() => toPprof(foreign([{ samples: [{ values: [1], ...sample }] }], dictionary)), {
      code: 'ERR_PPROF_INVALID_PROFILE',
      path: 'resourceProfiles[0].scopeProfiles[0].profiles[0].samples[0]',
      message: new RegExp(`index -?9 is outside dictionary.${table}`),
    })
  }
  assert.throws(
    () => toPprof(foreign([{ samples: [{ values: [1], timestampsUnixNano: [1, 2] }] }])),
    /1 values and 2 timestamps/,
  )
})

test('an invalid pprof profile is an error that names the item', () => {
  for (const [change, message] of [
    [profile => profile.sample[1].locationId.push(9), /sample\[1].locationId\[2]: no location has id 9/],
    [profile => profile.sample[1].value.push(9), /sample\[1]: 2 values for 1 sample types/],
    [profile => (profile.sample[1].label[0].key = 99), /sample\[1].label\[0].key: string 99 is outside/],
    [profile => (profile.function[1].id = 1), /function\[1]: duplicate function id 1/],
  ]) {
    const profile = sampleProfile(pprof)
    change(profile)
    assert.throws(() => fromPprof(profile), { code: 'ERR_PPROF_INVALID_PROFILE', message })
    assert.throws(() => fromPprof([sampleProfile(pprof), profile]), /^Error: source\[1]\.Profile\./)
  }
})

test('what is not a source is refused', async () => {
  const profile = sampleProfile(pprof)
  for (const input of [profile, profile.encodeGzip()]) assert.throws(() => toPprof(input), /fromPprof/)
  const [withoutDictionary] = scopeOf(fromPprof(profile)).profiles
  assert.throws(() => fromPprof(withoutDictionary), { name: 'TypeError', message: /whole OTLP request/ })
  assert.throws(() => fromPprof(Buffer.from('{"name":"app"}')), { code: 'ERR_PPROF_WRONG_FORMAT' })
  await assert.rejects(fromPprofAsync(5), TypeError)
  await assert.rejects(toPprofAsync({}), TypeError)
})

test('a small request that would expand without end is refused', () => {
  const stackTable = [{}, { locationIndices: Array(100_000).fill(0) }]
  const request = foreign([{ samples: [{ stackIndex: 1, values: Array(100_000).fill(1) }] }], { stackTable })
  assert.throws(() => toPprof(request), { name: 'RangeError', code: 'ERR_PPROF_TOO_LARGE' })
  assert.throws(() => fromPprof(sampleProfile(pprof, 1000), { maxMemory: 10_000 }), /maxMemory/)
})
