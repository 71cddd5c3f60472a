// `ProfileBuilder`: what it writes, and what it refuses.
'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const { gunzipSync } = require('node:zlib')
const peer = require('pprof-format-2.4.0')
const { Profile, ProfileBuilder } = require('../../index.js')
const { dispose } = require('../../js/native/handle.js')
const { forSeeds } = require('../helpers/random.js')
const { resolve } = require('../helpers/resolve.js')
const { scratch } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')

const sampleTypes = [
  { type: 'samples', unit: 'count' },
  { type: 'wall', unit: 'nanoseconds' },
]

function small(options) {
  const builder = new ProfileBuilder({ sampleTypes, ...options })
  const main = builder.addFrame({ name: 'main', file: 'app.js', line: 1, column: 2 })
  const work = builder.addFrame({ name: 'work', file: 'app.js', line: 9, startLine: 8 })
  builder.addSample([work, main], [1, 500], { route: '/a' })
  return { builder, main, work }
}

const samplesOf = builder => resolve(builder.toProfile()).samples

test('writes the header, frames and samples that it was given', () => {
  const options = {
    periodType: sampleTypes[1],
    period: 2n ** 60n,
    defaultSampleType: 'samples',
    comments: ['hi'],
    timeNanos: 7,
  }
  const { builder } = small(options)
  builder.durationNanos = 9n
  const {
    samples: [sample],
    ...header
  } = resolve(builder.toProfile())
  assert.deepEqual(header, {
    sampleTypes: ['samples/count', 'wall/nanoseconds'],
    mappings: [],
    periodType: 'wall/nanoseconds',
    numbers: [2n ** 60n, 7, 9],
    comments: ['hi'],
    texts: ['samples', '', '', ''],
  })
  assert.deepEqual(
    sample.stack.flatMap(location => location.frames),
    [
      { name: 'work', systemName: 'work', file: 'app.js', startLine: 8, line: 9, column: 0 },
      { name: 'main', systemName: 'main', file: 'app.js', startLine: 0, line: 1, column: 2 },
    ],
  )
  assert.deepEqual([sample.values, sample.labels], [[1, 500], [['route', '/a']]])
})

test('interns strings, functions and locations', () => {
  const { builder, main } = small()
  assert.equal(builder.addFrame({ name: 'main', file: 'app.js', line: 1, column: 2 }), main)
  assert.notEqual(builder.addFrame({ name: 'main', file: 'app.js', line: 2 }), main)
  builder.addSample([], [0, 0], { wall: 'main' })
  const {
    location,
    function: functions,
    stringTable: { strings },
  } = builder.toProfile()
  assert.deepEqual([location.length, functions.length, strings.length], [3, 2, new Set(strings).size])
})

test('frames that differ only in lone surrogates become one location', () => {
  const { builder, work } = small()
  const ids = ['\ud800', '\udc00', 'after'].map(name => builder.addFrame({ name }))
  builder.addSample([...ids, work], [1, 1])
  assert.deepEqual(
    samplesOf(builder)[1].stack.map(({ frames }) => frames[0].name),
    ['\ufffd', '\ufffd', 'after', 'work'],
  )
})

test('takes every kind of label', () => {
  const { builder } = small()
  const labels = { a: 5, b: -(2n ** 63n), c: { value: 2 ** 40, unit: 'bytes' }, d: ['x', 1], e: undefined, f: null }
  builder.addSample([], [1, 1], Object.assign(Object.create({ inherited: 'no' }), labels))
  assert.deepEqual(samplesOf(builder)[1].labels, [
    ['a', 5, ''],
    ['b', -(2n ** 63n), ''],
    ['c', 2n ** 40n, 'bytes'],
    ['d', 'x'],
    ['d', 1, ''],
  ])
})

