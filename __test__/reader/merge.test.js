'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { ProfileReader, diff, diffAsync, merge, mergeAsync } = require('../../js/reader/index.js')
const { service, stacks } = require('./fixtures.js')

test('adds up equal stacks with equal labels, in any order of keys', () => {
  const merged = merge([
    stacks([
      ['a;b', [1, 10], { x: '1', y: '2' }],
      ['a', [1, 1]],
    ]),
    stacks([
      ['a;b', [2, 20], { y: '2', x: '1' }],
      ['a;b', [4, 40], { x: '2' }],
    ]),
  ])
  assert.deepEqual(
    merged.getSamples('b').map(sample => sample.value),
    [
      [3n, 30n],
      [4n, 40n],
    ],
  )
})

test('converts to the finest unit, whichever input has it', () => {
  const inputs = ['seconds', 'us', 'milliseconds'].map(unit => stacks([['a', [2]]], [['wall', unit]]))
  for (const order of [inputs, [...inputs].reverse()]) {
    assert.deepEqual([merge(order).sampleTypes, merge(order).total()], [[{ type: 'wall', unit: 'us' }], 2002002n])
  }
})

test('keeps the sample types that all the inputs have', () => {
  const merged = merge([
    service(),
    stacks(
      [['a', [7, 1]]],
      [
        ['wall', 'nanoseconds'],
        ['cpu', 'nanoseconds'],
      ],
    ),
  ])
  assert.deepEqual([merged.sampleTypes.map(({ type }) => type), merged.total()], [['wall'], 1057n])
})

test('names both sides when sample types do not fit', async () => {
  const heap = stacks([['a', [1]]], [['space', 'bytes']])
  const message = 'sources[1]: incompatible sample types: ["samples/count", "wall/nanoseconds"] and ["space/bytes"]'
  assert.throws(() => merge([service(), heap]), { code: 'ERR_PPROF_INCOMPATIBLE', message })
  await assert.rejects(mergeAsync([service(), heap]), { message })
  assert.throws(() => diff(heap, stacks([['a', [1]]], [['space', 'seconds']])), /"space\/seconds".*"space\/bytes"/)
  const sampledBy = type => stacks([['a', [1, 1]]], undefined, { periodType: { type, unit: 'ns' } })
  assert.throws(
    () => merge([sampledBy('cpu'), sampledBy('wall')]),
    /incompatible period types: "cpu\/ns" and "wall\/ns"/,
  )
})

test('subtracts the base, and drops what cancels out', async () => {
  const [base, next] = [
    stacks([
      ['a', [1, 5]],
      ['b', [1, 9]],
    ]),
    stacks([
      ['a', [1, 5]],
      ['c', [1, 2]],
    ]),
  ]
  for (const difference of [diff(base, next), await diffAsync(base, next)]) {
    assert.deepEqual([difference.getSampleCount(), difference.folded()], [2, 'b -9\nc 2\n'])
  }
  const marked = diff(base, next, { markBase: true })
  assert.deepEqual(
    [marked.folded(), marked.filter({ labels: { 'pprof::base': 'true' } }).total()],
    ['b -9\nc 2\n', -14n],
  )
})

test('is done with each source before it takes the next', async () => {
  function* readers() {
    for (let left = 3; left > 0; left--) {
      const reader = ProfileReader.from(service())
      yield reader
      reader.close()
    }
  }
  assert.deepEqual([merge(readers()).total(), (await mergeAsync(readers())).total()], [3150n, 3150n])
})

test('says which source is bad, and stops a sum that outgrows maxMemory', async () => {
  await assert.rejects(mergeAsync([service(), 5]), { code: 'ERR_PPROF_INVALID_ARGUMENT', message: /^sources\[1]/ })
  await assert.rejects(diffAsync(service().subarray(0, 9), service()), {
    code: 'ERR_PPROF_TRUNCATED',
    message: /^base/,
  })
  const distinct = Array.from({ length: 200 }, (_, index) => stacks([[`f${index}`, [1, 1]]]))
  assert.throws(() => merge(distinct, { maxMemory: 50000 }), { code: 'ERR_PPROF_TOO_LARGE' })
})
