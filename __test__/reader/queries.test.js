'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile, Sample, StringTable } = require('../../index.js')
const { ProfileReader, diff, merge } = require('../../js/reader/index.js')
const { DEPTH, deep, service, stacks } = require('./fixtures.js')

const reader = ProfileReader.from(service())
const rows = options => reader.top(options).map(({ name, flat, cum }) => `${name} ${flat} ${cum}`)

test('gives sample types and totals', () => {
  assert.deepEqual(reader.sampleTypes, [
    { type: 'samples', unit: 'count' },
    { type: 'wall', unit: 'nanoseconds' },
  ])
  assert.deepEqual([reader.defaultSampleType, reader.total(), reader.total('samples')], ['wall', 1050n, 8n])
  assert.equal(ProfileReader.from(stacks([['a', [1, 2]]], undefined, { defaultSampleType: 'samples' })).total(), 1n)
  assert.deepEqual(reader.info().labelKeys, ['route', 'size'])
})

test('counts a recursive function once for each sample', async () => {
  assert.deepEqual(rows(), ['hash 600 600', 'map 300 300', 'parse 100 400', 'gc 50 50', 'main 0 1000'])
  assert.deepEqual(reader.top({ sampleType: 'samples', sort: 'cum', limit: 1 }), [
    { name: 'main', flat: 0n, cum: 7n, file: '/app/main.js', line: 1 },
  ])
  assert.deepEqual(await reader.topAsync({ limit: Infinity }), reader.top())
})

test('groups by line, file, package and label', () => {
  assert.deepEqual(
    rows({ by: 'line' }).filter(row => row.startsWith('parse')),
    ['parse /app/parse.js:10 100 400', 'parse /app/parse.js:20 0 300'],
  )
  assert.deepEqual(rows({ by: 'file', limit: 1 }), ['node:crypto 600 600'])
  assert.deepEqual(rows({ by: 'package' }), ['(runtime) 650 650', 'lodash 300 300', '(project) 100 1000'])
  assert.deepEqual(rows({ by: 'route' }), ['/a 700 700', '/b 300 300', '(none) 50 50'])
  assert.deepEqual(rows({ by: 'label:size' }), ['(none) 950 950', '512 bytes 100 100'])
})

test('lists callers and callees, without calls to itself', () => {
  assert.deepEqual(reader.callers('parse'), [{ name: 'main', value: 400n }])
  assert.deepEqual(reader.callees('main'), [
    { name: 'hash', value: 600n },
    { name: 'parse', value: 400n },
  ])
  assert.deepEqual(reader.callees('parse', { sampleType: 'samples' }), [{ name: 'map', value: 2n }])
})

test('folds stacks, and keeps a name from ending its frame or line', async () => {
  assert.equal(reader.folded(), 'gc 50\nmain;hash 600\nmain;parse 100\nmain;parse;parse;map 300\n')
  const odd = ProfileReader.from(
    stacks([
      [['a;b\nc'], [1, 2]],
      [['a;b\nc'], [1, 3]],
      ['', [1, 4]],
    ]),
  )
  assert.equal(await odd.foldedAsync(), '(no stack) 4\na:b\\u000ac 5\n')
})

test('filters by function and by label', () => {
  const total = options => reader.filter(options).total()
  assert.equal(total({ focus: /^(parse|map|gc)$/g }), 450n)
  assert.equal(total({ focus: 'ars', ignore: /map/ }), 100n)
  assert.equal(total({ labels: { route: '/a' } }), 700n)
  assert.equal(total({ labels: { route: ['/b', /a$/], size: 512 } }), 100n)
  assert.equal(total({ labels: { route: '/none' } }), 0n)
  assert.equal(ProfileReader.from(reader.filter({ focus: 'hash' }).encodeGzip()).folded(), 'main;hash 600\n')
})

test('suggests near names', () => {
  const missing = message => ({ code: 'ERR_PPROF_NOT_FOUND', message })
  assert.throws(() => reader.getSamples('prase'), missing('no function named "prase"; did you mean "parse"?'))
  assert.throws(() => reader.callers('Main'), missing(/did you mean "main"/))
  assert.throws(() => reader.total('cpu'), missing('no sample type "cpu"; the profile has "samples", "wall"'))
  assert.throws(() => reader.top({ by: 'rout' }), missing(/did you mean "route"/))
  assert.throws(() => reader.filter({ labels: { sise: 1 } }), missing(/did you mean "size"/))
  assert.throws(() => reader.getSamplesValueSum('nope', 'nor this'), missing(/no function named "nope"/))
})

test('sums past 64 bits exactly, or says that it cannot', () => {
  const large = ProfileReader.from(
    stacks([
      ['a', [1, 2n ** 63n - 1n]],
      ['a', [1, 2n ** 63n - 1n]],
    ]),
  )
  assert.deepEqual([large.total(), large.top()[0].cum], [2n ** 64n - 2n, 2n ** 64n - 2n])
  assert.throws(() => large.getSamplesValueSum('a', 'wall'), { code: 'ERR_PPROF_OVERFLOW' })
  assert.throws(() => merge([large]), { code: 'ERR_PPROF_OVERFLOW' })
})

