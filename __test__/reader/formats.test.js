'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { gzipSync } = require('node:zlib')
const { Profile } = require('../../index.js')
const { fromPprof, fromPprofToBytes } = require('../../js/otel/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { asSaved, read } = require('../formats/fixtures.js')
const { bytes } = require('../helpers/bytes.js')
const { cpuProfile, heapProfile, service, stacks } = require('./fixtures.js')

test('reads V8 profiles however they were saved', () => {
  const { nodes, ...rest } = JSON.parse(cpuProfile())
  for (const saved of [
    ...asSaved(cpuProfile()),
    JSON.stringify({ padding: 'x'.repeat(2000), ...rest, nodes }, null, 2),
  ]) {
    const reader = read(saved)
    assert.deepEqual(
      [reader.info().format, reader.top({ limit: 1 })],
      [
        'cpuprofile',
        [{ name: 'chunk', flat: 3000000n, cum: 3000000n, file: '/srv/none/node_modules/tiny/index.js', line: 1 }],
      ],
    )
  }
  assert.deepEqual([read(heapProfile()).info().format, read(heapProfile()).folded()], ['heapprofile', 'grow 4096\n'])
})

test('reads an OTLP request as the profile that went in', () => {
  for (const source of [fromPprof(service()), gzipSync(fromPprofToBytes(service()))]) {
    const reader = ProfileReader.from(source)
    assert.deepEqual([reader.info().format, reader.top({ by: 'line' })], ['otlp', read(service()).top({ by: 'line' })])
  }
  assert.throws(() => read(fromPprofToBytes(service()).subarray(0, 60)), {
    code: 'ERR_PPROF_TRUNCATED',
    message: /resourceProfiles/,
  })
})

test('adds up the profiles of one OTLP request, and keeps every sample type', () => {
  const heap = stacks([['grow', [64]]], [['space', 'bytes']], { periodType: { type: 'space', unit: 'bytes' } })
  const wall = stacks([['main', [5]]], [['wall', 'microseconds']], {
    periodType: { type: 'wall', unit: 'microseconds' },
  })
  const reader = read(fromPprofToBytes([service(), heap, wall]))
  assert.deepEqual(
    reader.sampleTypes.map(({ type }) => [type, reader.total(type)]),
    [
      ['samples', 8n],
      ['wall', 6050n],
      ['space', 64n],
    ],
  )
  assert.deepEqual(reader.info().sections, [
    { name: 'samples, wall', entries: 4 },
    { name: 'space', entries: 1 },
    { name: 'wall', entries: 1 },
  ])
})

test('refuses an OTLP request whose profiles have hundreds of sample types', () => {
  const request = count =>
    fromPprofToBytes(Array.from({ length: count }, (_, index) => stacks([], [[`type${index}`, 'count']])))
  assert.equal(read(request(256)).sampleTypes.length, 256)
  assert.throws(() => read(request(257)), { code: 'ERR_PPROF_TOO_LARGE' })
})

test('takes valid pprof for pprof even when it starts like JSON', () => {
  const profile = Buffer.concat([bytes('0a7b 1a79'), Buffer.alloc(121, ' '), new Profile({ period: 1 }).encode()])
  assert.deepEqual([profile.toString('latin1', 0, 2), read(profile).info().format], ['\n{', 'pprof'])
})

test('names what it cannot read', () => {
  for (const [contents, message] of [
    [Buffer.from(BigUint64Array.of(0n, 3n, 0n, 10000n, 0n).buffer), /legacy gperftools CPU profile/],
    ['goroutine profile: total 5\n', /legacy pprof text profile/],
    ['<html><h1>502</h1>', /HTML/],
    ['{"traceEvents":[]}', /Chrome trace/],
    ['{"snapshot":{"meta":{}},"nodes":[1,2]}', /heap snapshot/],
    ['Unauthorized\n', /not a format that we know/],
  ])
    assert.throws(() => read(contents), { code: 'ERR_PPROF_WRONG_FORMAT', message })
})

test('obeys the format option', () => {
  assert.equal(read('heap profile: x 3\n', { format: 'folded' }).total(), 3n)
  assert.throws(() => read(heapProfile(), { format: 'cpuprofile' }), { code: 'ERR_PPROF_WRONG_FORMAT' })
  assert.throws(() => read(service(), { format: 'otlp' }), { code: 'ERR_PPROF_WRONG_FORMAT' })
  assert.throws(() => read('a;b 1\n', { format: 'pprof' }), /Profile/)
})
