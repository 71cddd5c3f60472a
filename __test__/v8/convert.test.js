'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const { Profile } = require('pprof-format-native')
const v8 = require('pprof-format-native/v8')
const { scratch } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')
const { ROOT, chain, deepChain, frame, fromStacks, stacksOf } = require('./fixtures.js')

const typesOf = ({ sampleType, stringTable: { strings } }) =>
  sampleType.map(({ type, unit }) => `${strings[type]}/${strings[unit]}`)
const heapNode = (name, selfSize, ...children) => ({ callFrame: frame(name, '/app/a.js'), selfSize, children })
const heap = {
  samples: [{ size: 1, nodeId: 1, ordinal: 1 }],
  head: { callFrame: ROOT, selfSize: 0, children: [heapNode('a', 0, heapNode('b', 64)), heapNode('c', 32)] },
}
const metrics = [{ durationNs: 20_000, cpuEnergy: 1, ramEnergy: 0.5 }]

test('a CPU profile has counts and wall time, without the root frame', () => {
  const profile = v8.fromCpuProfile(fromStacks([['a', 'b'], ['a'], ['a', 'b'], []]))
  assert.deepEqual(typesOf(profile), ['samples/count', 'wall/nanoseconds'])
  assert.deepEqual(stacksOf(profile), [
    ['(root)', 1, 10_000],
    ['a', 1, 10_000],
    ['a;b', 2, 20_000],
  ])
  assert.deepEqual([profile.durationNanos, profile.period], [40_000, 10_000])
})

test('measurements add two sample types', () => {
  const profile = v8.fromCpuProfile(chain('a b'), { metrics })
  assert.deepEqual(typesOf(profile).slice(2), ['cpu_energy/nanojoules', 'ram_energy/nanojoules'])
  assert.deepEqual(stacksOf(profile), [
    ['a', 1, 10_000, 500_000, 250_000],
    ['a;b', 1, 10_000, 500_000, 250_000],
  ])
  assert.throws(() => v8.fromCpuProfile(chain('a b'), { metrics: [{ durationNs: 20_000, cpuEnergy: 1e15 }] }), {
    code: 'ERR_PPROF_OVERFLOW',
  })
})

test('keeps file, line and column', () => {
  const {
    location,
    function: functions,
    stringTable,
  } = v8.fromCpuProfile(fromStacks([[frame('f', 'file:///my%20app/a.js', 4, 11)]]))
  const [{ functionId, line, column }] = location.at(-1).line
  assert.deepEqual([stringTable.strings[functions[functionId - 1].filename], line, column], ['/my app/a.js', 5, 12])
})

test('anonymous functions stay apart', () => {
  const frames = [
    ['/x/a.js', 1, 1],
    ['/x/a.js', 1, 9],
    ['/x/index.js', 0, 0],
    ['/y/index.js', 0, 0],
  ].map(place => [frame('', ...place)])
  assert.deepEqual(
    stacksOf(v8.fromCpuProfile(fromStacks(frames))).map(([name]) => name),
    ['(anonymous a.js:2:2)', '(anonymous a.js:2:10)', '(anonymous /x/index.js:1:1)', '(anonymous /y/index.js:1:1)'],
  )
})

test('a heap profile has the bytes of each stack', () => {
  const profile = v8.fromHeapProfile(heap)
  assert.deepEqual(
    [typesOf(profile), stacksOf(profile)],
    [
      ['space/bytes'],
      [
        ['a;b', 64],
        ['c', 32],
      ],
    ],
  )
})

test('the four forms agree', async () => {
  for (const [name, source] of [
    ['fromCpuProfile', chain('a b')],
    ['fromHeapProfile', heap],
  ]) {
    const bytes = v8[`${name}ToBytes`](source)
    assert.deepEqual(await v8[`${name}ToBytesAsync`](source), bytes)
    assert.deepEqual(v8[name](source), Profile.decode(bytes))
    assert.equal(typeof (await v8[`${name}Async`](source, { integers: 'bigint' })).sample[0].value[0], 'bigint')
    await assert.rejects(v8[`${name}Async`](source, { integer: 'bigint' }), /unknown option "integer"/)
  }
})

test('trees 30,000 deep convert', async () => {
  let head = heapNode('leaf', 8)
  for (let level = 1; level < 30_000; level++) head = heapNode('f', 0, head)
  const profiles = [
    v8.fromHeapProfile({ head }),
    await v8.fromHeapProfileAsync({ head }),
    await v8.fromCpuProfileAsync(deepChain(30_000, () => 'a')),
  ]
  for (const { sample } of profiles)
    assert.deepEqual(
      sample.map(({ locationId }) => locationId.length),
      [30_000],
    )
})

test('a deep tree with a sample at every level is refused', () => {
  const convert = depth => v8.fromCpuProfileToBytes(deepChain(depth, () => 'a', { everyLevel: true }))
  assert.ok(convert(2000).length > 2_000_000)
  assert.throws(() => convert(30_000), { name: 'RangeError', code: 'ERR_PPROF_TOO_LARGE', message: /450015000 frames/ })
})

test('go tool pprof opens the conversions', needsGo(), () => {
  const folder = scratch({
    cpu: v8.fromCpuProfileToBytes(chain('a b'), { metrics }),
    heap: v8.fromHeapProfileToBytes(heap),
  })
  assert.match(goPprof(['-top', path.join(folder, 'cpu')]), /Type: wall[^]*10us 50.00% .* 20us +100% +a\n/)
  assert.match(goPprof(['-top', '-sample_index=cpu_energy', path.join(folder, 'cpu')]), /of 1000000nanojoules total/)
  assert.match(goPprof(['-top', path.join(folder, 'heap')]), /64B 66.67% .* b\n/)
})
