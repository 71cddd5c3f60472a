'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const {
  ExportProfilesServiceRequest,
  ProfilesData,
  StringTable,
  fromPprof,
  fromPprofToBytes,
  toPprof,
} = require('../../js/otel/index.js')
const { ProfileReader, validate } = require('../../js/reader/index.js')
const { fromCpuProfile } = require('../../js/v8/index.js')
const { workspace } = require('../cli/run.js')
const { asSaved, read, readJson, rows } = require('../formats/fixtures.js')
const { arbitraryProfile } = require('../helpers/profiles.js')
const { Random } = require('../helpers/random.js')
const { resolve } = require('../helpers/resolve.js')
const { service, stacks } = require('../reader/fixtures.js')
const { fromStacks } = require('../v8/fixtures.js')

const STRINGS = [
  '',
  'cpu',
  'wall',
  'nanoseconds',
  'work',
  'core',
  'pprof.profile.comment.10',
  'pprof.profile.comment.2',
]

/** The bytes of a field that holds up to 127 bytes. */
const within = (field, inner) => [(field << 3) | 2, inner.length, ...inner]

/** In the JSON form. Each profile is `[type, start, duration]`, with one sample of 5. */
const request = (profiles, more) => ({
  resourceProfiles: [
    {
      scopeProfiles: [
        {
          profiles: profiles.map(([type, start, duration]) => ({
            sampleType: { typeStrindex: STRINGS.indexOf(type), unitStrindex: 3 },
            samples: [{ stackIndex: 1, values: ['5'] }],
            timeUnixNano: start,
            durationNano: duration,
            ...more,
          })),
        },
      ],
    },
  ],
  dictionary: {
    stringTable: STRINGS,
    functionTable: [{}, { nameStrindex: 4 }],
    locationTable: [{}, { lines: [{ functionIndex: 1 }] }],
    stackTable: [{}, { locationIndices: [1] }],
    linkTable: [{}, { traceId: '5B8EFFF798038103D269B633813FC60C', spanId: 'eee19b7ec3c1b174' }],
    attributeTable: [
      {},
      { keyStrindex: 5, value: { intValue: '0' } },
      { keyStrindex: 6, value: { stringValue: 'later' } },
      { keyStrindex: 7, value: { stringValue: 'sooner' } },
    ],
  },
})

test('reads OTLP/JSON however it was saved, and a request on each line', () => {
  const samples = [
    { stack_index: '1', values: ['9007199254740993', 1e3], linkIndex: 1, timestampsUnixNano: null, future: [{}] },
  ]
  const text = JSON.stringify(request([['cpu', '1700000000000000001', 2]], { samples }), null, 1)
  for (const saved of asSaved(text)) {
    const reader = read(saved)
    assert.deepEqual(
      [reader.info().format, reader.info().timeNanos, reader.folded()],
      ['otlp', 1700000000000000001n, 'work 9007199254741993\n'],
    )
    assert.equal(reader.top({ by: 'trace_id' })[0].name, '5b8efff798038103d269b633813fc60c')
  }
  assert.equal(toPprof(Buffer.from(`${text}\n${text}`)).length, 2)
  assert.throws(() => read(text.replace('"1"', '"1.5"')), /samples\[0].stackIndex: expected an integer of type int32/)
  assert.throws(() => read(text.replace('eee19', 'xyz19')), /linkTable\[1].spanId: expected hex digits/)
  assert.throws(
    () => read(`{"resourceProfiles":[{"resource":{"attributes":[{"value":${'{"arrayValue":{"values":['.repeat(1e5)}`),
    { code: 'ERR_PPROF_TOO_DEEP' },
  )
})