test('looks items up by id and by the text of a name', () => {
  const stringTable = new StringTable()
  stringTable.strings.push('wall', 'ns', 'inner', 'outer', 'inner', 'unused')
  const huge = 2n ** 63n + 5n
  const lookups = ProfileReader.from(
    new Profile({
      stringTable,
      sampleType: [{ type: 1, unit: 2 }],
      function: [
        { id: 9, name: 3 },
        { id: 4, name: 4 },
        { id: 2, name: 5 },
        { id: 3, name: 6 },
      ],
      location: [
        { id: 70, line: [{ functionId: 9 }, { functionId: 4 }] },
        { id: huge, line: [{ functionId: 2, line: 8 }] },
        { id: 5, address: 16 },
      ],
      sample: [
        [[70, 5], 1],
        [[huge, 70], -20],
        [[], 300],
        [[5], 4000],
      ].map(([locationId, value]) => ({ locationId, value: [value] })),
    }),
  )
  assert.equal(lookups.getSampleCount(), 4)
  assert.deepEqual(
    [lookups.getStringByIndex(5), lookups.getStringIndex('inner'), lookups.getSampleValueIndex('wall')],
    ['inner', 3, 0],
  )
  assert.deepEqual([lookups.findLocation(huge).line[0].line, lookups.findFunction(4).name], [8, 4])
  assert.deepEqual([lookups.findLocationId('outer'), lookups.findLocationId('inner')], [70, huge])
  const samples = lookups.getSamples('inner')
  assert.deepEqual(samples, [
    new Sample({ locationId: [70, 5], value: [1n] }),
    new Sample({ locationId: [huge, 70], value: [-20n] }),
  ])
  assert.deepEqual(
    samples.map(sample => lookups.getSampleFunctionNames(sample)),
    [
      ['inner', 'outer'],
      ['inner', 'inner', 'outer'],
    ],
  )
  assert.deepEqual(
    [lookups.getSamplesValueSum('inner', 'wall'), lookups.getSamplesValueSum('outer', 'wall')],
    [-19n, 0n],
  )
  for (const absent of [
    () => lookups.getStringByIndex(7),
    () => lookups.getStringIndex('other'),
    () => lookups.findLocation(1),
    () => lookups.findFunction(0),
    () => lookups.findLocationId('unused'),
    () => lookups.getSamples('wall'),
    () => lookups.getSampleFunctionNames({ locationId: [6] }),
  ])
    assert.throws(absent, { code: 'ERR_PPROF_NOT_FOUND' })
})

test('handles a stack 30,000 frames deep', () => {
  const tall = merge([deep(), deep()])
  const leaf = `f${DEPTH - 1}`
  assert.equal(tall.top().length, DEPTH)
  assert.deepEqual(tall.callers(leaf), [{ name: `f${DEPTH - 2}`, value: 14n }])
  assert.equal(tall.getSampleFunctionNames(tall.getSamples(leaf)[0]).length, DEPTH)
  assert.equal(ProfileReader.from(Buffer.from(tall.folded())).toProfile().sample[0].locationId.length, DEPTH)
  assert.equal(diff(deep(), tall).filter({ focus: /^f0$/ }).total(), 7n)
})

test('refuses wrong arguments', () => {
  for (const misuse of [
    () => new ProfileReader(service()),
    () => ProfileReader.from('profile.pb.gz'),
    () => ProfileReader.open(service()),
    () => ProfileReader.from({}),
    () => reader.top({ limt: 1 }),
    () => reader.top({ sort: 'name' }),
    () => reader.total(1),
    () => reader.filter({ focus: 1 }),
    () => reader.filter({ labels: new Map() }),
    () => merge('profile.pb.gz'),
    () => merge([]),
  ])
    assert.throws(misuse, { code: 'ERR_PPROF_INVALID_ARGUMENT' })
  assert.throws(() => reader.top({ limit: -1 }), RangeError)
  assert.throws(() => reader.findLocation(-1n), RangeError)
})

test('a name that is not UTF-8 is found by the text that is shown for it', () => {
  const profile = Profile.decode(stacks([['main', [1, 5], { key: 'value' }]]))
  profile.stringTable._decodeString(Uint8Array.of(0xff))
  profile.function[0].name = profile.sample[0].label[0].key = profile.stringTable.strings.length - 1
  const odd = ProfileReader.from(profile)
  const [{ name }] = odd.top()
  assert.deepEqual(
    [name, odd.getSamplesValueSum(name), odd.getStringIndex(name)],
    ['\ufffd', 5n, profile.function[0].name],
  )
  assert.deepEqual(odd.top({ by: odd.info().labelKeys[0] }), [{ name: 'value', flat: 5n, cum: 5n }])
})

test('no folded line reads back as a comment or as blank', () => {
  const text = ProfileReader.from(
    stacks(['#', '# a', ' ', '\u00a0# a', '#private'].map(name => [[name], [1, 5]])),
  ).folded()
  assert.match(text, /^#private 5$/m)
  assert.equal(ProfileReader.from(Buffer.from(text)).total(), 25n)
})
