// Profiles that are past Pyroscope's limits, and inputs whose output could grow with their square.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile, StringTable } = require('../../index.js')
const { fromPprofToBytes, toPprof } = require('../../js/otel/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { rows } = require('../formats/fixtures.js')
const { stacks } = require('../reader/fixtures.js')
const { fromStacks } = require('../v8/fixtures.js')
const { RECEIVERS, acceptedBy, postTo, profilesOf, totalsOf } = require('./fixtures.js')

const list = (length, make) => Array.from({ length }, (_, index) => make(index))
const numbered = count => stacks(list(count, index => [`f${index % 7}`, [1, index + 1]]))

/** A V8 profile that takes its stacks in turn, a millisecond each. */
function longRecording(callStacks, count) {
  const profile = fromStacks(callStacks)
  const samples = list(count, index => profile.samples[index % callStacks.length])
  const timeDeltas = list(count, index => (index === 0 ? 0 : 1000))
  return { ...profile, samples, timeDeltas, endTime: profile.startTime + 1000 * count }
}

test('16,000 samples are one profile for each sample type', async () => {
  assert.equal((await acceptedBy(RECEIVERS, fromPprofToBytes(numbered(16_000)))).length, 2)
})

test('more samples are split for Pyroscope, and come back as one profile in their order', async () => {
  const body = fromPprofToBytes(numbered(16_001))
  const stored = await acceptedBy(['collector', 'parca', 'pyroscope'], body)
  assert.deepEqual(
    stored.map(profile => profile.samples),
    [16_000, 16_000, 1, 1],
  )
  const [back, ...others] = toPprof(body)
  assert.deepEqual(others, [])
  assert.deepEqual(
    back.sample.map(sample => sample.value),
    list(16_001, index => [1, index + 1]),
  )
})

test('parts are never equally long, which collector-contrib would take for sample types', async () => {
  const { refusal } = await postTo({ as: 'contrib' }, fromPprofToBytes(numbered(32_000)))
  assert.equal(refusal, 'the profiles hold varying numbers of samples')
})

test('samples that are too large together are split too', async () => {
  const callers = list(300, depth => `caller${depth}`)
  for (const source of [
    stacks(list(6000, () => [callers, [1, 2]])),
    stacks(list(300, index => [`${index}${'n'.repeat(10_000)}`, [1, 2]])),
  ]) {
    const body = fromPprofToBytes(source)
    assert.equal((await acceptedBy(['pyroscope'], body)).length, 4)
    assert.deepEqual(ProfileReader.from(body).totals(), ProfileReader.from(source).totals())
  }
})

test('a long V8 recording lists its times under each stack, so that every receiver takes it', async () => {
  const source = longRecording([['a'], ['a', 'b'], ['c']], 60_000)
  source.endTime += 7
  const body = fromPprofToBytes(source)
  assert.deepEqual(totalsOf(await acceptedBy(RECEIVERS, body)), {
    'wall:samples:count:wall:nanoseconds': 60_000n,
    'wall:wall:nanoseconds:wall:nanoseconds': 60_000_007_000n,
  })
  const [, { samples, timeUnixNano }] = profilesOf(source)
  const offsets = samples[1].timestampsUnixNano.map(time => Number(BigInt(time) - BigInt(timeUnixNano)))
  assert.deepEqual(
    offsets,
    list(20_000, index => 1e6 * (3 * index + 1)),
  )

  const back = ProfileReader.from(body)
  assert.deepEqual([back.totals(), back.warnings], [[60_000n, 60_000_007_000n], []])
  assert.deepEqual(rows(back.filter({ since: '30s', until: '30002ms' })), [
    ['a', 1e6],
    ['b', 1e6],
  ])
})

test('times that one request cannot hold are left out, and a comment says so', async () => {
  const body = fromPprofToBytes(longRecording([list(250, depth => `f${depth}`)], 250_000))
  await acceptedBy(RECEIVERS, body)
  const back = ProfileReader.from(body)
  assert.deepEqual(back.totals(), [250_000n, 250_000_000_000n])
  assert.match(back.info().comments[0], /times were left out/)
})

/** Samples with the labels that `labelsOf` gives for each number from 1. */
const labelled = (count, labelsOf) => ({ sample: list(count, index => ({ value: [1], label: labelsOf(index + 1) })) })

/** Each repeats the string at index `long` in `count` places that are all different. */
const REPEATS = {
  'a value in a list': (count, long, text) => {
    return labelled(count, num => [
      { key: text('key'), str: long },
      { key: text('key'), num },
    ])
  },
  'a value under many keys': (count, long, text) => labelled(count, num => [{ key: text(`key${num}`), str: long }]),
  'a key of many values': (count, long) => labelled(count, num => [{ key: long, num }]),
  'a unit in a list': (count, long, text) => {
    return labelled(count, num => [
      { key: text('key'), num: 1, numUnit: long },
      { key: text('key'), num },
    ])
  },
  'the file and build id of mappings': (count, long) => ({
    mapping: list(count, index => ({ id: index + 1, memoryStart: index, filename: long, buildId: long })),
  }),
}

for (const [name, repeat] of Object.entries(REPEATS)) {
  test(`a long text is written and read once where it is ${name}`, () => {
    const stringTable = new StringTable()
    const text = value => stringTable.dedup(value)
    const long = 'v'.repeat(100_000)
    const fields = repeat(1000, text(long), text)
    const source = new Profile({ stringTable, sampleType: [{ type: text('samples') }], ...fields })
    // Each use of a text counts towards this limit, and a thousand uses would be 100 MB.
    const maxMemory = 10_000_000
    const body = fromPprofToBytes(source, { maxMemory })
    assert.equal(Buffer.from(body).toString('latin1').split(long).length - 1, 1)
    const [back] = toPprof(body, { maxMemory })
    assert.deepEqual([back.sample.length, back.mapping.length], [source.sample.length, source.mapping.length])
    assert.ok(back.stringTable.strings.includes(long))
  })
}
