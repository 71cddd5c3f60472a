// What a recording holds: each moment once, with its time, its line and its turn of the event loop.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { record } = require('../../js/reader/index.js')
const { scratch } = require('../helpers/scratch.js')
const { ENGINES, environmentFor, spin, threadsOf, totalIn } = require('./programs.js')

const MS = 1e6
const MB = 2 ** 20

function recordSource(engine, source, options, files) {
  const cwd = scratch({ 'main.js': source, ...files })
  return record([process.execPath, 'main.js'], { cwd, env: environmentFor(engine), ...options }).profile
}

/** Each sample's names, leaf first, its line, its labels and its length. */
function samplesOf(reader) {
  const profile = reader.toProfile()
  const { strings } = profile.stringTable
  const lineOf = id => profile.location[Number(id) - 1].line[0]
  const nameOf = id => strings[profile.function[Number(lineOf(id).functionId) - 1].name]
  return profile.sample.map(({ locationId, label, value }) => ({
    stack: locationId.map(nameOf),
    line: Number(lineOf(locationId[0]).line),
    ...Object.fromEntries(label.map(({ key, str, num }) => [strings[key], strings[str] || BigInt(num)])),
    wall: BigInt(value[1]),
  }))
}

const turnsOf = (samples, name) =>
  new Set(samples.filter(({ stack }) => stack.includes(name)).map(sample => sample.loop_turn))

const FAMILY = `${['inMain', 'inWorker', 'inForked', 'inWaitedFor'].map(spin).join('')}
const { Worker, isMainThread } = require('worker_threads')
const { fork, execFileSync } = require('child_process')
if (process.argv[2] === 'forked') inForked(100)
else if (process.argv[2] === 'waited') inWaitedFor(300)
else if (!isMainThread) { inWorker(100); fork(__filename, ['forked']) }
else new Worker(__filename).on('exit', () => { execFileSync(process.execPath, [__filename, 'waited']); inMain(100) })`

const HEAP = `function leak () { for (let i = 0; i < 2000; i++) kept.push(new Array(1250).fill(i)) }
function churn () { for (let i = 0; i < 20000; i++) globalThis.last = new Array(1250).fill(i) }
globalThis.kept = []
leak(); churn()`

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 0.3 * expected, `${actual} is not near ${expected}`)
}

for (const engine of ENGINES) {
  describe(engine, { concurrency: 2 }, () => {
    test("each thread's samples tile its time, and a wait for a child is idle", async () => {
      const reader = await recordSource(engine, FAMILY)
      assert.deepEqual(reader.warnings, [])
      const threads = ['inMain', 'inWorker', 'inForked', 'inWaitedFor'].map(name => threadsOf(reader, name))
      assert.deepEqual(threads, [['main.js main'], ['main.js worker'], ['main.js main'], ['main.js main']])

      const samples = samplesOf(reader)
      const ends = new Map()
      for (const { thread, timestamp_ns: start, wall } of samples) {
        assert.equal(start, ends.get(thread) ?? start, thread)
        ends.set(thread, start + wall)
      }
      assert.equal(ends.size, 4)
      const waits = samples.filter(({ stack }) => stack[0] === '(idle)' && stack.includes('execFileSync'))
      assert.ok(waits.reduce((sum, { wall }) => sum + Number(wall), 0) > 250 * MS)
      assert.deepEqual(
        reader.top({ by: 'file', limit: Infinity }).filter(row => /js.(record|profiler)/.test(row.name)),
        [],
      )
    })

    test('one long turn is told from many short ones', async () => {
      const source = `${spin('long')}${spin('short')}
        const next = left => left ? setImmediate(() => { short(2); next(left - 1) }) : setTimeout(long, 20, 900)
        next(100)`
      const samples = samplesOf(await recordSource(engine, source))
      assert.equal(turnsOf(samples, 'long').size, 1)
      assert.ok(turnsOf(samples, 'short').size > 20)
      assert.deepEqual(
        [...new Set(samples.filter(({ stack }) => stack.join() === '(idle)').map(sample => sample.loop_turn))],
        [undefined],
      )
    })

    test('a window of the result holds what ran then, on its lines', async () => {
      const loop = 'for (let i = 0, end = Date.now() + 400; i % 1e5 || Date.now() < end; i++) globalThis.sum = i\n'
      const reader = await recordSource(
        engine,
        `function early () {\n${loop}}\nfunction late () {\n${loop}}\nearly(); late()`,
      )
      const samples = samplesOf(reader)
      const firstLate = samples.find(({ stack }) => stack.includes('late')).timestamp_ns
      const since = `${firstLate - BigInt(reader.toProfile().timeNanos)}ns`
      assert.deepEqual(
        [totalIn(reader.filter({ since }), 'early'), totalIn(reader.filter({ until: since }), 'late')],
        [0, 0],
      )
      const hottest = reader.top({ by: 'line', limit: 2 }).map(row => row.line)
      assert.deepEqual(hottest.sort(), [2, 5])
    })

    test('a delay and a duration give exactly that part', async () => {
      const source = `${spin('startUp')}${spin('steady')}startUp(10); steady(3000)`
      const reader = await recordSource(engine, source, { delay: 1500, duration: 400 })
      const total = samplesOf(reader).reduce((sum, { wall }) => sum + Number(wall), 0)
      assert.deepEqual([totalIn(reader, 'startUp'), total, reader.warnings], [0, 400 * MS, []])
    })

    test('the heap tells a leak from churn', async () => {
      const reader = await recordSource(engine, HEAP, { heap: true })
      assert.equal(reader.top({ limit: 1, sort: 'flat' })[0].name, 'leak')
      assertNear(totalIn(reader, 'leak', 'inuse_space'), 19 * MB)
      assert.ok(totalIn(reader, 'churn', 'inuse_space') < MB)
      if (engine === 'inspector') assert.match(reader.warnings.join(), /--allocations/)
      const allocations = engine === 'direct' ? reader : await recordSource(engine, HEAP, { heap: 'allocations' })
      assertNear(totalIn(allocations, 'churn', 'alloc_space'), 190 * MB)
      assertNear(totalIn(allocations, 'leak', 'alloc_space'), 19 * MB)
    })
  })
}

test('bad arguments throw before anything runs', () => {
  assert.throws(() => record('node app.js'), { code: 'ERR_PPROF_INVALID_ARGUMENT', path: 'command' })
  assert.throws(() => record(['node'], { duration: 0 }), { code: 'ERR_PPROF_OUT_OF_RANGE', path: 'duration' })
  assert.throws(() => record(['node'], { pid: 1 }), /unknown option/)
})
