// When a converted profile begins, and when each of its samples was taken.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { fromPprof, fromPprofToBytes, toPprof } = require('../../js/otel/index.js')
const { ProfileReader, diff, merge } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { PERF, rows } = require('../formats/fixtures.js')
const { cpuProfile, stacks } = require('../reader/fixtures.js')
const { SECOND, ddTraceWall, nanosNow, profilesOf, windowOf } = require('./fixtures.js')

const END = 1_700_000_060n * SECOND
const MINUTE = 60n * SECOND
const MILLISECOND = 1_000_000n

/** Each sample's value, and its time from the profile's start. */
function observations(profile) {
  return profile.samples.map(({ values, timestampsUnixNano }) => {
    return [...values, ...timestampsUnixNano.map(time => Number(BigInt(time) - BigInt(profile.timeUnixNano)))]
  })
}

/** A folder whose files were last written at `END`, and each further one a minute later. */
function savedAtEnd(files) {
  const folder = workspace(files)
  Object.keys(files).forEach((name, index) => fs.utimesSync(folder.at(name), 0, Number(END / SECOND) + 60 * index))
  return folder
}

test('a dd-trace profile begins one period before its time, with its timeline or without', () => {
  for (const hasTimeline of [true, false]) {
    const source = ddTraceWall(END, { hasTimeline })
    const request = fromPprof(source)
    const again = [request, toPprof(request), toPprof(request, { datadog: true }), ProfileReader.from(source)]
    for (const each of [source, ...again]) assert.deepEqual(windowOf(each), [END - MINUTE, MINUTE])
  }
})

test('merged dd-trace profiles begin with the first', () => {
  for (const hasTimeline of [true, false]) {
    const merged = merge([END + MINUTE, END].map(end => ddTraceWall(end, { hasTimeline })))
    assert.deepEqual(windowOf(merged), [END - MINUTE, 2n * MINUTE])
  }
})

test("other profiles keep their time, even with labels like dd-trace's", () => {
  const header = { timeNanos: END, durationNanos: MINUTE }
  for (const labels of [{}, { 'thread id': '1', 'local root span id': 5 }, { end_timestamp_ns: END + 30n * SECOND }]) {
    assert.deepEqual(windowOf(stacks([['f', [1, 1], labels]], undefined, header)), [END, MINUTE])
  }
})

test('the datadog option says that the time is the end where no label does', () => {
  const source = stacks([['f', [1, 1]]], undefined, { timeNanos: END, durationNanos: MINUTE })
  assert.deepEqual(windowOf(source, { datadog: true }), [END - MINUTE, MINUTE])
})

test('a profile grows to hold the times just outside it', () => {
  const samples = [-5n, MINUTE + 5n].map(offset => ['f', [1, 1], { timestamp_ns: END + offset }])
  const source = stacks(samples, undefined, { timeNanos: END, durationNanos: MINUTE })
  assert.deepEqual(windowOf(source), [END - 5n, MINUTE + 11n])
})

test('a time on another clock stays a label, and does not date the profile', () => {
  const source = stacks([['f', [1, 1], { timestamp_ns: 9 }]], undefined, { timeNanos: END, durationNanos: MINUTE })
  assert.deepEqual(windowOf(source), [END, MINUTE])
  assert.deepEqual(observations(profilesOf(source)[0]), [[1]])
  assert.deepEqual(rows(ProfileReader.from(fromPprof(source)), { by: 'timestamp_ns' }), [['9', 1]])
})

test('a file without a date ends when it was last written', () => {
  for (const [contents, duration] of [
    [cpuProfile(), 5n * MILLISECOND],
    ['a;b 1', 0n],
    [stacks([['f', [1, 1]]]), 0n],
  ]) {
    const file = savedAtEnd({ file: contents }).at('file')
    const reader = ProfileReader.open(file)
    for (const source of [file, reader]) assert.deepEqual(windowOf(source), [END - duration, duration])
    assert.equal(reader.info().timeNanos, 0n)
  }
})

test('the commands date their output by their files', () => {
  const { run, at } = savedAtEnd({ a: cpuProfile(), b: cpuProfile() })
  const start = END - 5n * MILLISECOND
  for (const [words, expected] of [
    ['convert a', start],
    ['convert a --lines --focus main', start],
    ['convert a --since 1ms', start + MILLISECOND],
    ['merge b a', start],
    ['diff a b', start],
  ]) {
    assert.equal(run(`${words} -o out.otlp`).status, 0, words)
    assert.equal(ProfileReader.open(at('out.otlp')).info().timeNanos, expected, words)
  }
})

test('without a file, a profile that has no date ends now', () => {
  const before = nanosNow()
  const [start, duration] = windowOf(Buffer.from(cpuProfile()))
  assert.ok(start + duration >= before && start + duration <= nanosNow() + MILLISECOND)
})

test("timeNanos moves the samples' times with the profile", () => {
  const timeNanos = END + 1000n * MINUTE
  for (const hasTimeline of [true, false]) {
    const source = ddTraceWall(END, { hasTimeline })
    for (const [given, options] of [[source, { timeNanos }], [ProfileReader.from(source, { timeNanos })]]) {
      assert.deepEqual(windowOf(given, options), [timeNanos, MINUTE])
      assert.deepEqual(observations(profilesOf(given, options)[0]), observations(profilesOf(source)[0]))
    }
  }
})

test("each of V8's and perf's samples has its time and its own value", () => {
  const [wall, count] = profilesOf(Buffer.from(cpuProfile()))
  assert.deepEqual(observations(wall), [
    [1e6, 0],
    [3e6, 1e6],
    [1e6, 4e6],
  ])
  assert.deepEqual(observations(count), [
    [1, 0],
    [1, 1e6],
    [1, 4e6],
  ])
  assert.deepEqual(observations(profilesOf(Buffer.from(PERF))[0]), [
    [1000, 0],
    [2000, 1e6],
    [4000, 2e6],
  ])
})

test('a window of the OTLP is the same window of the V8 profile', () => {
  const source = Buffer.from(cpuProfile())
  for (const contents of [source, fromPprofToBytes(source)]) {
    const window = ProfileReader.from(contents).filter({ since: '1ms', until: '4ms' })
    assert.deepEqual(rows(window, { limit: 1 }), [['chunk', 3e6]])
  }
})

test('values that a merge added without times are kept beside those with', () => {
  const timed = ProfileReader.from(Buffer.from(cpuProfile()))
  const back = ProfileReader.from(fromPprof(merge([timed, timed.encode()])))
  assert.deepEqual(
    [back.totals(), back.filter({ until: '1s' }).totals()],
    [
      [6n, 10_000_000n],
      [3n, 5_000_000n],
    ],
  )
})

test('a difference of V8 profiles has no times, since its sides share no clock', () => {
  const source = Buffer.from(cpuProfile())
  const [{ samples }] = profilesOf(diff(source, source, { markBase: true }))
  assert.deepEqual(
    samples.map(sample => sample.timestampsUnixNano.length),
    [0, 0, 0, 0, 0, 0],
  )
})
