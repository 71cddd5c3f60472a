'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const zlib = require('node:zlib')
const { CpuModel, account } = require('pprof-format-native/v8')
const { scratch } = require('../helpers/scratch.js')
const { fromStacks, record } = require('./fixtures.js')

// Three samples of 1 ms, from 1 s on.
const profile = fromStacks([['a'], ['a', 'b'], ['a']], 1000)
const BEGIN = 1_000_000_000n

const energies = options => {
  const accounts = account(profile, options)
  return ['a', 'b']
    .map(name => record(accounts, name))
    .map(item => [item.selfCPUEnergyConsumption, item.selfRAMEnergyConsumption])
}

const systemItem = (timestamp, elapsed, cpu, ram) => ({
  data: { timestamp: String(timestamp), elapsed_ns: String(elapsed), cpu_energy: cpu, ram_energy: ram, gpu_energy: 99 },
})
const items = [systemItem(BEGIN - 500_000n, 2e6, 8, 2), systemItem(0, 2e6, 16, 4)]
const perf = { items, pid: 7, type: 'PerfTotalSystem' }
const EXPECTED = [
  [12, 3],
  [6, 1.5],
]

test('a sample gets its share of each interval, and a node the sum of its samples', () => {
  assert.deepEqual(energies({ metrics: perf }), EXPECTED)
  const { totals } = account(profile, { metrics: perf })
  assert.deepEqual(
    [totals.cpuEnergy, totals.unattributedCpuEnergy, totals.ramEnergy, totals.unattributedRamEnergy],
    [18, 6, 4.5, 1.5],
  )
})

test('reads the Windows format, a plain list, a file and compressed bytes', () => {
  const list = [
    { startNs: BEGIN - 500_000n, durationNs: 2e6, cpuEnergy: 8, ramEnergy: 2 },
    { durationNs: '2000000', cpuEnergy: 16, ramEnergy: 4 },
  ]
  const file = path.join(scratch({ 'm.json': `\ufeff${JSON.stringify(perf)}` }), 'm.json')
  for (const metrics of [
    { ...perf, type: 'WindowsSensorInterfaceTotalSystem' },
    list,
    file,
    zlib.gzipSync(JSON.stringify(perf)),
  ]) {
    assert.deepEqual(energies({ metrics }), EXPECTED)
  }
})

test('powermetrics gives the process its share of the processor', () => {
  for (const date of ['2024-02-29T23:59:58Z', '2025-01-01T00:00:00Z', '2100-03-01T12:30:00Z']) {
    const item = tasks => ({
      data: { timestamp: new Date(date).toUTCString(), elapsed_ns: 1e6, processor: { cpu_power: 8000 }, tasks },
      timeDelta: String(BigInt(Date.parse(date)) * 1_000_000n - BEGIN),
    })
    const tasks = [
      [
        { pid: 7, energy_impact: 1 },
        { pid: 8, energy_impact: 3 },
      ],
      [{ pid: 8, energy_impact: 3 }],
      [{ pid: 7, energy_impact: 0 }],
    ]
    assert.deepEqual(energies({ metrics: { items: tasks.map(item), type: 'PowerMetricsPerProcess', pid: 7 } }), [
      [2, 0],
      [0, 0],
    ])
  }
})

test('beginTimeNs is exact past 2^53', () => {
  const begin = 2n ** 62n + 1n
  const metrics = [{ startNs: begin, durationNs: 3e6, cpuEnergy: 3 }]
  for (const beginTimeNs of [begin, String(begin)])
    assert.deepEqual(energies({ metrics, beginTimeNs }), [
      [2, 0],
      [1, 0],
    ])
  assert.throws(() => energies({ metrics, beginTimeNs: begin - 1n }), /first sample is 1 ns before interval 0/)
  assert.throws(() => energies({ metrics, beginTimeNs: 5 }), { name: 'TypeError', path: 'beginTimeNs' })
})

test('an interval of no length is left unattributed', () => {
  const metrics = [1.5e6, 0, 1.5e6].map(durationNs => ({ durationNs, cpuEnergy: 3 }))
  const { totals } = account(profile, { metrics })
  assert.deepEqual([totals.cpuEnergy, totals.unattributedCpuEnergy], [6, 3])
})

