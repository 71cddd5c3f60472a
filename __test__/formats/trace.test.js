'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { ProfileReader } = require('../../js/reader/index.js')
const { CpuModel, account, fromCpuProfile } = require('../../js/v8/index.js')
const { Random } = require('../helpers/random.js')
const { START, frame, fromStacks, randomProfile } = require('../v8/fixtures.js')
const { asSaved, headTree, read, readJson, rows, trace, traceEvents } = require('./fixtures.js')

const main = () => fromStacks([['a'], ['a', 'b'], ['a', 'b']])
const both = () => [
  ['Main', main()],
  ['Worker', fromStacks([['c'], ['a']])],
]

test('a trace gives what its .cpuprofile gives, in whatever order its events are', () => {
  const random = new Random(15)
  for (let round = 0; round < 40; round++) {
    const profile = randomProfile(random)
    if (profile.samples.length === 0) continue
    const events = traceEvents([['Main', profile]], 1 + random.below(5))
      .map(event => [random.below(99), event])
      .sort((a, b) => a[0] - b[0])
      .map(pair => pair[1])
    assert.equal(readJson(events).folded(), readJson(profile).folded())
    const sums = ({ totals, packages, headless }) => [totals, new Set(packages), headless]
    assert.deepEqual(sums(account({ traceEvents: events })), sums(account(profile)))
  }
})

test('reads a trace as an object or an array, however it was saved or left open', () => {
  const list = JSON.stringify(traceEvents(both()), null, 1)
  for (const saved of [
    ...asSaved(JSON.stringify(trace(both()), null, 1)),
    ...asSaved(list),
    list.slice(0, -1),
    `${list.slice(0, -1)},\n`,
  ]) {
    const reader = read(saved)
    assert.deepEqual([reader.info().format, reader.folded({ sampleType: 'samples' })], ['trace', 'a 2\na;b 2\nc 1\n'])
    assert.deepEqual(
      [rows(reader, { by: 'thread' }), reader.info().durationNanos],
      [
        [
          ['Main', 30000],
          ['Worker', 20000],
        ],
        30000n,
      ],
    )
  }
  assert.equal(ProfileReader.from(traceEvents(both())).total('samples'), 5n)
  assert.throws(() => read(list.slice(0, -9)), { code: 'ERR_PPROF_TRUNCATED' })
})

test('threads of one name stay apart, and the older CpuProfile event is read', () => {
  const older = { name: 'CpuProfile', ph: 'I', pid: 2, tid: 5, args: { data: { cpuProfile: main() } } }
  const reader = readJson([
    ...traceEvents([
      ['Worker', main()],
      ['Worker', main()],
    ]),
    older,
  ])
  assert.deepEqual(rows(reader, { by: 'thread', sampleType: 'samples' }), [
    ['Worker 1:1', 3],
    ['Worker 1:2', 3],
    ['thread 2:5', 3],
  ])
})

test('each moment of a thread counts once, however many profiles cover it', () => {
  const other = fromStacks([['c'], ['c'], ['c']])
  const later = delay => ({ ...other, startTime: START + delay, endTime: START + delay + 30 })
  const onOneThread = second =>
    traceEvents([
      ['Main', main()],
      ['Main', second],
    ]).map(event => ({ ...event, tid: 1 }))
  for (const [second, folded, leftOut] of [
    [main(), 'a 10000\na;b 20000\n', 3],
    [later(15), 'a 10000\na;b 20000\nc 15000\n', 1],
    [later(30), 'a 10000\na;b 20000\nc 30000\n', 0],
  ]) {
    const reader = readJson(onOneThread(second))
    const warning = `left out ${leftOut} samples for times that another profile of their thread covers, as in "Main"`
    assert.deepEqual([reader.folded(), reader.warnings], [folded, leftOut ? [warning] : []])
    assert.deepEqual(rows(reader, { by: 'thread' }), [['Main', Number(reader.total())]])
    const { cpuTime, leadInTime } = account(onOneThread(second)).totals
    assert.deepEqual([1000 * cpuTime, leadInTime], [Number(reader.total()), 0])
  }
})

test('a trace that has lost a chunk gives the samples that it can place, and counts the rest', () => {
  const without = (...ids) => {
    const events = traceEvents([['Main', fromStacks([['a'], ['a', 'b'], ['a', 'b', 'c'], ['d']])]])
    const { cpuProfile } = events[2].args.data
    cpuProfile.nodes = cpuProfile.nodes.filter(node => !ids.includes(node.id))
    return readJson(events)
  }
  // The nodes are the root, a, b, c and d.
  assert.equal(without(4).folded(), 'a 10000\na;b 10000\nd 10000\n')
  assert.match(without(4).warnings.join('\n'), /^the trace has lost a chunk.* stack of 1 of its samples[^\n]*$/)
  assert.equal(without(3).folded(), '(lost callers);c 10000\na 10000\nd 10000\n')
  assert.match(without(3).warnings[1], /caller of 1 of its nodes/)
  assert.equal(without(1, 2).folded(), '(lost callers);b 10000\n(lost callers);b;c 10000\n(lost callers);d 10000\n')
  assert.throws(() => without(1, 2, 3, 4, 5), { code: 'ERR_PPROF_INVALID_PROFILE', message: /stack of 4 of/ })
})

