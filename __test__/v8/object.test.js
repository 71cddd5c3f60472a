// An inspector's object takes a shorter way into Rust than its JSON does. Both must end the same.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const vm = require('node:vm')
const {
  CpuModel,
  account,
  accountAsync,
  fromCpuProfileToBytes,
  fromHeapProfileToBytes,
  fromHeapProfileToBytesAsync,
} = require('../../js/v8/index.js')
const { serialize } = require('../../js/native/serialize.js')
const { toTape } = require('../../js/native/inspected.js')
const { Random, forSeeds } = require('../helpers/random.js')
const { ROOT, chain, frame, randomProfile } = require('./fixtures.js')

const TEXTS = ['', 'a', 'b', 'größe "😀" {}\\\n', '\ud800', '\udc00', '\0'.repeat(40)]
const ODD = [
  undefined,
  null,
  NaN,
  1.5,
  -1,
  -0,
  2 ** 31,
  2 ** 53,
  7n,
  '7',
  true,
  [],
  [1],
  {},
  Symbol('odd'),
  () => {},
  new Date(0),
  new Int32Array(1),
]

const isTaped = source => toTape(source, Infinity) !== undefined
const json = source => Buffer.from(JSON.stringify(source))

function randomFrame(random) {
  const made = frame(
    random.pick(TEXTS),
    `file:///app/${random.pick(TEXTS)}.js`,
    random.below(3) - 1,
    random.below(3) - 1,
    random.pick(['1', '2']),
  )
  return random.chance(0.2) ? Object.fromEntries(Object.entries(made).reverse()) : made
}

function randomCpu(random) {
  const profile = randomProfile(random)
  for (const node of profile.nodes) {
    node.callFrame = random.chance(0.5) ? randomFrame(random) : { ...node.callFrame }
    if (node.children.length === 0 && random.chance(0.5)) delete node.children
    if (random.chance(0.8)) node.hitCount = random.below(9)
    if (random.chance(0.3)) node.positionTicks = random.list(3, line => ({ line, ticks: 1 }))
    if (random.chance(0.1)) node.deoptReason = random.pick(TEXTS)
  }
  return profile
}

function randomHeap(random) {
  let id = 0
  const node = depth => ({
    callFrame: randomFrame(random),
    selfSize: random.pick([0, 64, 2 ** 31 - 1]),
    id: ++id,
    children: random.list(4 - depth, () => node(depth + 1)),
  })
  return { head: node(0), samples: random.list(3, ordinal => ({ size: 64, nodeId: 1, ordinal })) }
}

const model = source => {
  const made = new CpuModel(source)
  return Array.from({ length: made.nodeCount }, (_, index) => made.getNode(index).location)
}

const KINDS = [
  [randomCpu, [account, fromCpuProfileToBytes, model]],
  [randomHeap, [fromHeapProfileToBytes]],
]

function outcome(run) {
  try {
    return run()
  } catch ({ code, message, path, offset }) {
    return { code, message, path, offset }
  }
}

/** The object and every object inside it. */
const containers = value => (typeof value === 'object' ? [value, ...Object.values(value).flatMap(containers)] : [])

test('an object and its JSON give equal results', () => {
  for (const [make, functions] of KINDS) {
    forSeeds(200, random => {
      const source = random.chance(0.2) ? { profile: make(random) } : make(random)
      assert.ok(isTaped(source))
      for (const run of functions) assert.deepEqual(run(source), run(json(source)))
    })
  }
})

test('a damaged object gives the result or the error of its JSON', () => {
  for (const [make, [run]] of KINDS) {
    forSeeds(3000, random => {
      const source = make(random)
      const target = random.pick(containers(source))
      const key = random.pick([...Object.keys(target), random.pick(['parent', 'other', 'toJSON', 'nodes'])])
      if (random.chance(0.1)) delete target[key]
      else if (random.chance(0.05))
        Object.setPrototypeOf(target, random.pick([null, { children: [1] }, { toJSON: () => 1 }]))
      else target[key] = random.pick([...ODD, source, random.below(30)])
      assert.deepEqual(
        outcome(() => run(source)),
        outcome(() => run(serialize(source, 'source', Infinity))),
      )
    })
  }
})

test('maxBytes counts an object as its JSON', () => {
  for (const [make, [run]] of KINDS) {
    forSeeds(50, random => {
      const source = make(random)
      const maxBytes = json(source).length
      assert.deepEqual(run(source, { maxBytes }), run(source))
      assert.throws(() => run(source, { maxBytes: maxBytes - 1 }), { code: 'ERR_PPROF_TOO_LARGE', path: 'source' })
    })
  }
})

test('long lists and many frames are all copied', () => {
  const leaves = Array.from({ length: 20_000 }, (_, index) => ({
    id: index + 2,
    callFrame: frame(`f${index}`, 'a.js', index % 999),
  }))
  const ids = leaves.map(({ id }) => id)
  const cpu = {
    nodes: [{ id: 1, callFrame: ROOT, children: ids }, ...leaves],
    startTime: 0,
    endTime: 2 ** 40,
    samples: ids,
    timeDeltas: ids,
  }
  const heap = {
    head: {
      callFrame: ROOT,
      selfSize: 0,
      children: leaves.map(leaf => ({ ...leaf, selfSize: leaf.id, children: [] })),
    },
  }
  assert.ok(isTaped(cpu) && isTaped(heap))
  assert.deepEqual(fromCpuProfileToBytes(cpu), fromCpuProfileToBytes(json(cpu)))
  assert.deepEqual(fromHeapProfileToBytes(heap), fromHeapProfileToBytes(json(heap)))
})

test('an object of another realm takes the short way too', () => {
  assert.ok(isTaped(vm.runInNewContext(`(${JSON.stringify(chain('a b'))})`)))
})

test('an asynchronous call reads the object at once', async () => {
  for (const [source, run] of [
    [randomCpu(new Random(1)), accountAsync],
    [randomHeap(new Random(1)), fromHeapProfileToBytesAsync],
  ]) {
    const [expected, pending] = [run(json(source)), run(source)]
    for (const part of containers(source)) for (const key in part) delete part[key]
    assert.deepEqual(await pending, await expected)
  }
})
