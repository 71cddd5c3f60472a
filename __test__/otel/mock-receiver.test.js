// The mock must refuse what the receivers do, or the tests that rely on it prove nothing.
'use strict'

const assert = require('node:assert/strict')
const { once } = require('node:events')
const { test } = require('node:test')
const { gzipSync } = require('node:zlib')
const pprof = require('pprof-format-2.4.0')
const otel = require('pprof-format-2.4.0/otel')
const { OTLP_PATH, startMockReceiver } = require('../helpers/mock-receiver.js')
const { SECOND, nanosNow, postTo } = require('./fixtures.js')

const list = (length, make) => Array.from({ length }, (_, index) => make(index))

async function start(t, options) {
  const receiver = await startMockReceiver(options)
  t.after(() => receiver.close())
  return receiver
}

/** A valid request, after `change` has been given its parts. */
function request(change = () => {}) {
  const stringTable = new otel.StringTable()
  const kind = (type, unit) => ({ typeStrindex: stringTable.dedup(type), unitStrindex: stringTable.dedup(unit) })
  const sample = { values: [5], attributeIndices: [] }
  const wall = kind('wall', 'nanoseconds')
  const times = { timeUnixNano: nanosNow(), durationNano: 10 }
  const profile = { sampleType: wall, periodType: wall, period: 1, ...times, samples: [sample] }
  const scope = { scope: {}, profiles: [profile] }
  const dictionary = { stringTable, attributeTable: [{}] }
  const fields = { resourceProfiles: [{ resource: {}, scopeProfiles: [scope] }], dictionary }
  const label = (key, stringValue, to = sample) => {
    to.attributeIndices.push(dictionary.attributeTable.length)
    dictionary.attributeTable.push({ keyStrindex: stringTable.dedup(key), value: { stringValue } })
    return to
  }
  change({ fields, dictionary, scope, profile, sample, kind, label })
  return new otel.ExportProfilesServiceRequest(fields).encode()
}

/** A valid pprof profile with these sample types. */
function profileOf(types, change = () => {}) {
  const stringTable = new pprof.StringTable()
  const sampleType = types.map(([type, unit]) => ({ type: stringTable.dedup(type), unit: stringTable.dedup(unit) }))
  const fields = { stringTable, sampleType, periodType: sampleType.at(-1), sample: [{ value: types.map(() => 5) }] }
  change(fields)
  return new pprof.Profile(fields).encode()
}

const WALL = [
  ['samples', 'count'],
  ['wall', 'nanoseconds'],
]