test('says what a trace lacks', () => {
  for (const events of [[], [{ ph: 'X', name: 'Layout', args: { data: { lines: 'many', startTime: 'soon' } } }]]) {
    assert.throws(() => readJson({ traceEvents: events }), {
      code: 'ERR_PPROF_WRONG_FORMAT',
      message: /a Chrome trace with no CPU samples/,
    })
  }
  const headless = traceEvents(both()).filter(({ name, id }) => name !== 'Profile' || id === '0x1')
  assert.deepEqual(readJson(headless).warnings, [
    'skipped 3 ProfileChunk events whose Profile event is not in the trace',
  ])
})

test('the threads of a trace share energy, and an idle one gets none while another works', () => {
  const idle = frame('(idle)', '', -1, -1, '0')
  const source = trace([
    ['Main', fromStacks([['a'], ['a'], [idle]])],
    ['Worker', fromStacks([['b'], [idle], [idle]])],
  ])
  const metrics = [{ durationNs: 30000, cpuEnergy: 12 }]
  const { records, totals } = account(source, { metrics })
  const energy = Object.fromEntries(records.map(record => [record.name, record.selfCPUEnergyConsumption]))
  assert.deepEqual([energy, totals.cpuEnergy, totals.cpuTime], [{ '(root)': 0, a: 6, b: 2, '(idle)': 4 }, 12, 60])
  const model = new CpuModel(source, { metrics })
  assert.deepEqual(
    [model.timeDeltas, model.energyValuesPerNodeByMetricsData(metrics)],
    [[0, 0, 10, 0, 10, 0], model.energyValuesPerNode],
  )
  assert.equal(ProfileReader.from(fromCpuProfile(source, { metrics })).total('cpu_energy'), 12_000_000n)
})

test('reads the older .cpuprofile with a head tree', () => {
  for (const saved of asSaved(JSON.stringify(headTree(), null, 1))) {
    const reader = read(saved)
    assert.deepEqual(
      [reader.info().format, reader.total('samples'), reader.folded()],
      ['cpuprofile', 3n, 'outer 1000000\nouter;inner 2000000\n'],
    )
  }
  assert.deepEqual(
    account(headTree())
      .records.map(({ name, line }) => [name, line])
      .slice(1),
    [
      ['outer', 2],
      ['inner', 3],
    ],
  )
  assert.equal(readJson({ ...headTree(), startTime: 5.8995, endTime: 5.904 }).total(), 4_000_000n)
  const untimed = readJson({ ...headTree(), timestamps: undefined })
  assert.deepEqual([untimed.total(), untimed.warnings.length], [1_000_000_000n, 1])
})

test('account and top agree on a head tree whose script ids are 0 and whose lines are strings', () => {
  const node = (id, functionName, url, children = []) => {
    return { id, functionName, url, scriptId: 0, lineNumber: String(10 * id), children }
  }
  const callees = [node(3, 'map', '/app/node_modules/dep/a.js'), node(4, 'sort', 'native array.js')]
  const head = node(1, '(root)', '', [node(2, 'main', '/app/a.js', callees)])
  const timestamps = [0, 40, 70, 80].map(at => 5e6 + at)
  const profile = { head, startTime: 5, endTime: 6, samples: [2, 3, 4, 4], timestamps }
  const { packages, records } = account(profile)
  const owners = packages.map(({ name, selfCPUTime }) => [name, 1000 * selfCPUTime])
  assert.deepEqual(owners, [
    ['(project)', 40000],
    ['dep', 30000],
    ['(runtime)', 10000],
  ])
  assert.deepEqual(rows(readJson(profile), { by: 'package' }), owners)
  assert.equal(records.find(({ name }) => name === 'main').line, 20)
  head.lineNumber = 'ten'
  assert.throws(() => account(profile), /head: expected an integer, found "ten"/)
})

test('hit counts without samples, and an empty list of measurements, are errors', () => {
  const counted = { ...main(), samples: [], timeDeltas: [] }
  counted.nodes[1].hitCount = 3
  for (const profile of [counted, { ...headTree(), samples: [], timestamps: [] }])
    assert.throws(() => readJson(profile), /hit counts but no "samples"/)
  for (const metrics of [[], { type: 'PerfTotalSystem', items: [] }])
    assert.throws(() => account(main(), { metrics }), /metrics: there are no measurements/)
})
