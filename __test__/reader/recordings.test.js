// What the reader's other answers make of a recording, whose samples are stretches of time.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { ProfileReader, compare, diff, merge } = require('../../js/reader/index.js')
const { account, accountAsync } = require('../../js/v8/index.js')
const { MS, RECORDED_AT, cpuProfile, heapProfile, recordedServer, recording, stacks } = require('./fixtures.js')

const server = recordedServer()
const ms = count => BigInt(count * MS)

test('top and total count idle time, and idleTotal says how much', () => {
  const reader = ProfileReader.from(server)
  assert.deepEqual([reader.total(), reader.idleTotal(), reader.top()[0].name], [ms(840), ms(440), '(idle)'])
  assert.equal(reader.idleTotal('samples'), 440n)
})

test('a window cuts the samples that cross its ends', () => {
  const part = ProfileReader.from(server).filter({ since: 290, until: 350, labels: { thread: 'main' } })
  assert.deepEqual([part.total(), part.idleTotal(), part.total('samples')], [ms(60), ms(50), 60n])
  // The part begins where the window does, also once it is saved.
  assert.equal(ProfileReader.from(part.encode()).filter({ until: 10 }).top()[0].name, 'map')
})

test('merge, diff and compare add moments up, whenever they were', () => {
  const run = (length, wait, start) =>
    recording({ main: [['(idle)', wait], ...Array.from({ length }, (_, at) => ['work@/a.js#1', 1, at + 1])] }, start)
  const base = run(100, 900, RECORDED_AT)
  const next = run(150, 100, RECORDED_AT + ms(5000))
  assert.equal(merge([base, next]).getSamplesValueSum('work'), ms(250))
  assert.equal(compare([base], [next]).total.change, 50 * MS)
  const change = diff(base, next)
  assert.deepEqual([change.getSampleCount(), change.getSamplesValueSum('work')], [2, ms(50)])
  const scaled = diff(base, next, { normalize: true })
  assert.deepEqual([scaled.filter({ idle: false }).total(), scaled.warnings], [0n, []])
})

test('summary charges a function for the packages that it calls', async () => {
  const reader = ProfileReader.from(server)
  const summary = reader.summary({ limit: 4 })
  const { total, whole, idle, garbageCollection, owners, functions, stalls } = summary
  assert.deepEqual([total, whole, idle, garbageCollection], [ms(400), ms(400), ms(440), ms(20)])
  assert.deepEqual(owners[0], { name: '(project)', flat: ms(360), cum: ms(380) })
  assert.deepEqual(functions.map(({ name }) => name).sort(), ['hash', 'login', 'resize', 'setUp'])
  assert.deepEqual(functions.find(({ name }) => name === 'hash').lines, [
    { line: 4, value: ms(130) },
    { line: 3, value: ms(30) },
  ])
  assert.deepEqual(functions[3], {
    name: 'login',
    file: '/app/app.js',
    line: 10,
    owner: '(project)',
    value: ms(20),
    flat: 0n,
    lines: [],
    callers: [{ name: 'processTimers', file: 'node:internal/timers', line: 500, owner: '(runtime)', value: ms(20) }],
    callees: [{ name: 'map', file: '/app/node_modules/lodash/map.js', line: 5, owner: 'lodash', value: ms(20) }],
  })
  assert.deepEqual(stalls, reader.stalls({ limit: 4 }))

  const pending = reader.summaryAsync({ limit: 4 })
  reader.close()
  assert.deepEqual(await pending, summary)
})

test('summary takes a filter, and leaves out what a profile lacks', () => {
  const reader = ProfileReader.from(server)
  const { total, whole, idle, stalls } = reader.summary({ filter: { labels: { thread: 'worker' } } })
  assert.deepEqual([total, whole, idle, stalls.count], [ms(160), ms(400), ms(80), 1])
  assert.equal(reader.summary({ filter: { idle: true } }).total, ms(840))

  const heap = ProfileReader.from(Buffer.from(heapProfile())).summary()
  assert.deepEqual([heap.functions[0].name, heap.functions[0].value, heap.stalls], ['grow', 4096n, undefined])
  const folded = ProfileReader.from(Buffer.from('a;b 3\na;c 1\n')).summary()
  assert.deepEqual([folded.hasProject, folded.functions.map(({ name }) => name)], [false, ['b', 'c']])
})

test("account splits a recording's threads between their owners", async () => {
  const accounts = account(server, { rootDir: '/app' })
  const owners = ({ packages }) => packages.map(({ name, selfCPUTime }) => [name, selfCPUTime / 1000])
  assert.deepEqual(owners(accounts), [
    ['(project)', 360],
    ['lodash', 20],
    ['(runtime)', 460],
  ])
  const hashes = accounts.records.filter(({ name }) => name === 'hash')
  assert.deepEqual(
    hashes.map(({ file, profilerHits, selfCPUTime }) => [file, profilerHits, selfCPUTime]),
    [['hash.js', 160, 160_000]],
  )
  assert.deepEqual(await accountAsync(ProfileReader.from(server), { rootDir: '/app' }), accounts)

  const { totals } = account(server, { idle: false })
  assert.deepEqual([totals.cpuTime, totals.idleTime], [400_000, 440_000])
  assert.equal(account([server, server, Buffer.from(cpuProfile())]).totals.cpuTime, 1_685_000)
})

test('account gives a converted profile the times that it gives the original', () => {
  const original = Buffer.from(cpuProfile())
  // The first record is V8's root, which pprof does not hold.
  const timesOf = source =>
    account(source)
      .records.slice(1)
      .map(it => [it.name, it.file, it.line, it.column, it.selfCPUTime, it.aggregatedCPUTime])
  assert.deepEqual(timesOf(ProfileReader.from(original, { lines: true }).encodeGzip()), timesOf(original))
})

test('account refuses energy for a recording, a profile of no time, and a difference', () => {
  const metrics = [{ durationNs: 1e9, cpuEnergy: 1 }]
  assert.throws(() => account(server, { metrics }), { code: 'ERR_PPROF_INCOMPATIBLE', message: /V8's own files/ })
  assert.throws(() => account(stacks([['a', [1]]], [['space', 'bytes']])), { code: 'ERR_PPROF_WRONG_FORMAT' })
  assert.throws(() => account(stacks([['a', [1, -5]]])), { code: 'ERR_PPROF_INVALID_PROFILE', message: /negative/ })
})