test('a sum that would overflow goes on in a second sample', () => {
  const builder = new ProfileBuilder({ sampleTypes, aggregate: true })
  for (const value of [2n ** 63n - 1n, 5, 6]) builder.addSample([], [1, value])
  assert.deepEqual(
    samplesOf(builder).map(sample => sample.values),
    [
      [1, 2n ** 63n - 1n],
      [2, 11],
    ],
  )
})

test('matches a plain model on random samples, added up or not', () => {
  forSeeds(20, (random, seed) => {
    const aggregate = seed % 2 === 0
    const builder = new ProfileBuilder({ sampleTypes, aggregate })
    const expected = new Map()
    for (let count = random.pick([5, 4000]); count > 0; count--) {
      const names = random.list(3, () => random.pick(['a', 'b', 'é']))
      const labels = random.list(3, index => [`key${index}`, random.pick(['x', 'y', 3, 2n ** 60n])])
      const values = [1, random.pick([7, -7, 2 ** 31, 2n ** 40n])]
      const stack = names.map(name => builder.addFrame({ name }))
      builder.addSample(stack, values, Object.fromEntries(random.chance(0.5) ? labels : [...labels].reverse()))
      const identity = `${names} ${labels}`
      const key = aggregate ? identity : count
      expected.set(key, [identity, values.map((value, index) => BigInt(value) + (expected.get(key)?.[1][index] ?? 0n))])
    }
    const actual = samplesOf(builder).map(({ stack, labels, values }) => {
      return [
        `${stack.map(({ frames }) => frames[0].name)} ${labels.map(label => label.slice(0, 2))}`,
        values.map(BigInt),
      ]
    })
    assert.deepEqual(actual, [...expected.values()])
  })
})

test('a bad sample throws and adds nothing, not even its strings', () => {
  const { builder, main } = small()
  const before = builder.encode()
  const labels = { fresh: 'string', big: 2n ** 40n }
  for (const [args, code, path] of [
    [[[main], [1]], 'INVALID_ARGUMENT', 'values'],
    [[[main], [1, 2, 3]], 'INVALID_ARGUMENT', 'values'],
    [[[main], [1, '2']], 'INVALID_ARGUMENT', 'values[1]'],
    [[[main], [1, 1.5]], 'OUT_OF_RANGE', 'values[1]'],
    [[[main], [NaN, 1]], 'OUT_OF_RANGE', 'values[0]'],
    [[[main], [2n ** 40n, 2n ** 63n]], 'OUT_OF_RANGE', 'values[1]'],
    ...[0, 3, 1.5, '1', undefined].map(id => [
      [
        [main, id],
        [1, 1],
      ],
      'NOT_FOUND',
      'stack[1]',
    ]),
    [[Array(2 ** 32 - 1), [1, 1]], 'TOO_LARGE', 'stack'],
    [[[main], [1, 1], { ...labels, flag: true }], 'INVALID_ARGUMENT', 'labels.flag'],
    [[[main], [1, 1], { ...labels, size: { value: 1 } }], 'INVALID_ARGUMENT', 'labels.size'],
    [[[main], [1, 1], new Map([['a', 'b']])], 'INVALID_ARGUMENT', 'labels'],
  ]) {
    assert.throws(() => builder.addSample(...args), { code: `ERR_PPROF_${code}`, path })
  }
  assert.deepEqual(builder.encode(), before)
  builder.addSample([main], [1, 2n ** 41n], { fresh: 'string' })
  assert.deepEqual(samplesOf(builder).map(({ values, labels }) => [values, labels])[1], [
    [1, 2n ** 41n],
    [['fresh', 'string']],
  ])
})

test('bad options and frames are named', () => {
  assert.throws(() => new ProfileBuilder(), { path: 'sampleTypes' })
  assert.throws(() => new ProfileBuilder({ sampleTypes: [{ type: 'a' }] }), { path: 'sampleTypes[0].unit' })
  assert.throws(() => new ProfileBuilder({ sampleTypes, defaultSampleType: 'cpu' }), /one of "samples", "wall"/)
  assert.throws(() => small().builder.addFrame({ name: 'a', line: -1 }), { name: 'RangeError', path: 'frame.line' })
})

