// Stacks that a `ProfileBuilder` knows by id.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile, ProfileBuilder } = require('../../index.js')
const { forSeeds } = require('../helpers/random.js')
const { resolve } = require('../helpers/resolve.js')

const sampleTypes = [{ type: 'samples', unit: 'count' }]

const samplesOf = builder =>
  resolve(builder.toProfile()).samples.map(({ stack, values }) => [
    stack.map(({ frames }) => frames[0].name).join(' '),
    ...values,
  ])

/** The stack id of each level of a chain. */
function chain(builder, depth) {
  const frame = builder.addFrame({ name: 'recurse' })
  let stack
  return Array.from({ length: depth }, () => (stack = builder.addStack(frame, stack)))
}

test('a stack is its frame, then its parent', () => {
  const builder = new ProfileBuilder({ sampleTypes })
  const main = builder.addStack(builder.addFrame({ name: 'main' }))
  builder.addSample(builder.addStack({ name: 'work' }, main), [2])
  builder.addSample(main, [3])
  assert.deepEqual(samplesOf(builder), [
    ['work main', 2],
    ['main', 3],
  ])
})

test('equal stacks get one id, and others their own', () => {
  const builder = new ProfileBuilder({ sampleTypes })
  const ids = chain(builder, 10_000)
  assert.equal(new Set(ids).size, 10_000)
  builder.encode()
  assert.deepEqual(chain(builder, 10_000), ids)
  assert.equal(builder.addStack({ name: 'recurse' }, ids[0]), ids[1])
  assert.ok(!ids.includes(builder.addStack({ name: 'other' }, ids[0])))
})

test('ids, arrays and a mix of them give the same bytes', () => {
  forSeeds(24, (random, seed) => {
    const [byArray, byId, mixed] = [0, 1, 2].map(() => new ProfileBuilder({ sampleTypes, aggregate: seed % 2 === 0 }))
    // The lone surrogates become one location.
    const names = ['a', 'b', 'c', ...(random.chance(0.5) ? ['\ud800', '\udc00'] : [])]
    for (let count = random.pick([10, 6000]); count > 0; count--) {
      const frames = random.list(random.pick([2, 12]), () => ({ name: random.pick(names) }))
      const values = [random.pick([1, -7, 2n ** 62n, -(2n ** 62n)])]
      const labels = random.pick([undefined, { route: 'a' }, { route: 'b', size: 3 }])
      for (const [builder, usesId] of [
        [byArray, false],
        [byId, true],
        [mixed, random.chance(0.5)],
      ]) {
        const ids = frames.map(frame => builder.addFrame(frame))
        const stack = usesId ? ids.reduceRight((parent, id) => builder.addStack(id, parent), undefined) : ids
        builder.addSample(stack ?? [], values, labels)
      }
    }
    const expected = byArray.encode()
    assert.deepEqual([byId.encode(), mixed.encode()], [expected, expected])
  })
})

test('samples on a deep leaf add up with its array', async () => {
  const builder = new ProfileBuilder({ sampleTypes, aggregate: true })
  const leaf = chain(builder, 30_000).at(-1)
  builder.addSample(Array(30_000).fill(builder.addFrame({ name: 'recurse' })), [1])
  for (let count = 0; count < 500_000; count++) builder.addSample(leaf, [1])
  const { sample } = Profile.decode(await builder.encodeAsync())
  assert.deepEqual(
    sample.map(({ locationId, value }) => [locationId.length, ...value]),
    [[30_000, 500_001]],
  )
})

test('a deep chain with a sample at every level is refused', async () => {
  for (const aggregate of [false, true]) {
    const builder = new ProfileBuilder({ sampleTypes, aggregate })
    for (const stack of chain(builder, 30_000)) builder.addSample(stack, [1])
    const expected = { code: 'ERR_PPROF_TOO_LARGE', message: /450015000 frames/ }
    assert.throws(() => builder.encode(), expected)
    await assert.rejects(builder.encodeGzipAsync(), expected)
    builder.reset()
    builder.addSample(builder.addStack({ name: 'next' }), [1])
    assert.deepEqual(samplesOf(builder), [['next', 1]])
  }
})

test('a stale, unknown or misplaced id throws and adds nothing', () => {
  const builder = new ProfileBuilder({ sampleTypes })
  const staleFrame = builder.addFrame({ name: 'old' })
  const stale = builder.addStack(staleFrame)
  builder.reset()
  const frame = builder.addFrame({ name: 'main' })
  const stack = builder.addStack(frame)
  const before = builder.encode()
  for (const [use, code, path] of [
    ...[stale, stack + 1, stack - 0.5, 0, NaN].flatMap(id => [
      [() => builder.addSample(id, [1]), 'NOT_FOUND', 'stack'],
      [() => builder.addStack({ name: 'fresh' }, id), 'NOT_FOUND', 'parentStack'],
    ]),
    [() => builder.addStack(staleFrame), 'NOT_FOUND', 'frame'],
    [() => builder.addSample(frame, [1]), 'INVALID_ARGUMENT', 'stack'],
    [() => builder.addSample([stack], [1]), 'INVALID_ARGUMENT', 'stack[0]'],
    [() => builder.addSample(stack, []), 'INVALID_ARGUMENT', 'values'],
    [() => builder.addStack(stack), 'INVALID_ARGUMENT', 'frame'],
    [() => builder.addStack('main'), 'INVALID_ARGUMENT', 'frame'],
    ...[frame, null, [frame]].map(parent => [() => builder.addStack(frame, parent), 'INVALID_ARGUMENT', 'parentStack']),
  ]) {
    assert.throws(use, { code: `ERR_PPROF_${code}`, path })
  }
  assert.deepEqual(builder.encode(), before)
  const resetting = {
    get name() {
      builder.reset()
      return 'late'
    },
  }
  assert.throws(() => builder.addStack(resetting, stack), { code: 'ERR_PPROF_NOT_FOUND', path: 'parentStack' })
})
