'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const { MapleProfile } = require('pprof-format-native/maple')
const { scratch } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')
const { ADD, fullFile } = require('./fixtures.js')

const full = MapleProfile.decode(fullFile())

test('hot names are those listed', () => {
  const hot = full.hotness()
  const classes = ['Lshop/Cart;', 'Lshop/Größe;', 'LOther;']
  assert.deepEqual(
    classes.map(name => [hot.isClassHot(name), hot.areFieldsHot(name), hot.areMethodsHot(name)]),
    [
      [true, false, true],
      [true, true, false],
      [false, false, false],
    ],
  )
  assert.deepEqual(
    [hot.isReflectionStringHot('add'), hot.isLiteralHot('second'), hot.isSignatureHot('add', '(I)V')],
    [true, true, true],
  )
  assert.deepEqual(
    [hot.isReflectionStringHot('size'), hot.isLiteralHot('a::b:12'), hot.isSignatureHot('(I)V', 'add')],
    [false, false, false],
  )
})

test('an empty list of classes makes all hot, and no other empty list does', () => {
  const hot = new MapleProfile().hotness()
  assert.deepEqual([hot.isClassHot('x'), hot.areFieldsHot('x'), hot.areMethodsHot('x')], [true, true, true])
  assert.deepEqual(
    [
      hot.isReflectionStringHot('x'),
      hot.isLiteralHot('x'),
      hot.isSignatureHot('x', 'y'),
      hot.isFunctionHot('x', 'y', 'z'),
    ],
    [false, false, false, false],
  )
})

test('a function is hot from a threshold, given or ranked', () => {
  const thresholds = [undefined, 0, 333_333, 333_334, 666_667, 1_000_000].map(rate => full.hotness({ rate }).threshold)
  assert.deepEqual(thresholds, [70, 4e9, 4e9, 70, 5, 5])
  const sizes = options =>
    ['Lshop/Cart;', 'Lshop/Größe;'].map(name => full.hotness(options).isFunctionHot(name, 'size', '()I'))
  assert.deepEqual(
    [sizes(), sizes({ threshold: 5 }), sizes({ threshold: 71 })],
    [
      [false, true],
      [true, true],
      [false, false],
    ],
  )
  assert.throws(() => full.hotness({ threshold: 1, rate: 1 }), /not both/)
  assert.throws(() => full.hotness({ rate: 0.5 }), RangeError)
})

function rowsOf({ sample, location, mapping, function: functions, stringTable: { strings } }) {
  return sample.map(({ locationId: [id], value, label }) => {
    const {
      mappingId,
      line: [{ functionId }],
    } = location[id - 1]
    const labels = label.map(({ key, str, num }) => `${strings[key]}=${str ? strings[str] : num}`)
    return [
      strings[mapping[mappingId - 1]?.filename],
      strings[functions[functionId - 1].name],
      ...value,
      ...labels,
    ].join(' ')
  })
}

test('converts calls, counters and block text', async () => {
  const profile = full.toPprof({ integers: 'safe' })
  const text = index => profile.stringTable.strings[index]
  assert.deepEqual(rowsOf(profile), [
    'core shop.Cart.add(I)V 4000000000 0 layout=boot-hot',
    'core shop.Cart.size()I 5 0 layout=both-hot',
    'extra shop.Größe.size()I 70 0 layout=run-hot',
    'extra shop.Größe.size()I 0 41 counter=0 cfg_hash=ff',
    'extra shop.Größe.size()I 0 42 counter=1 cfg_hash=ff',
    'core shop.Cart.add(I)V 0 30 counter=1 cfg_hash=f000000000000001',
    ' a::b 0 12',
  ])
  assert.deepEqual([...profile.sampleType.map(({ type }) => type), profile.defaultSampleType].map(text), [
    'calls',
    'block_executions',
    'calls',
  ])
  assert.deepEqual([profile.location.length, text(profile.function[0].systemName)], [4, 'Lshop/Cart;|add|(I)V'])
  assert.deepEqual(profile.comment.map(text), ['Maple package: shop.app', 'Maple file type: app'])
  assert.deepEqual(await full.toPprofAsync({ integers: 'safe' }), profile)
})

test('a function in two modules has a location and a function in each', () => {
  const blocks = ['m', 'n'].map(module => ({ module, items: [{ ...ADD, callTimes: 1, layout: 9 }] }))
  const profile = new MapleProfile({ sections: [{ name: 'function', blocks }] }).toPprof()
  assert.equal(profile.function.length, 2)
  assert.deepEqual(rowsOf(profile), ['m shop.Cart.add(I)V 1 0 layout=9', 'n shop.Cart.add(I)V 1 0 layout=9'])
})

test('hot-name lists give no samples, and a count past 63 bits is an error', () => {
  assert.deepEqual(new MapleProfile({ sections: full.sections.slice(0, 6) }).toPprof().sample, [])
  const sections = [{ name: 'bbText', items: [{ name: 'x', count: 2n ** 63n }] }]
  assert.throws(() => new MapleProfile({ sections }).toPprof(), {
    code: 'ERR_PPROF_OVERFLOW',
    path: 'sections[0].items[0]',
  })
})

test('go tool pprof opens the conversion, with counter 0', needsGo(), () => {
  const converted = path.join(scratch({ pprof: full.toPprofBytes() }), 'pprof')
  assert.match(goPprof(['-top', converted]), /Type: calls[^]*of 4000000075 total[^]*shop.Cart.add/)
  assert.match(goPprof(['-raw', converted]), /counter:\[0 index]/)
})
