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

function write(...profiles) {
  const folder = scratch(Object.fromEntries(profiles.map((profile, index) => [`${index}.pb`, profile.encode()])))
  return profiles.map((_, index) => path.join(folder, `${index}.pb`))
}

/** Everything that a profile says, without its ids and its order. */
function meaning(bytes) {
  const profile = Profile.decode(bytes, { integers: 'safe' })
  const text = index => profile.stringTable.strings[index]
  const byId = (table, id) => profile[table].find(item => item.id === id)
  const place = ({ mappingId, address, line }) => {
    const mapping = byId('mapping', mappingId)
    const lines = line.map(({ functionId, line }) => [
      text(byId('function', functionId).name),
      text(byId('function', functionId).filename),
      line,
    ])
    // An address is relative to its mapping, and Go moves mappings as it pleases.
    return [text(mapping?.filename ?? 0), address - (mapping?.memoryStart ?? 0), lines]
  }
  const samples = profile.sample.map(({ locationId, value, label }) =>
    JSON.stringify([
      locationId.map(id => place(byId('location', id))),
      value,
      label
        .map(({ key, str, num, numUnit }) => [text(key), text(str), num, text(numUnit)])
        .sort((a, b) => a[0].localeCompare(b[0])),
    ]),
  )
  const types = [...profile.sampleType, profile.periodType].map(({ type, unit }) => [text(type), text(unit)])
  const { period, timeNanos, durationNanos } = profile
  return { samples: samples.sort(), types, period, timeNanos, durationNanos, comments: profile.comment.map(text) }
}

test('top agrees with Go by function and by line, and under filters', needsGo(), () => {
  forSeeds(12, random => {
    const [file] = write(arbitrary(random))
    const reader = ProfileReader.open(file)
    for (const by of ['function', 'line']) assert.deepEqual(asLines(reader.top({ by })), goTop([`-${by}s`, file]))
    assert.deepEqual(
      asLines(reader.filter({ focus: /work[12]/, ignore: /work3/, labels: { route: 'x' } }).top()),
      goTop(['-focus=work[12]', '-ignore=work3', '-tagfocus=route=x', file]),
    )
  })
})

test('callers and callees agree with Go', needsGo(), () => {
  forSeeds(8, random => {
    const [file] = write(arbitrary(random, { negative: false }))
    const reader = ProfileReader.open(file)
    const [{ name }] = reader.top({ sort: 'cum' }).filter(row => row.name.startsWith('work'))
    const sides = goPprof([`-peek=^${name}$`, '-unit=ns', '-nodefraction=0', '-edgefraction=0', file]).split(
      new RegExp(`\\| ${name}\\b.*`),
    )
    const theirs = sides.map(side =>
      Array.from(side.matchAll(/(\d+)ns +\S+% \| {3}(\S+)/g), ([, value, other]) => `${other} ${value}`).sort(),
    )
    assert.deepEqual(
      [reader.callers(name), reader.callees(name)].map(calls => calls.map(call => `${call.name} ${call.value}`).sort()),
      theirs,
    )
  })
})

test('merge agrees with Go', needsGo(), () => {
  forSeeds(15, random => {
    const types = [
      ['wall', random.pick(['milliseconds', 'nanoseconds'])],
      ['samples', 'count'],
    ]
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
    for (const [flag, markBase] of [
      ['-base', false],
      ['-diff_base', true],
    ]) {
      assert.deepEqual(
        meaning(diff(base, next, { markBase }).encode()),
        meaning(goPprof(['-proto', flag, base, next], 'buffer')),
      )
    }
    assert.deepEqual(goTop(write(diff(base, next))), goTop(['-base', base, next]))
  })
})

const ALL = ['-unit=ns', '-nodefraction=0', '-edgefraction=0']

