// A program written against a release keeps working, and what it stored keeps opening.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { fromPprof, toPprof } = require('pprof-format-native/otel')
const { bytes } = require('../helpers/bytes.js')
const { resolve } = require('../helpers/resolve.js')
const { ENTRIES, surface } = require('./surface.js')

const stored = name => bytes(fs.readFileSync(path.join(__dirname, `otlp-${name}.hex`), 'utf8'))

const promised = fs.readFileSync(path.join(__dirname, 'surface.txt'), 'utf8').trim().split(/\r?\n/)
const current = surface()

test('no export, member, option, error code, command or flag has disappeared', () => {
  assert.deepEqual(
    promised.filter(item => !current.includes(item)),
    [],
  )
})

test('whatever is new has been listed, and so promised', () => {
  assert.deepEqual(
    current.filter(item => !promised.includes(item)),
    [],
  )
})

test('the entries export exactly the promised values, with their static members and methods', async () => {
  for (const [entry] of ENTRIES) {
    const specifier = `pprof-format-native${entry.slice(1)}`
    const [required, imported] = [require(specifier), await import(specifier)]
    const items = promised.filter(item => item.startsWith(`value ${entry} `)).map(item => item.split(' ')[2])
    assert.deepEqual(
      Object.keys(required).sort(),
      items.filter(item => !/[.#]/.test(item)),
    )
    for (const [name, separator, member] of items.map(item => item.split(/([.#])(.*)/))) {
      assert.equal(imported[name], required[name], name)
      if (separator === '.') assert.ok(member in required[name], `${name}.${member}`)
      // Fields are on instances; the other tests read them.
      if (separator === '#' && /^(_|encode|get|find|to[A-Z]|close)/.test(member))
        assert.ok(member in required[name].prototype, `${name}#${member}`)
    }
  }
})

test('OTLP that 1.0.0 wrote, with the forms that are our own, opens whole', () => {
  const [{ mappings, samples }] = toPprof(stored('1.0.0')).map(resolve)
  assert.deepEqual(
    mappings.map(({ filename, memoryStart, buildId, hasFunctions }) => [filename, memoryStart, buildId, hasFunctions]),
    [['app', 4096, 'ab', true]],
  )
  assert.deepEqual(samples, [
    {
      stack: [],
      values: [3],
      labels: [
        ['size', 1, 'bytes'],
        ['size', 2, 'kb'],
      ],
    },
  ])
})

// One profile of dd-trace's kind, as each version of our form was written. Version 2 added the mark of a sample
// that has no time, and version 3 the map of original names. A series is one sample with several values.
const STORED_FORMS = {
  'form-1-default': { datadog: false },
  'form-1-series': { datadog: true },
  'form-2-default': { datadog: false },
  'form-2-series': { datadog: true },
  'form-2-untimed': { datadog: true },
  'form-2-untimed-json': { datadog: true },
  'form-3-default': { datadog: true },
}

for (const [name, options] of Object.entries(STORED_FORMS)) {
  test(`OTLP in the stored form ${name} opens whole, and converts to today's form`, () => {
    const [second, end] = [1_000_000_000n, 1_700_000_060_000_000_000n]
    const thread = ['thread name', 'Main']
    const trace = options.datadog ? ['trace id', '7'.padStart(32, '0')] : ['trace id', 7, '']
    const timed = time => [['end_timestamp_ns', time, ''], ['span id', 9, ''], thread, trace]

    const [profile, ...others] = toPprof(stored(name), { ...options, integers: 'safe' }).map(resolve)
    assert.deepEqual(others, [])
    assert.deepEqual(profile.sampleTypes, ['sample/count', 'wall-time/nanoseconds'])
    assert.deepEqual(profile.numbers.slice(1).map(BigInt), [end, 60n * second])
    assert.deepEqual(
      profile.mappings.map(({ filename, memoryStart }) => [filename, memoryStart]),
      [['app', 4096]],
    )
    assert.deepEqual(
      profile.samples.map(({ stack, values, labels }) => [stack[0].frames[0].name, values, labels]),
      [
        ['work', [1, 10], timed(end - 50n * second)],
        ['work', [1, 30], timed(end - 20n * second)],
        ['idle', [0, 90], [['size', 1, 'bytes'], ['size', 2, 'kb'], thread]],
      ],
    )

    const [converted] = fromPprof(stored(name)).resourceProfiles[0].scopeProfiles[0].profiles
    assert.equal(BigInt(converted.timeUnixNano), end - 60n * second)
    assert.deepEqual(
      converted.samples.map(sample => sample.values),
      [[10], [30], [90]],
    )
  })
}