test('writes OTLP/JSON that holds what the protobuf does', () => {
  const random = new Random(7)
  for (let round = 0; round < 50; round++) {
    const profile = arbitraryProfile(random)
    profile.timeNanos ||= 1
    assert.deepEqual(toPprof(fromPprofToBytes(profile, { encoding: 'json' })), toPprof(fromPprofToBytes(profile)))
  }
  const linked = stacks(
    [['f', [1, 2], { trace_id: 'ab'.repeat(16), span_id: 'cd'.repeat(8), timestamp_ns: 9 }]],
    undefined,
    { timeNanos: 5 },
  )
  const resourceAttributes = { a: [1, 1.5, -Infinity, true, Buffer.from([255]), 'é"'] }
  const {
    resourceProfiles: [{ resource, scopeProfiles }],
    dictionary,
  } = JSON.parse(Buffer.from(fromPprofToBytes(linked, { encoding: 'json', resourceAttributes })))
  assert.deepEqual(scopeProfiles[0].profiles[0].samples, [
    { stackIndex: 1, linkIndex: 1, values: ['2'], timestampsUnixNano: ['9'] },
  ])
  assert.deepEqual(dictionary.linkTable, [{}, { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) }])
  assert.deepEqual(resource.attributes[0].value.arrayValue.values, [
    { intValue: '1' },
    { doubleValue: 1.5 },
    { doubleValue: '-Infinity' },
    { boolValue: true },
    { bytesValue: '/w==' },
    { stringValue: 'é"' },
  ])
})

test('refuses joined requests and older layouts', () => {
  const one = fromPprofToBytes(service())
  const joined = Buffer.concat([one, one])
  assert.throws(() => toPprof(joined), { message: new RegExp(`concatenated.* at byte ${one.length}$`) })
  assert.match(validate(joined)[0].message, /concatenated/)
  assert.equal(ProfilesData.decode(joined).resourceProfiles.length, 2)
  // Values in field 2, without and with attributes in field 3.
  for (const sample of [within(2, [5]), [...within(2, [1]), ...within(3, [1]), ...within(5, Buffer.alloc(8))]]) {
    const older = Buffer.concat([
      Buffer.from(within(1, within(2, within(2, within(2, sample))))),
      new ExportProfilesServiceRequest({ dictionary: {} }).encode(),
    ])
    assert.throws(() => read(older), { code: 'ERR_PPROF_WRONG_FORMAT', message: /older layout.*1\.10/ })
  }
  assert.throws(() => readJson(request([['cpu']], { sample: [] })), /older layout/)
})

/** A request in protobuf with one profile, whose samples are given as the bytes of their fields. */
function withSamples(...samples) {
  const profile = [...within(1, [8, 1]), ...samples.flatMap(sample => within(2, sample))]
  const stringTable = new StringTable()
  const attribute = key => ({ keyStrindex: stringTable.dedup(key), value: { stringValue: 'x' } })
  const attributeTable = [{}, attribute('a'), attribute('b')]
  const linkTable = [{}, { spanId: Buffer.alloc(8, 1) }]
  const dictionary = new ProfilesData({ dictionary: { stringTable, attributeTable, linkTable } })
  return Buffer.from([...within(1, within(2, within(2, profile))), ...dictionary.encode()])
}

const times = count => within(5, Array(8 * count).fill(1))

test('a request that the layouts of 1.9 and 1.10 read differently says so', () => {
  const ambiguous = [
    // In 1.9 these are values with their times, a value with a link, and a time with a link.
    withSamples([...within(2, [2]), ...times(1)], [...within(2, [1, 2]), ...times(2)]),
    withSamples([...within(2, [2]), 4 << 3, 1]),
    withSamples([4 << 3, 1, ...times(1)]),
  ]
  const said = /1\.10.*1\.8 and 1\.9.*values are wrong/
  for (const contents of ambiguous) {
    assert.match(read(contents).warnings[0], said)
    assert.match(resolve(toPprof(contents)[0]).comments[0], said)
    assert.match(read(fromPprofToBytes(contents)).info().comments[0], said)
  }
  assert.match(workspace({ old: ambiguous[0] }).run('top old').stderr, said)
})

test('a request that shows its layout, or reads the same in both, has no warning', () => {
  const doubtful = [...within(2, [2]), ...times(1)]
  for (const contents of [
    withSamples(times(2)),
    withSamples(doubtful, within(4, [5])),
    withSamples(doubtful, [3 << 3, 1, ...times(1)]),
    withSamples(doubtful, [...within(2, [1, 2]), ...times(3)]),
  ]) {
    assert.deepEqual([read(contents).warnings, read(contents).info().comments], [[], []])
  }
})