test('hide, prune and normalize agree with Go', needsGo(), () => {
  forSeeds(12, random => {
    const [base, next, pruned] = [0, 1, 2].map(() => arbitrary(random, { negative: false }))
    next.periodType.unit = next.stringTable.dedup(base.stringTable.strings[base.periodType.unit])
    pruned.dropFrames = pruned.stringTable.dedup('work[1-4]')
    pruned.keepFrames = pruned.stringTable.dedup('work3')
    const files = write(base, next, pruned)
    for (const hide of [/work[12]/, /file0/, /binary1/]) {
      assert.deepEqual(
        asLines(ProfileReader.open(files[0]).filter({ hide, focus: /work1/ }).top()),
        goTop([`-hide=${hide.source}`, '-focus=work1', files[0]]),
      )
    }
    assert.deepEqual(asLines(ProfileReader.open(files[2]).filter({ prune: true }).top()), goTop([files[2]]))
    assert.deepEqual(
      asLines(diff(base, next, { normalize: true }).top()),
      goTop(['-normalize', `-base=${files[0]}`, files[1]]),
    )
  })
})

test('peek, labels and list agree with Go', needsGo(), () => {
  forSeeds(8, random => {
    const profile = arbitrary(random, { negative: false })
    const folder = scratch({ 'file0.js': 'a\nb\nc\n', 'file1.js': 'a\nb\nc\n' })
    for (const item of profile.function)
      item.filename = profile.stringTable.dedup(
        path.join(folder, path.basename(profile.stringTable.strings[item.filename])),
      )
    for (const sample of profile.sample) sample.label = sample.label.slice(0, 1).filter(label => label.str)
    const [file] = write(profile)
    const reader = ProfileReader.open(file)

    const blocks = goPprof(['-peek=work', ...ALL, file])
      .split(/-+\+-+\n/)
      .filter(block => /\| work/.test(block))
    const theirs = blocks.map(block =>
      block
        .split(/\| (work\d).*/)
        .map((part, at) =>
          at === 1
            ? part
            : Array.from(part.matchAll(/(\d+)ns +\S+% \| {3}(\S+)/g), ([, value, name]) => `${name} ${value}`).sort(),
        ),
    )
    const calls = list => list.map(({ name, value }) => `${name} ${value}`).sort()
    assert.deepEqual(
      new Set(
        reader.peek('work').functions.map(({ name, callers, callees }) => [calls(callers), name, calls(callees)]),
      ),
      new Set(theirs),
    )

    const tags = goPprof(['-tags', '-unit=ns', file])
      .split(/^ *(?=\w+: Total)/m)
      .filter(block => block.includes('Total'))
    const values = block =>
      Array.from(block.matchAll(/([\d.]+)(?:ns)? \(.*\): (\S+)/g), ([, value, name]) => `${name} ${Number(value)}`)
        .filter(text => !text.endsWith(' 0'))
        .sort()
    assert.deepEqual(
      reader.labels().map(({ key, values }) => [key, calls(values)]),
      tags.map(block => [block.split(':')[0], values(block)]),
    )

    // Go counts a sample again for each inlined copy of a line, so its cumulative values are taken from -lines.
    const routines = goPprof(['-list=work', ...ALL, file])
      .split('ROUTINE')
      .slice(1)
    const flats = routines.flatMap(block =>
      Array.from(
        block.matchAll(/^ +(\d+)ns +\S+ +(\d+):/gm),
        ([, flat, line]) => `${/= (\S+) in (\S+)/.exec(block).slice(1).join(' ')}:${line} ${flat}`,
      ),
    )
    const lines = reader
      .list('work', { rootDir: folder })
      .functions.flatMap(({ name, file, lines }) => lines.map(row => ({ ...row, name: `${name} ${file}:${row.line}` })))
    assert.deepEqual(
      lines
        .filter(row => row.flat > 0n)
        .map(row => `${row.name} ${row.flat}`)
        .sort(),
      flats.sort(),
    )
    assert.deepEqual(
      asLines(lines.filter(row => row.cum > 0n)),
      goTop(['-lines', file]).filter(row => row.startsWith('work')),
    )
  })
})