const OTLP_FAULTS = [
  [
    'collector',
    400,
    /outside the stack table/,
    ({ sample }) => {
      sample.stackIndex = 1
    },
  ],
  [
    'collector',
    400,
    /zero entry/,
    ({ dictionary }) => {
      dictionary.functionTable = [{ startLine: 1 }]
    },
  ],
  [
    'collector',
    400,
    /neither values nor/,
    ({ sample }) => {
      sample.values = []
    },
  ],
  [
    'collector',
    400,
    /unequally many/,
    ({ sample }) => {
      sample.timestampsUnixNano = [1, 2]
    },
  ],
  [
    'collector',
    400,
    /outside its profile/,
    ({ sample, profile }) => {
      sample.timestampsUnixNano = [profile.timeUnixNano + 10n]
    },
  ],
  ['contrib', 400, /one scope/, ({ fields, scope }) => fields.resourceProfiles[0].scopeProfiles.push(scope)],
  [
    'contrib',
    400,
    /different shapes/,
    ({ profile }) => {
      profile.samples.push({ timestampsUnixNano: [profile.timeUnixNano] })
    },
  ],
  [
    'parca',
    400,
    /no samples/,
    ({ profile }) => {
      profile.samples = []
    },
  ],
  [
    'pyroscope',
    400,
    /dictionary/,
    ({ fields }) => {
      delete fields.dictionary
    },
  ],
  [
    'pyroscope',
    400,
    /resource/,
    ({ fields }) => {
      fields.resourceProfiles = []
    },
  ],
  [
    'pyroscope',
    400,
    /sample type/,
    ({ profile }) => {
      delete profile.sampleType
    },
  ],
  ['pyroscope', 400, /several values/, ({ sample }) => sample.values.push(6)],
  [
    'pyroscope',
    500,
    /period/,
    ({ profile }) => {
      delete profile.periodType
    },
  ],
  [
    'pyroscope',
    500,
    /period/,
    ({ profile }) => {
      profile.period = 0
    },
  ],
  [
    'pyroscope',
    500,
    /too old/,
    ({ profile }) => {
      profile.timeUnixNano -= 3700n * SECOND
    },
  ],
  [
    'pyroscope',
    500,
    /future/,
    ({ profile }) => {
      profile.timeUnixNano += 700n * SECOND
    },
  ],
  [
    'pyroscope',
    500,
    /contains "-"/,
    ({ profile, kind }) => {
      profile.sampleType = kind('wall-time', 'ns')
    },
  ],
  [
    'pyroscope',
    500,
    /16001 samples/,
    ({ profile, sample }) => {
      profile.samples = list(16_001, () => sample)
    },
  ],
  ['pyroscope', 500, /"thread name"/, ({ label }) => label('thread name', 'main')],
  ['pyroscope', 500, /name is too long/, ({ label }) => label('k'.repeat(1025), 'x')],
  ['pyroscope', 500, /"key" is too long/, ({ label }) => label('key', 'x'.repeat(2049))],
  ['pyroscope', 500, /series has 31/, ({ label }) => list(27, index => label(`key${index}`, 'x'))],
  ['pyroscope', 500, /sample has 101/, ({ label }) => list(101, index => label(`key${index}`, 'x'))],
  [
    'pyroscope',
    500,
    /has \d+ bytes/,
    ({ profile, kind }) => {
      profile.sampleType = kind('wall', 'u'.repeat(5e6))
    },
  ],
  [
    'pyroscope',
    429,
    /rate/,
    ({ profile, kind }) => {
      profile.sampleType = kind('wall', 'u'.repeat(3e6))
    },
  ],
  [
    'pyroscope',
    429,
    /5001 active series/,
    ({ profile, label }) => {
      profile.samples = list(5001, index => label('user', `u${index}`, { values: [1], attributeIndices: [] }))
    },
  ],
]

test('it refuses each fault in an OTLP request', async () => {
  for (const [as, status, reason, change] of OTLP_FAULTS) {
    assert.equal((await postTo({ as }, request())).status, 200)
    const refused = await postTo({ as }, request(change))
    assert.match(refused.refusal ?? '', reason)
    assert.equal(refused.status, status, refused.refusal)
  }
})

test('it refuses a wrong method, path, header or body', async t => {
  const receiver = await start(t)
  const body = request()
  const notUtf8 = Buffer.from(Buffer.from(body).toString('latin1').replace('wall', 'wal\xff'), 'latin1')
  const withCharset = { headers: { 'content-type': 'application/x-protobuf; charset=utf-8' } }
  for (const [status, contents, options] of [
    [405, body, { method: 'PUT' }],
    [404, body, { path: '/ingest' }],
    [415, body, { headers: { 'content-type': 'text/plain' } }],
    [400, body, { headers: { 'content-encoding': 'gzip' } }],
    [400, gzipSync(body)],
    [400, body, { headers: { 'otlp-profiles-development-version': '2' } }],
    [400, body, { headers: { 'content-type': 'application/json' } }],
    [400, body.subarray(0, 20)],
    [400, notUtf8],
    [200, gzipSync(body), { headers: { 'content-encoding': 'gzip', 'otlp-profiles-development-version': '1' } }],
    [200, body, withCharset],
  ]) {
    assert.equal((await receiver.post(contents, options)).status, status, JSON.stringify(options))
  }
  assert.deepEqual([receiver.requests.length, receiver.uploads.length], [11, 2])
  assert.equal((await (await start(t, { as: 'pyroscope' })).post(body, withCharset)).status, 415)
})

test('as Pyroscope it needs a tenant if it has tenants, and keeps the profiles before a fault', async t => {
  const receiver = await start(t, { as: 'pyroscope', hasTenants: true })
  const body = request(({ scope, profile }) => scope.profiles.push({ ...profile, period: 0 }))
  assert.equal((await receiver.post(body)).status, 401)
  const { status, headers, profiles } = await receiver.post(body, { headers: { 'x-scope-orgid': 'shop' } })
  assert.deepEqual([status, headers['x-scope-orgid'], profiles.length], [500, 'shop', 1])
})

