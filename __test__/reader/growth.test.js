// Memory must grow no faster than the input. The measure is the least `maxMemory` with which some work succeeds, which
// is the same on every machine. What only time can show is in bench/growth.js.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { Profile, StringTable } = require('../../index.js')
const { fromPprofToBytes } = require('../../js/otel/index.js')
const { ProfileReader, merge } = require('../../js/reader/index.js')
const { SHAPES } = require('../helpers/shapes.js')
const { stacks } = require('./fixtures.js')

/** @typedef {(maxMemory: number) => unknown} Work */

const SIZE = 250

/** Four times the input may take this many times the memory. Linear growth is 4, and quadratic growth is 16. */
const MOST_GROWTH = 4.5

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
const list = (length, make) => Array.from({ length }, (_, index) => make(index))

/**
 * @param {Work} work
 * @param {number} maxMemory
 */
function fits(work, maxMemory) {
  try {
    work(maxMemory)
    return true
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code === 'ERR_PPROF_TOO_LARGE') return false
    throw error
  }
}

/**
 * The least `maxMemory` with which `work` succeeds.
 * @param {Work} work
 */
function leastMemory(work) {
  let tooLittle = 1
  let enough = 2 ** 30
  assert.ok(!fits(work, tooLittle), 'the work is not charged at all')
  assert.ok(fits(work, enough), 'the work does not fit in the default limit')
  while (enough - tooLittle > 1) {
    const middle = Math.floor((tooLittle + enough) / 2)
    if (fits(work, middle)) enough = middle
    else tooLittle = middle
  }
  return enough
}

/**
 * How many times as much memory the work takes on four times the input.
 * @param {(size: number) => Work} prepare
 */
const growthOf = prepare => leastMemory(prepare(4 * SIZE)) / leastMemory(prepare(SIZE))

/**
 * One function with a sample on each of `size` lines. Its name, and a label that every sample has, grow with `size`.
 * @param {number} size
 */
function longTexts(size) {
  const stringTable = new StringTable()
  const longLabel = { key: stringTable.dedup('key'), str: stringTable.dedup('v'.repeat(10 * size)) }
  return new Profile({
    stringTable,
    sampleType: [{ type: stringTable.dedup('samples'), unit: stringTable.dedup('count') }],
    function: [{ id: 1, name: stringTable.dedup('n'.repeat(10 * size)) }],
    location: list(size, index => ({ id: index + 1, line: [{ functionId: 1, line: index + 1 }] })),
    sample: list(size, index => ({ locationId: [index + 1], value: [1], label: [longLabel] })),
  }).encode()
}

/**
 * A V8 profile with one function, `size` calls deep, that was sampled once on each of `size` lines.
 * @param {number} size
 */
function deepTicks(size) {
  const nodes = list(size, index => ({
    id: index + 1,
    callFrame: { functionName: `f${index}`, scriptId: '1', url: '/a.js', lineNumber: 0, columnNumber: 0 },
    children: index + 1 < size ? [index + 2] : [],
    positionTicks: index + 1 < size ? [] : list(size, line => ({ line: line + 1, ticks: 1 })),
  }))
  const samples = list(size, () => size)
  return Buffer.from(
    JSON.stringify({ nodes, startTime: 0, endTime: size + 1, samples, timeDeltas: list(size, () => 1) }),
  )
}

/** @type {Record<string, (size: number) => Work>} */
const LINEAR_WORK = {
  'ranking the many lines of one long name': size => {
    const bytes = longTexts(size)
    return maxMemory => ProfileReader.from(bytes, { maxMemory }).top({ by: 'line' })
  },

  'filtering by a long label that every sample has': size => {
    const bytes = longTexts(size)
    return maxMemory => ProfileReader.from(bytes, { maxMemory }).filter({ labels: { key: /v/ } })
  },

  'a long label that every sample has, to OTLP and back': size => {
    const bytes = longTexts(size)
    return maxMemory => ProfileReader.from(fromPprofToBytes(bytes, { maxMemory }), { maxMemory })
  },

  'folding one deep stack': size => {
    const bytes = stacks([[list(size, level => `f${level}`), [1, 1]]])
    return maxMemory => ProfileReader.from(bytes, { maxMemory }).folded()
  },

  'merging distinct profiles': size => {
    const profiles = list(size, index => stacks([[`main;f${index}`, [1, 1]]]))
    return maxMemory => merge(profiles, { maxMemory })
  },

  'merging and filtering the many ticks of a deep stack': size => {
    const json = deepTicks(size)
    return maxMemory => merge([json, json], { maxMemory }).filter({ focus: 'f0' })
  },
}

describe('memory grows in proportion to the input', () => {
  for (const [name, prepare] of Object.entries(LINEAR_WORK)) {
    test(name, () => {
      const growth = growthOf(prepare)
      assert.ok(growth <= MOST_GROWTH, `four times the input took ${growth} times the memory`)
    })
  }
})

test('merging more copies of a profile takes no more memory', () => {
  const bytes = stacks([['main;work', [1, 1]]])
  const growth = growthOf(size => maxMemory => merge(Array(size).fill(bytes), { maxMemory }))
  assert.equal(growth, 1)
})

// This also shows that the measure can tell quadratic growth from linear.
test('many samples on one location of many lines are charged for every frame', () => {
  const growth = growthOf(size => {
    const profile = Profile.decode(stacks(list(size, () => ['main', [1, 1]])))
    profile.location[0].line = Array(size).fill(profile.location[0].line[0])
    const bytes = profile.encode()
    return maxMemory => ProfileReader.from(bytes, { maxMemory })
  })
  assert.equal(growth, 16)
})

describe('the shapes that bench/growth.js times give the right answers', () => {
  for (const [name, [prepare, expected]] of Object.entries(SHAPES)) {
    if (expected !== undefined) test(name, async () => assert.equal(await prepare(1)(), expected))
  }
})

test('large output does not pass through the heap', () => {
  const [prepare] = SHAPES['top -n all of many functions']
  assert.equal(prepare(10)(), 250_004)
})