test('a getter cannot use the builder in the middle of a sample', () => {
  const { builder, main } = small()
  for (const use of [
    () => builder.reset(),
    () => builder.close(),
    () => builder.encode(),
    () => builder.addSample([], [1, 1]),
  ]) {
    assert.throws(
      () =>
        builder.addSample([main], [1, 1], {
          get key() {
            return use()
          },
        }),
      /during addSample/,
    )
  }
  assert.equal(samplesOf(builder).length, 1)
})

test('the four encode methods agree with each other and with pprof-format', async () => {
  const { builder } = small()
  const expected = builder.encode()
  assert.deepEqual(peer.Profile.decode(expected).encode(), expected)
  assert.deepEqual(await builder.encodeAsync(), expected)
  for (const packed of [builder.encodeGzip(), await builder.encodeGzipAsync({ level: 9 })]) {
    assert.deepEqual(new Uint8Array(gunzipSync(packed)), expected)
  }
  const buffer = new Uint8Array(expected.length)
  assert.equal(await builder.encodeAsync(buffer), buffer)
  assert.deepEqual(buffer, expected)
  assert.throws(() => builder.encode(new Uint8Array(3)), RangeError)
})

test('a task keeps its snapshot while the builder is changed, reset and closed', async () => {
  for (const aggregate of [false, true]) {
    const { builder, main, work } = small({ aggregate })
    const first = builder.encodeAsync()
    builder.timeNanos = 5
    for (let count = 0; count < 20000; count++) builder.addSample([work, main], [1, 500], { route: '/a' })
    const second = builder.encodeGzipAsync()
    builder.reset()
    const third = builder.encodeAsync()
    builder.close()
    const totals = (await Promise.all([first, second, third]))
      .map(bytes => Profile.decode(bytes))
      .map(({ sample, timeNanos }) => [sample.reduce((sum, { value }) => sum + value[0], 0), timeNanos])
    assert.deepEqual(totals, [
      [1, 0],
      [20001, 5],
      [0, 0],
    ])
  }
})

test('a frame id from before reset is refused', () => {
  const { builder, main } = small()
  builder.reset()
  const fresh = builder.addFrame({ name: 'other' })
  assert.throws(() => builder.addSample([main], [1, 1]), { code: 'ERR_PPROF_NOT_FOUND' })
  builder.addSample([fresh], [1, 1])
  assert.equal(samplesOf(builder)[0].stack[0].frames[0].name, 'other')
})

test('a closed builder says so, and closes again quietly', async () => {
  const { builder } = small()
  builder[dispose]()
  builder.close()
  const closed = { code: 'ERR_PPROF_CLOSED' }
  for (const use of [
    () => builder.addFrame({ name: 'a' }),
    () => builder.addSample([], [1, 1]),
    () => builder.encode(),
    () => builder.reset(),
  ]) {
    assert.throws(use, closed)
  }
  await assert.rejects(builder.encodeGzipAsync(), closed)
})

test('takes a sample larger than a batch', () => {
  const { builder, main } = small()
  builder.addSample(new Uint32Array(300_000).fill(main), [1, 1], { many: Array(20_000).fill(2 ** 40) })
  builder.addSample([main], [2, 2])
  const { sample } = builder.toProfile()
  assert.deepEqual(
    sample.map(({ locationId, label }) => [locationId.length, label.length]),
    [
      [2, 1],
      [300_000, 20_000],
      [1, 0],
    ],
  )
})

test('go tool pprof reads the result', needsGo(), () => {
  const folder = scratch({ 'built.pb.gz': small().builder.encodeGzip() })
  assert.match(
    goPprof(['-top', '-lines', path.join(folder, 'built.pb.gz')]),
    /500ns +100% +100% +500ns +100% +work app\.js:9/,
  )
})