test('/ingest takes raw and multipart profiles, and records their ids and labels', async t => {
  const receiver = await start(t, { as: 'pyroscope' })
  const from = Math.floor(Date.now() / 1000) - 60
  const path = `/ingest?name=${encodeURIComponent('shop{env=test}')}&from=${from}&spyName=nodespy`
  const {
    profiles: [wall],
  } = await receiver.post(gzipSync(profileOf(WALL)), { path: `${path}&format=pprof` })
  assert.equal(wall.timeNanos, BigInt(from) * SECOND)
  assert.deepEqual(wall.series, [
    { __delta__: 'false', __name__: 'wall', env: 'test', pyroscope_spy: 'nodespy', service_name: 'shop' },
  ])

  const form = new FormData()
  form.set('profile', new Blob([profileOf([['inuse_space', 'bytes']])]))
  await receiver.post(form, { path })
  assert.deepEqual(receiver.typeIds, [
    'memory:inuse_space:bytes:inuse_space:bytes',
    'wall:samples:count:wall:nanoseconds',
    'wall:wall:nanoseconds:wall:nanoseconds',
  ])
  assert.equal((await receiver.post(form, { path: `${path}&format=pprof` })).status, 422)
})

test('/ingest refuses a bad name and a bad profile', async t => {
  const receiver = await start(t, { as: 'pyroscope' })
  const valid = profileOf(WALL)
  const spacedKey = profileOf(WALL, ({ sample, stringTable }) => {
    sample[0].label = [{ key: stringTable.dedup('a b'), str: 1 }]
  })
  for (const [status, reason, query, body] of [
    [400, /name/, 'format=pprof', valid],
    [400, /name/, 'format=pprof&name=@scope/app', valid],
    [400, /labels/, 'format=pprof&name=app{a-b=c}', valid],
    [422, /folded/, 'name=app', valid],
    [422, /zstd/, 'format=pprof&name=app', Buffer.from('28b52ffd00', 'hex')],
    [422, /decode|not a pprof/, 'format=pprof&name=app', Buffer.from('a;b 1')],
    [422, /"a b"/, 'format=pprof&name=app', spacedKey],
    [
      422,
      /id 0/,
      'format=pprof&name=app',
      profileOf(WALL, fields => {
        fields.function = [{ name: 1 }]
      }),
    ],
  ]) {
    const refused = await receiver.post(body, { path: `/ingest?${query}` })
    assert.match(refused.refusal ?? '', reason)
    assert.equal(refused.status, status, refused.refusal)
  }
})

test('with a rate, the uploads of one tenant share a burst', async t => {
  const body = profileOf(WALL)
  const receiver = await start(t, { as: 'pyroscope', limits: { burstBytes: 1.5 * body.length, bytesPerSecond: 0 } })
  const post = async () => (await receiver.post(body, { path: '/ingest?format=pprof&name=app' })).status
  assert.deepEqual([await post(), await post()], [200, 429])
})

test('a 200 that stored no samples fails the test', async () => {
  const receiver = await startMockReceiver({ as: 'pyroscope' })
  const { status } = await receiver.post(Buffer.alloc(0), { path: '/ingest?format=pprof&name=app' })
  assert.throws(() => receiver.close(), /request 1 got 200 and stored no samples/)
  assert.equal(status, 200)
})

test('it gives the answers of its script, and then goes by its rules again', async t => {
  const receiver = await start(t)
  const post = signal =>
    fetch(receiver.url + OTLP_PATH, {
      method: 'POST',
      headers: { 'content-type': 'application/x-protobuf' },
      body: new Blob([request()]),
      signal,
    })
  receiver.answer({ status: 429, retryAfter: 0 }, { status: 503, retryAfter: new Date(0) })
  receiver.answer('disconnect', 'silence', { status: 307 })
  assert.equal((await post()).headers.get('retry-after'), '0')
  assert.equal((await post()).headers.get('retry-after'), 'Thu, 01 Jan 1970 00:00:00 GMT')
  await assert.rejects(post(), /fetch failed/)

  const giveUp = new AbortController()
  once(receiver, 'request').then(() => giveUp.abort())
  await assert.rejects(post(giveUp.signal), { name: 'AbortError' })

  const uploaded = once(receiver, 'upload')
  await post()
  assert.equal((await uploaded)[0], receiver.requests[5])
  assert.deepEqual(
    receiver.requests.map(({ status }) => status),
    [429, 503, undefined, undefined, 307, 200],
  )
})