test('values of 1.9 that cannot be attributes are blamed on the layout', () => {
  assert.throws(() => read(withSamples([...within(2, [99]), ...times(1)])), {
    code: 'ERR_PPROF_WRONG_FORMAT',
    message: /older layout.*samples\[0]: index 99 is outside dictionary.attributeTable/,
  })
})

test('profiles that share a window count its time once, and the first is the default', () => {
  for (const [profiles, duration] of [
    [
      [
        ['cpu', 10, 5],
        ['wall', 10, 5],
        ['wall', 12, 5],
      ],
      7n,
    ],
    [
      [
        ['cpu', 10, 5],
        ['cpu', 20, 5],
      ],
      10n,
    ],
    [
      [
        ['cpu', 0, 5],
        ['wall', 0, 5],
        ['cpu', 0, 2],
      ],
      7n,
    ],
  ]) {
    const reader = readJson(request(profiles))
    assert.deepEqual([reader.info().durationNanos, reader.defaultSampleType], [duration, 'cpu'])
  }
  const ordered = request([['cpu'], ['wall']])
  ordered.resourceProfiles[0].scopeProfiles[0].scope = {
    attributes: [
      { key: 'pprof.scope.sample_type_order', value: { arrayValue: { values: [{ intValue: 0 }, { intValue: 1 }] } } },
    ],
  }
  assert.equal(readJson(ordered).defaultSampleType, 'cpu')
})

test('reads numbered comments, and an attribute that is 0', () => {
  const reader = readJson(
    request([['cpu']], { attributeIndices: [2, 3], samples: [{ stackIndex: 1, values: [5], attributeIndices: [1] }] }),
  )
  assert.deepEqual(
    [reader.info().comments, rows(reader, { by: 'core' }), reader.filter({ labels: { core: 0 } }).total()],
    [['sooner', 'later'], [['0', 5]], 5n],
  )
})

test('fromPprof undoes toPprof without moving the start', () => {
  const source = request([['cpu', 100, 50]], {
    samples: [{ stackIndex: 1, values: [5], linkIndex: 1, timestampsUnixNano: [120] }],
  })
  const [profile] = fromPprof(toPprof(Buffer.from(JSON.stringify(source)))).resourceProfiles[0].scopeProfiles[0]
    .profiles
  const [{ linkIndex, timestampsUnixNano, attributeIndices }] = profile.samples
  assert.deepEqual([profile.timeUnixNano, linkIndex, timestampsUnixNano, attributeIndices], [100, 1, [120], []])
})

test('a profile without a time can be given one', () => {
  const timeNanos = 1_700_000_000_000_000_000n
  const profile = fromStacks([['a']])
  const undated = ProfileReader.from(profile)
  for (const dated of [
    fromCpuProfile(profile, { timeNanos }),
    fromPprof(undated, { timeNanos }),
    ProfileReader.from(undated, { timeNanos }),
  ]) {
    assert.equal(ProfileReader.from(dated).info().timeNanos, timeNanos)
  }
  assert.equal(undated.info().timeNanos, 0n)
  const { run, at } = workspace({ a: JSON.stringify(profile) })
  assert.equal(run('convert a --time 2023-11-14T22:13:20Z -o a.otlp.json').stderr, '')
  assert.equal(ProfileReader.open(at('a.otlp.json')).info().timeNanos, timeNanos)
  assert.equal(
    JSON.parse(run(`convert a --to otlp-json --time ${timeNanos}`).stdout).resourceProfiles[0].scopeProfiles[0]
      .profiles[0].timeUnixNano,
    String(timeNanos),
  )
  for (const time of ['1700000000', '2026-02-30', '2026-04-31T12:00:00Z', '2026-13-01']) {
    assert.match(run(`convert a --time ${time}`).stderr, /expected "now", a date/)
  }
  assert.equal(run('convert a --time 2024-02-29T23:00:00-05:00 -o leap.otlp').stderr, '')
})
