// The checks that three receivers make before they accept a request, as their sources have them.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { fromPprof, toPprof } = require('../../js/otel/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { Random } = require('../helpers/random.js')
const { arbitrary, service, stacks } = require('../reader/fixtures.js')
const { fromStacks } = require('../v8/fixtures.js')

const END = 1_700_000_060_000_000_000n

/** As dd-trace writes it: equal stacks at several times, one just outside the period, and one sample with no time. */
const traced = () => stacks([
  ...[-60_000_000_500n, -5n, 0n, 700n].map(offset => ['a;b', [1, 10], { end_timestamp_ns: END + offset, 'trace id': '7', 'span id': 9 }]),
  ['Non JS threads activity', [0, 90]],
], undefined, { timeNanos: END, durationNanos: 60_000_000_000n })

const within = (index, table) => index >= 0 && index < table.length
const isZero = entry => entry.length === 0

function indexesAreInRange (dictionary, profile) {
  const { mappingTable, locationTable, functionTable, linkTable, attributeTable, stackTable, stringTable: { strings } } = dictionary
  const texts = [
    ...mappingTable.map(mapping => mapping.filenameStrindex),
    ...functionTable.flatMap(entry => [entry.nameStrindex, entry.systemNameStrindex, entry.filenameStrindex]),
    ...attributeTable.flatMap(entry => [entry.keyStrindex, entry.unitStrindex]),
    profile.sampleType.typeStrindex,
    profile.sampleType.unitStrindex,
  ]
  return texts.every(index => within(index, strings)) &&
    [...mappingTable, ...locationTable, profile, ...profile.samples].every(item => item.attributeIndices.every(index => within(index, attributeTable))) &&
    locationTable.every(({ mappingIndex, lines }) => within(mappingIndex, mappingTable) && lines.every(line => within(line.functionIndex, functionTable))) &&
    stackTable.every(stack => stack.locationIndices.every(index => within(index, locationTable))) &&
    profile.samples.every(sample => within(sample.stackIndex, stackTable) && within(sample.linkIndex, linkTable))
}

/** Each takes the request and one of its profiles. */
const CHECKS = {
  'all: there is a sample type': (_, profile) => profile.sampleType?.typeStrindex > 0,
  'all: every index is in its table': ({ dictionary }, profile) => indexesAreInRange(dictionary, profile),
  'Pyroscope and contrib: a sample has one value': (_, { samples }) => samples.every(sample => sample.values.length === 1 && sample.timestampsUnixNano.length <= 1),
  'contrib: one resource with one scope': ({ resourceProfiles }) => resourceProfiles.length === 1 && resourceProfiles[0].scopeProfiles.length === 1,
  'contrib: the profiles of a scope have as many samples': ({ resourceProfiles }, { samples }) => resourceProfiles[0].scopeProfiles[0].profiles[0].samples.length === samples.length,
  'contrib: all samples have a time, or none': (_, { samples }) => new Set(samples.map(sample => sample.timestampsUnixNano.length)).size === 1,
  'Parca: there is a resource and a scope': ({ resourceProfiles: [{ resource, scopeProfiles }] }) => Boolean(resource && scopeProfiles[0].scope),
  'Parca: there is a period type, and no negative period': (_, profile) => Boolean(profile.periodType) && profile.period >= 0,
  'Parca: every table starts with an empty entry': ({ dictionary: { stringTable, ...tables } }) => stringTable.strings[0] === '' && Object.values(tables).every(table => isZero(table[0])),
  'Parca: ids have their lengths': ({ dictionary }, { profileId }) => profileId.length === 0 && dictionary.linkTable.slice(1).every(link => link.traceId.length === 16 && link.spanId.length === 8),
  'Parca: every attribute has a value': ({ dictionary }) => dictionary.attributeTable.slice(1).every(attribute => !isZero(attribute.value)),
  'Parca: timestamps are inside the profile': (_, { samples, timeUnixNano, durationNano }) => {
    return samples.flatMap(sample => sample.timestampsUnixNano).every(time => time >= timeUnixNano && time <= BigInt(timeUnixNano) + BigInt(durationNano))
  },
}

function failures (source, options) {
  // Through its bytes, as it is sent.
  const built = fromPprof(source, options)
  const request = built.constructor.decode(built.encode(), { integers: 'safe' })
  const { profiles } = request.resourceProfiles[0].scopeProfiles[0]
  return Object.keys(CHECKS).filter(name => !profiles.every(profile => CHECKS[name](request, profile)))
}

test('with series: false, every receiver accepts what we write', () => {
  const random = new Random(4)
  const sources = [traced(), service(), ProfileReader.from(fromStacks([['a', 'b']])), ProfileReader.from(Buffer.from('a;b 1')), ...random.list(30, () => arbitrary(random))]
  for (const source of sources) {
    for (const datadog of [true, false]) assert.deepEqual(failures(source, { datadog, series: false }), [])
  }
})

test('a series is what they refuse', () => {
  assert.deepEqual(failures(traced(), { datadog: true }).map(name => name.split(':')[0]), ['Pyroscope and contrib', 'contrib', 'Parca'])
})

test('a sample that was given a time for the receivers comes back without', () => {
  const [even] = toPprof(fromPprof(traced(), { datadog: true, series: false }), { datadog: true })
  const [series] = toPprof(fromPprof(traced(), { datadog: true }), { datadog: true })
  assert.deepEqual([even.sample.map(sample => sample.label.length), even.sample.map(sample => sample.value)], [[3, 3, 3, 3, 0], series.sample.map(sample => sample.value)])
  assert.equal(even.periodType, undefined)
})