test('measurements that end early are an error unless allowed', () => {
  const metrics = { ...perf, items: items.slice(0, 1) }
  assert.throws(() => energies({ metrics }), {
    code: 'ERR_PPROF_INVALID_PROFILE',
    message: /sample 1 runs past interval 0, the last, which ends 1500000 ns before/,
  })
  assert.deepEqual(energies({ metrics, allowPartialMetrics: true }), [
    [4, 1],
    [2, 0.5],
  ])
})

test('bad measurements name the interval', () => {
  const good = { startNs: BEGIN, durationNs: 3e6, cpuEnergy: 1 }
  for (const [metrics, message] of [
    [[good, { durationNs: -1, cpuEnergy: 1 }], /^metrics\[1]: .*negative/],
    [[good, { durationNs: 1, cpuEnergy: -1 }], /^metrics\[1]: .*negative/],
    [[good, { durationNs: 1, cpuEnergy: NaN }], /^metrics\[1].cpuEnergy: .*NaN/],
    [[good, good], /^metrics\[1]: startNs is not where/],
    [[{ ...good, ram: 1 }], /^metrics\[0]: .*found "ram"/],
    [{ ...perf, items: [items[0], { data: { elapsed_ns: '1' } }] }, /^metrics.items\[1]: "cpu_energy" is missing/],
    [{ ...perf, items: [systemItem('noon', 1, 1, 1)] }, /^metrics.items\[0]: expected nanoseconds/],
    [{ ...perf, type: 'Other' }, /unknown type "Other"/],
    [profile, /not measurements/],
  ]) {
    assert.throws(() => energies({ metrics }), { message })
  }
})

test('a model has the tree, its times and its energy', async () => {
  const options = { rootDir: '/app', metrics: perf }
  for (const model of [new CpuModel(profile, options), await CpuModel.createAsync(profile, options)]) {
    const node = model.getNode(1)
    assert.deepEqual(
      [model.samples, model.timeDeltas, model.profilerHitsPerNode],
      [
        [1, 2, 1],
        [0, 1000, 1000],
        [0, 2, 1],
      ],
    )
    assert.deepEqual(model.energyValuesPerNode, [[0, 0], ...EXPECTED])
    assert.equal(node.parent, model.getNode(0))
    assert.equal(node.parent.parent, undefined)
    assert.deepEqual(
      node.children.map(child => child.id),
      [3],
    )
    assert.deepEqual(node.location, {
      kind: 'project',
      package: undefined,
      file: 'main.js',
      name: 'a',
      line: 1,
      column: 1,
      url: 'file:///app/main.js',
      scriptId: '9',
    })
    assert.deepEqual([node.profilerHits, node.selfCPUTime, node.aggregatedCPUTime], [2, 2000, 3000])
    assert.deepEqual([node.aggregatedCPUEnergyConsumption, node.aggregatedRAMEnergyConsumption], [18, 4.5])
    assert.throws(() => model.getNode(3), RangeError)
  }
})

test('a model takes its energy later', () => {
  const model = new CpuModel(profile, { beginTimeNs: BEGIN })
  const node = model.getNode(1)
  const values = model.energyValuesPerNodeByMetricsData(perf)
  assert.equal(node.aggregatedCPUEnergyConsumption, 0)
  model.energyValuesPerNode = values
  assert.deepEqual(
    [node.selfCPUEnergyConsumption, node.selfRAMEnergyConsumption, node.aggregatedCPUEnergyConsumption],
    [12, 3, 18],
  )
  assert.throws(() => {
    model.energyValuesPerNode = values.slice(1)
  }, /a pair for each of 3 nodes, got 2/)
  assert.throws(
    () => {
      model.energyValuesPerNode = [
        [0, 0],
        [1, 1],
        [NaN, 0],
      ]
    },
    { path: 'energyValuesPerNode[2]' },
  )
  assert.deepEqual(model.energyValuesPerNode, values)
})

test('a model keeps the order of children', () => {
  const shuffled = fromStacks([['a'], ['b'], ['c']])
  shuffled.nodes[0].children = [4, 2, 3]
  assert.deepEqual(
    new CpuModel(shuffled).getNode(0).children.map(child => child.location.name),
    ['c', 'a', 'b'],
  )
})
