// With no option given, receivers take what we write, and nothing is lost on the way back.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { Profile, ProfileBuilder } = require('../../index.js')
const { fromPprof, fromPprofAsync, fromPprofToBytes, toPprof } = require('../../js/otel/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { PERF, headTree, speedscope, trace, traceEvents } = require('../formats/fixtures.js')
const { Random } = require('../helpers/random.js')
const { resolve } = require('../helpers/resolve.js')
const { fullFile: mapleFile } = require('../maple/fixtures.js')
const { arbitrary, cpuProfile, heapProfile, service, stacks } = require('../reader/fixtures.js')
const { fromStacks } = require('../v8/fixtures.js')
const { RECEIVERS, acceptedBy, ddTraceWall, nanosNow, profilesOf, totalsOf } = require('./fixtures.js')

const json = value => Buffer.from(JSON.stringify(value))
const threads = () => [
  ['Main', fromStacks([['a'], ['a', 'b'], ['a']])],
  ['Worker', fromStacks([['c'], ['c']])],
]

function builder() {
  const built = new ProfileBuilder({ sampleTypes: [{ type: 'requests', unit: 'count' }] })
  built.addSample([built.addFrame({ name: 'serve' })], [3])
  return built
}

const SOURCES = {
  pprof: service,
  'a Profile': () => Profile.decode(service()),
  "dd-trace's wall profile": () => ddTraceWall(nanosNow()),
  "dd-trace's wall profile without its timeline": () => ddTraceWall(nanosNow(), { hasTimeline: false }),
  'a .cpuprofile': () => Buffer.from(cpuProfile()),
  "an inspector's object": () => ({ profile: JSON.parse(cpuProfile()) }),
  'a head tree': () => json(headTree()),
  'a heap profile': () => Buffer.from(heapProfile()),
  'a trace': () => json(trace(threads())),
  "a list of a trace's events": () => traceEvents(threads()),
  perf: () => Buffer.from(PERF),
  speedscope: () => json(speedscope()),
  'folded text': () => Buffer.from('a;b 3\na 1\n'),
  Maple: mapleFile,
  'an OTLP request': () => fromPprof([service(), ddTraceWall(nanosNow())]),
  'OTLP/JSON': () => fromPprofToBytes(ddTraceWall(nanosNow()), { encoding: 'json' }),
  'a filtered reader': () => ProfileReader.from(json(trace(threads()))).filter({ focus: /a/ }),
  'a builder': builder,
}

for (const [name, make] of Object.entries(SOURCES)) {
  test(`every receiver takes ${name}, and it reads back the same`, async () => {
    const source = make()
    const original = ProfileReader.from(source)
    const bodies = [
      fromPprofToBytes(source),
      fromPprofToBytes(source, { encoding: 'json' }),
      (await fromPprofAsync(source)).encode(),
    ]
    for (const body of bodies) {
      await acceptedBy(RECEIVERS, body)
      const back = ProfileReader.from(body)
      assert.deepEqual([back.sampleTypes, back.totals(), back.warnings], [original.sampleTypes, original.totals(), []])
      assert.deepEqual(back.top(), original.top())
    }
  })
}

test('every receiver takes arbitrary profiles', async () => {
  const random = new Random(4)
  for (let round = 0; round < 10; round++) {
    await acceptedBy(RECEIVERS, fromPprofToBytes(arbitrary(random)), { now: () => 0 })
  }
})

test('every receiver takes a profile without samples, and it comes back without', async () => {
  for (const empty of [stacks([]), new Profile()]) {
    const body = fromPprofToBytes(empty)
    await acceptedBy(RECEIVERS, body, { allowsEmpty: true })
    assert.deepEqual(
      toPprof(body).map(profile => profile.sample),
      [[]],
    )
  }
})

test('every receiver takes what convert, merge and diff write', async () => {
  const { run, at } = workspace({ a: cpuProfile(), b: json(fromStacks([['main'], ['other']])) })
  const commands = ['convert a -o a.otlp', 'convert a -o a.otlp.json', 'merge a b -o sum.otlp', 'diff a b -o out.otlp']
  for (const words of commands) {
    assert.equal(run(words).status, 0, words)
    await acceptedBy(RECEIVERS, fs.readFileSync(at(words.split(' ').at(-1))))
  }
  // The difference still knows its base.
  assert.equal(ProfileReader.open(at('out.otlp')).whole(), 5_000_000n)
})

test('--service names the service, and converting OTLP keeps the name', async () => {
  const { run, at } = workspace({ a: cpuProfile() })
  async function serviceOf(words) {
    assert.equal(run(`${words} -o out.otlp`).stderr, '')
    const [{ series }] = await acceptedBy(['pyroscope'], fs.readFileSync(at('out.otlp')))
    return series[0].service_name
  }
  assert.equal(await serviceOf('convert a'), 'unknown_service')
  assert.equal(await serviceOf('merge a a --service cart'), 'cart')
  assert.equal(await serviceOf('convert a --service checkout'), 'checkout')
  assert.equal(await serviceOf('convert out.otlp --focus main'), 'checkout')
  assert.equal(await serviceOf('convert out.otlp --service shop'), 'shop')
  assert.match(run('convert a --service checkout -o a.pb.gz').stderr, /--service is for OTLP, and the output is pprof/)
})

test("sources of different services get neither's name", () => {
  const named = name => fromPprofToBytes(service(), { resourceAttributes: { 'service.name': name } })
  assert.deepEqual(fromPprof([named('a'), named('b')]).resourceProfiles[0].resource.attributes, [])
})

test("Pyroscope gets dd-trace's labels and totals", async () => {
  const stored = await acceptedBy(['pyroscope'], fromPprofToBytes(ddTraceWall(nanosNow())))
  assert.deepEqual(totalsOf(stored), {
    'wall:wall:nanoseconds:wall:nanoseconds': 120n,
    'wall:sample:count:wall:nanoseconds': 3n,
  })
  const { thread_name: thread, trace_endpoint: endpoint } = stored[0].series[0]
  assert.deepEqual([thread, endpoint], ['Main Event Loop', 'GET /'])
})

test('a sample that was given a time for the receivers comes back without', () => {
  const [{ samples }] = toPprof(fromPprof(ddTraceWall(nanosNow()))).map(resolve)
  const isTimed = ({ labels }) => labels.some(([key]) => key === 'timestamp_ns')
  assert.deepEqual(samples.map(isTimed), [true, true, true, false])
  assert.deepEqual(
    samples[3].labels.map(([key]) => key),
    ['os thread id', 'thread id', 'thread name'],
  )
})

test('names that Pyroscope refuses are changed, kept apart, and changed back', async () => {
  const labels = {
    'a b': '1',
    a_b: '2',
    'a-b': '3',
    '9lives': '4',
    größe: '5',
    ['k'.repeat(2000)]: '6',
    'http.route': '7',
  }
  const types = [
    ['cpu-time', 'nanoseconds'],
    ['l1.miss', 'count'],
  ]
  const source = stacks([['f', [5, 7], labels]], types, { defaultSampleType: 'cpu-time' })
  const stored = await acceptedBy(RECEIVERS, fromPprofToBytes(source))
  assert.deepEqual(totalsOf(stored), {
    'cpu_time:cpu_time:nanoseconds:cpu_time:nanoseconds': 5n,
    'cpu_time:l1_miss:count:cpu_time:nanoseconds': 7n,
  })
  const keys = ['a_b_2', 'a_b', 'a_b_3', '_9lives', 'gr____e', 'k'.repeat(1000), 'http.route']
  assert.deepEqual(
    keys.map(key => stored[0].series[0][key]),
    Object.values(labels),
  )

  const [before, after] = [Profile.decode(source), ...toPprof(fromPprof(source))].map(resolve)
  assert.deepEqual([after.sampleTypes, after.samples, after.texts], [before.sampleTypes, before.samples, before.texts])
})

test('the names come back even after a collector has split the scope', () => {
  const request = fromPprof(
    stacks(
      [['f', [5, 7], { 'a b': 'x' }]],
      [
        ['a-1', 'count'],
        ['a-2', 'count'],
      ],
    ),
  )
  request.resourceProfiles[0].scopeProfiles[0].profiles.pop()
  const [{ sampleTypes, samples }] = toPprof(request).map(resolve)
  assert.deepEqual([sampleTypes, samples[0].labels], [['a-2/count'], [['a b', 'x']]])
})

test('labels that are too long or too many for Pyroscope pass it by, and come back', async () => {
  const many = {}
  for (let index = 0; index < 150; index++) many[`key${index}`] = index % 3 ? 'text' : 1 + index
  const source = stacks([
    ['f', [1, 1], { fits: 'x'.repeat(2048), query: 'x'.repeat(2049) }],
    ['g', [1, 1], many],
  ])
  const [{ series }] = await acceptedBy(RECEIVERS, fromPprofToBytes(source))
  assert.deepEqual([series[0].fits.length, series[0].query, series[1].key1], [2048, undefined, 'text'])
  assert.deepEqual(resolve(toPprof(fromPprof(source))[0]).samples, resolve(Profile.decode(source)).samples)
})

test('a profile without a period gets one that its samples bear out', async () => {
  const countsAlone = stacks([['a', [4]]], [['samples', 'count']], { periodType: { type: 'cpu', unit: 'nanoseconds' } })
  for (const [source, period, totals] of [
    [Buffer.from('a 3'), 1, { 'samples:samples:count:samples:count': 3n }],
    [Buffer.from(heapProfile()), 1, { 'space:space:bytes:space:bytes': 4096n }],
    [
      stacks([
        ['a', [2, 500]],
        ['b', [-2, -300]],
      ]),
      200,
      { 'wall:samples:count:wall:nanoseconds': 0n, 'wall:wall:nanoseconds:wall:nanoseconds': 200n },
    ],
    [
      stacks(
        [['a', [4, 1000]]],
        [
          ['samples', 'count'],
          ['cpu', 'nanoseconds'],
        ],
      ),
      250,
      { 'cpu:cpu:nanoseconds:cpu:nanoseconds': 1000n, 'process_cpu:cpu:nanoseconds:cpu:nanoseconds': 1000n },
    ],
    // Nothing says how long a sample is, so Pyroscope must not be led to make CPU time of them.
    [countsAlone, 1, { 'samples:samples:count:samples:count': 4n }],
  ]) {
    assert.equal(profilesOf(source)[0].period, period)
    assert.deepEqual(totalsOf(await acceptedBy(['pyroscope'], fromPprofToBytes(source))), totals)
  }
})
