'use strict'

/** A valid profile with `count` samples, built from one package's classes. */
function sampleProfile({ Profile, StringTable }, count = 3) {
  const stringTable = new StringTable()
  const names = ['main', 'parse', 'hash']
  return new Profile({
    stringTable,
    sampleType: [{ type: stringTable.dedup('wall'), unit: stringTable.dedup('nanoseconds') }],
    function: names.map((name, index) => ({ id: index + 1, name: stringTable.dedup(name) })),
    location: names.map((_, index) => ({ id: index + 1, line: [{ functionId: index + 1, line: 10 * index }] })),
    mapping: [{ id: 1, hasFunctions: true }],
    sample: Array.from({ length: count }, (_, index) => ({
      locationId: Array.from({ length: 1 + (index % 40) }, (_, depth) => 1 + ((index + depth) % 3)),
      value: [1000 + index],
      label: [{ key: stringTable.dedup('at'), num: 1798197718090820000n + BigInt(index) }],
    })),
    periodType: { type: 1, unit: 2 },
    period: 1000,
    comment: [stringTable.dedup('a comment')],
    timeNanos: 1798197718863000064,
  })
}

/** A valid profile that uses every field, with ids that are neither dense nor sorted. */
function arbitraryProfile(random) {
  const pprof = require('../../index.js')
  const stringTable = new pprof.StringTable()
  const text = (...choices) => stringTable.dedup(random.pick(choices))
  const id = index => 900 - 7 * index
  const number = () => random.pick([0, 1, 300, -5, 2n ** 40n])
  const types = ['samples', 'cpu', 'wall'].slice(0, 1 + random.below(3))
  const mapping = random.list(3, index => ({
    id: id(index),
    memoryStart: 2n ** 63n + 4096n * BigInt(index),
    memoryLimit: 2n ** 63n + 4096n * BigInt(index + 1),
    fileOffset: random.below(2),
    filename: text(`/bin/lib${index}`),
    buildId: text('', `abc${index}`, `go/id/${index}`),
    ...Object.fromEntries(
      ['hasFunctions', 'hasFilenames', 'hasLineNumbers', 'hasInlineFrames'].map(flag => [flag, random.chance(0.5)]),
    ),
  }))
  const functions = Array.from({ length: 5 }, (_, index) => {
    return {
      id: id(index),
      name: text(`f${index}`, ''),
      systemName: text('', '_Zf'),
      filename: text('', 'a.c'),
      startLine: random.below(2),
    }
  })
  const location = Array.from({ length: 6 }, (_, index) => ({
    id: id(index),
    mappingId: random.pick([...mapping, { id: 0 }]).id,
    address: random.below(3),
    isFolded: random.chance(0.3),
    line: random.list(3, () => ({
      functionId: random.pick(functions).id,
      line: random.below(3),
      column: random.below(2),
    })),
  }))
  const label = () =>
    random.chance(0.5)
      ? { key: text('a', 'b'), str: text('x', 'é') }
      : { key: text('a', 'n'), num: number(), numUnit: text('', 'bytes', 'ms') }
  return pprof.Profile.decode(
    new pprof.Profile({
      stringTable,
      sampleType: types.map(type => ({ type: text(type), unit: text('count', 'nanoseconds') })),
      sample: random.list(12, () => ({
        locationId: random.list(4, () => random.pick(location).id),
        value: types.map(number),
        label: random.list(4, label),
      })),
      mapping,
      location,
      function: functions,
      periodType: random.pick([undefined, { type: text('cpu'), unit: text('nanoseconds') }]),
      period: random.below(100),
      timeNanos: random.pick([0, 1798197718863000064n]),
      durationNanos: random.below(1000),
      comment: random.list(2, () => text('one', 'two')),
      defaultSampleType: text('', ...types),
      docUrl: text('', 'https://example.com/doc'),
      dropFrames: text('', 'f0'),
      keepFrames: text('', 'f1'),
    }).encode(),
  )
}

module.exports = { arbitraryProfile, sampleProfile }
