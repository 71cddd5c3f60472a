'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const { Profile } = require('../../index.js')
const { ProfileReader, diff, merge } = require('../../js/reader/index.js')
const { forSeeds } = require('../helpers/random.js')
const { scratch } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')
const { arbitrary } = require('./fixtures.js')
const { asLines, goTop } = require('./go.js')

function write (...profiles) {
  const folder = scratch(Object.fromEntries(profiles.map((profile, index) => [`${index}.pb`, profile.encode()])))
  return profiles.map((_, index) => path.join(folder, `${index}.pb`))
}

/** Everything that a profile says, without its ids and its order. */
function meaning (bytes) {
  const profile = Profile.decode(bytes, { integers: 'safe' })
  const text = index => profile.stringTable.strings[index]
  const byId = (table, id) => profile[table].find(item => item.id === id)
  const place = ({ mappingId, address, line }) => {
    const mapping = byId('mapping', mappingId)
    const lines = line.map(({ functionId, line }) => [text(byId('function', functionId).name), text(byId('function', functionId).filename), line])
    // An address is relative to its mapping, and Go moves mappings as it pleases.
    return [text(mapping?.filename ?? 0), address - (mapping?.memoryStart ?? 0), lines]
  }
  const samples = profile.sample.map(({ locationId, value, label }) => JSON.stringify([
    locationId.map(id => place(byId('location', id))),
    value,
    label.map(({ key, str, num, numUnit }) => [text(key), text(str), num, text(numUnit)]).sort((a, b) => a[0].localeCompare(b[0])),
  ]))
  const types = [...profile.sampleType, profile.periodType].map(({ type, unit }) => [text(type), text(unit)])
  const { period, timeNanos, durationNanos } = profile
  return { samples: samples.sort(), types, period, timeNanos, durationNanos, comments: profile.comment.map(text) }
}

test('top agrees with Go by function and by line, and under filters', needsGo(), () => {
  forSeeds(12, random => {
    const [file] = write(arbitrary(random))
    const reader = ProfileReader.open(file)
    for (const by of ['function', 'line']) assert.deepEqual(asLines(reader.top({ by })), goTop([`-${by}s`, file]))
    assert.deepEqual(asLines(reader.filter({ focus: /work[12]/, ignore: /work3/, labels: { route: 'x' } }).top()), goTop(['-focus=work[12]', '-ignore=work3', '-tagfocus=route=x', file]))
  })
})

test('callers and callees agree with Go', needsGo(), () => {
  forSeeds(8, random => {
    const [file] = write(arbitrary(random, { negative: false }))
    const reader = ProfileReader.open(file)
    const [{ name }] = reader.top({ sort: 'cum' }).filter(row => row.name.startsWith('work'))
    const sides = goPprof([`-peek=^${name}$`, '-unit=ns', '-nodefraction=0', '-edgefraction=0', file]).split(new RegExp(`\\| ${name}\\b.*`))
    const theirs = sides.map(side => Array.from(side.matchAll(/(\d+)ns +\S+% \| {3}(\S+)/g), ([, value, other]) => `${other} ${value}`).sort())
    assert.deepEqual([reader.callers(name), reader.callees(name)].map(calls => calls.map(call => `${call.name} ${call.value}`).sort()), theirs)
  })
})

test('merge agrees with Go', needsGo(), () => {
  forSeeds(15, random => {
    const types = [['wall', random.pick(['milliseconds', 'nanoseconds'])], ['samples', 'count']]
    const first = arbitrary(random)
    const third = arbitrary(random, { types })
    // Go drops a sample whose converted values are all zero, even if it has others.
    for (const sample of third.sample) sample.value[0] ||= 1
    const files = write(first, arbitrary(random), third, first)
    assert.deepEqual(meaning(merge(files).encode()), meaning(goPprof(['-proto', ...files], 'buffer')))
  })
})

test('diff agrees with Go, with and without a marked base', needsGo(), () => {
  forSeeds(10, random => {
    const [base, next] = write(arbitrary(random), arbitrary(random))
    for (const [flag, markBase] of [['-base', false], ['-diff_base', true]]) {
      assert.deepEqual(meaning(diff(base, next, { markBase }).encode()), meaning(goPprof(['-proto', flag, base, next], 'buffer')))
    }
    assert.deepEqual(goTop(write(diff(base, next))), goTop(['-base', base, next]))
  })
})
