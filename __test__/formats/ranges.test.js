// The ranges of `--label`, and the times of `--since`.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { parseQuantity } = require('../../js/quantities.js')
const { workspace } = require('../cli/run.js')
const { stacks } = require('../reader/fixtures.js')

const { run } = workspace({
  a: stacks(
    [1, 2, 1100, 90_000].map((value, index) => {
      return ['f', [1, 2 ** index], { wait: { value, unit: 'milliseconds' }, depth: value, bytes: value }]
    }),
  ),
})

test('a range means what it says', () => {
  for (const [condition, total] of [
    ['wait=1min..', '8'],
    ['wait=..1500\u00b5s', '1'],
    ['wait=..1500\u03bcs', '1'],
    ['wait=1.1s..1.1s', '4'],
    ['wait=0..2ms', '3'],
    ['wait=.5s..1h', '12'],
    ['depth=2..1100', '6'],
    ['bytes=1kb..', '12'],
  ])
    assert.equal(JSON.parse(run(['top', '--json', '--label', condition, 'a']).stdout).total, total, condition)
})

test('a range that might mean something else is refused', () => {
  for (const [condition, message] of [
    ['wait=1fortnight..', /1fortnight is not a number/],
    ['wait=1,5s..', /1,5s is not a number/],
    ['wait=1M..', /1M is not a number/],
    ['wait=1kb..', /1kb is a size, and the label is in milliseconds/],
    ['wait=100..', /the label is in milliseconds, so give 100 a unit/],
    ['depth=1s..', /the label has no unit/],
    ['bytes=1..2kb', /give both ends a unit/],
    ['wait=2s..1s', /the range is empty/],
    ['depth=1...5', /expected MIN..MAX/],
  ]) {
    const { status, stderr } = run(['top', '--label', condition, 'a'])
    assert.equal(status, 2, condition)
    assert.match(stderr, message)
  }
})

test('a quantity is exact', () => {
  assert.deepEqual(parseQuantity('8.2ms'), { kind: 'time', amount: 8_200_000n })
  assert.deepEqual(parseQuantity('9007199254740993'), { kind: undefined, amount: 9_007_199_254_740_993n })
  assert.deepEqual(parseQuantity('0.5b'), { kind: 'size', amount: 0.5 })
})
