// How the reader finds the stretches in which an event loop did not turn.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { ProfileReader, diff, merge } = require('../../js/reader/index.js')
const { frame, fromStacks } = require('../v8/fixtures.js')
const {
  MS,
  RECORDED_AT,
  TIMER,
  WALL,
  deep,
  heapProfile,
  recordedServer,
  recording,
  service,
  stacks,
} = require('./fixtures.js')

const stallsOf = (source, options) => ProfileReader.from(source).stalls(options).stalls
const times = stalls => stalls.map(({ since, until }) => [since, until])
const repeat = (count, ...items) => Array(count).fill(items).flat()

describe('in a recording', () => {
  const server = recordedServer()

  test('a stall is one turn, with the stack and line that held most of it', async () => {
    const reader = ProfileReader.from(server)
    const found = reader.stalls({ limit: 1 })
    assert.deepEqual(found, {
      count: 4,
      doubtful: 0,
      duration: 480,
      warnings: [],
      stalls: [
        {
          thread: { key: 'thread', name: 'main' },
          since: 100,
          until: 300,
          duration: 200,
          waiting: 0,
          garbageCollection: 20,
          isCertain: true,
          mayBeShortTurns: false,
          isStartUp: false,
          stack: [
            { name: 'hash', file: '/app/hash.js', line: 4, owner: '(project)', duration: 160 },
            { name: 'login', file: '/app/app.js', line: 10, owner: '(project)', duration: 180 },
            { name: 'processTimers', file: 'node:internal/timers', line: 500, owner: '(runtime)', duration: 180 },
          ],
        },
      ],
    })
    assert.deepEqual(await reader.stallsAsync({ limit: 1 }), found)
  })

  test('a worker, a wait for a child and the start each have their own', () => {
    assert.deepEqual(
      stallsOf(server).map(it => [it.thread.name, it.duration, it.stack[0].name, it.waiting, it.isStartUp]),
      [
        ['main', 200, 'hash', 0, false],
        ['worker', 160, 'resize', 0, false],
        ['main', 80, 'spawnSync', 80, false],
        ['main', 40, 'setUp', 0, true],
      ],
    )
  })

  test('a run of short turns is no stall, though its stack never changes', () => {
    const step = `${TIMER};step@/app/app.js#1`
    assert.deepEqual(stallsOf(recording({ main: Array.from({ length: 300 }, (_, at) => [step, 1, at + 1]) })), [])
    assert.deepEqual(times(stallsOf(recording({ main: repeat(300, [step, 1, 1]) }))), [[0, 300]])
  })

  test('the stack ends where the time fans out', () => {
    const main = Array.from({ length: 10 }, (_, at) => [`route@/app/app.js#1;f${at}@/app/app.js#9`, 10, 1])
    assert.equal(stallsOf(recording({ main }))[0].stack[0].name, 'route')
  })

  test('filters choose stalls, and neither shorten them nor move their times', () => {
    const chosen = filter => times(stallsOf(server, { filter }))
    assert.deepEqual(chosen({ since: 250, until: '260ms' }), [[100, 300]])
    assert.deepEqual(chosen({ since: 300 }), [[500, 580]])
    assert.deepEqual(chosen({ labels: { thread: 'worker' } }), [[40, 200]])
    assert.deepEqual(chosen({ ignore: /login|resize|setUp/, idle: false }), [[100, 300]])
    assert.deepEqual(times(stallsOf(server, { filter: { ignore: /login|resize/ }, minDuration: 50 })), [[500, 580]])
    const [focused] = stallsOf(server, { filter: { file: 'lodash' } })
    assert.deepEqual([focused.since, focused.until, focused.stack[0].name], [100, 300, 'map'])
    const [hidden] = stallsOf(server, { filter: { hide: /^node:|hash/, prune: true } })
    assert.deepEqual([hidden.duration, hidden.stack.map(({ name }) => name)], [200, ['login']])
  })

  test('a pattern that matches nothing is a warning, or with strict an error', () => {
    const reader = ProfileReader.from(server)
    const { count, warnings } = reader.stalls({ filter: { focus: 'logim' } })
    assert.equal(count, 0)
    assert.match(warnings[0], /no function matches "logim".*login/)
    assert.throws(() => reader.stalls({ filter: { focus: 'logim', strict: true } }), { code: 'ERR_PPROF_NOT_FOUND' })
  })

  test('its times select it in a filter', () => {
    const reader = ProfileReader.from(server)
    const { since, until, thread } = reader.stalls().stalls[0]
    assert.equal(reader.filter({ since, until, labels: { [thread.key]: thread.name } }).total(), BigInt(200 * MS))
  })

  test('two runs with one process id are not joined across the time between them', () => {
    const run = { main: [['work@/app/app.js#1', 50, 1]] }
    const { stalls } = merge([recording(run), recording(run, RECORDED_AT + BigInt(1000 * MS))]).stalls()
    assert.deepEqual(
      stalls.map(({ since, until, isCertain }) => [since, until, isCertain]),
      [
        [0, 50, false],
        [1000, 1050, false],
      ],
    )
  })
})

describe("in V8's profiles", () => {
  const state = name => [frame(name, '', -1, -1, '0')]
  const [IDLE, PROGRAM, GC] = ['(idle)', '(program)', '(garbage collector)'].map(state)
  const immediate = frame('processImmediate', 'node:internal/timers')
  const ticks = frame('processTicksAndRejections', 'node:internal/process/task_queues')
  const loader = frame('', 'node:internal/main/run_main_module')
  /** Each stack lasts for a millisecond. */
  const profile = (...parts) => fromStacks(parts.flat(), 1000)
  const marks = stalls => stalls.map(it => [it.since, it.until, it.mayBeShortTurns])

  test('one long callback is an estimate, and the collector does not split it', () => {
    const work = [immediate, 'block']
    const source = profile(repeat(10, IDLE), repeat(140, work), repeat(20, GC), repeat(140, work), [PROGRAM, IDLE])
    source.nodes.find(node => node.callFrame.functionName === 'block').positionTicks = [
      { line: 3, ticks: 80 },
      { line: 8, ticks: 200 },
    ]
    const [stall, ...others] = stallsOf(source)
    assert.deepEqual(marks([stall, ...others]), [[10, 310, false]])
    assert.deepEqual([stall.isCertain, stall.garbageCollection, stall.thread], [false, 20, undefined])
    assert.deepEqual([stall.stack[0].name, stall.stack[0].line], ['block', 8])
  })

  test('short turns of changing callbacks are no stall', () => {
    const parser = frame('parserOnHeadersComplete', 'node:_http_common')
    assert.deepEqual(stallsOf(profile(repeat(100, [immediate, 'a'], [immediate, 'a'], [immediate, 'b']))), [])
    assert.deepEqual(stallsOf(profile(repeat(100, [parser, 'a'], [ticks, 'b'], [ticks, 'b']))), [])
  })

  test('short turns of one callback are marked, and a stall among them is not', () => {
    const step = [immediate, 'step']
    const run = [repeat(60, step), [PROGRAM], repeat(40, step), [IDLE], repeat(30, step), [[immediate]]]
    const found = ProfileReader.from(profile(...run, repeat(900, step))).stalls()
    assert.equal(found.doubtful, 3)
    assert.deepEqual(marks(found.stalls), [
      [133, 1033, false],
      [0, 60, true],
      [61, 101, true],
      [102, 132, true],
    ])
  })

  test('a pause of the collector among short turns is not marked', () => {
    const step = repeat(20, [immediate, 'step'])
    const [longest] = stallsOf(profile(step, [IDLE], step, repeat(50, GC), [IDLE], step))
    assert.deepEqual(marks([longest]), [[21, 91, false]])
  })

  test('a stack that V8 has cut does not split a stall', () => {
    const cut = Array(255).fill(frame('walk', 'node:util'))
    assert.deepEqual(times(stallsOf(profile(repeat(15, [immediate, 'a'], cut)))), [[0, 30]])
  })

  test('a slow callback that rests between its calls is not marked', () => {
    const call = [...repeat(50, [immediate, 'slow']), ...repeat(50, IDLE)]
    assert.deepEqual(marks(stallsOf(profile(call, call))), [
      [0, 50, false],
      [100, 150, false],
    ])
  })

  test('a chain of microtasks is one stall with the callback that began it', () => {
    const chain = repeat(20, ['one'], PROGRAM, ['two'], [ticks, 'one'])
    assert.deepEqual(times(stallsOf(profile([[immediate, 'begin']], chain, [[immediate, 'next']]))), [[0, 81]])
  })

  test('a long time without JavaScript is a wait', () => {
    const job = repeat(30, [ticks, 'job'])
    assert.deepEqual(times(stallsOf(profile(job, repeat(6, PROGRAM), job))), [
      [0, 30],
      [36, 66],
    ])
  })

  test('the start is named, and a module that is loaded later is not', () => {
    const load = repeat(15, [loader, 'a'], [loader, 'b'])
    const found = stallsOf(profile(load, [IDLE, [immediate, 'a'], IDLE], load))
    assert.deepEqual(
      found.map(({ since, isStartUp }) => [since, isStartUp]),
      [
        [0, true],
        [33, false],
      ],
    )
  })

  test('a filter does not join what a dropped sample kept apart', () => {
    const turns = profile(repeat(100, [immediate, 'a'], [immediate, 'a'], [immediate, 'a'], [immediate, 'b']))
    assert.deepEqual(stallsOf(turns, { filter: { ignore: /^b$/, hide: /^[ab]$/ } }), [])
  })

  test('files that are merged stay threads of their own', () => {
    const first = profile(repeat(50, [immediate, 'a']))
    const second = { ...profile(repeat(30, [immediate, 'b'])), startTime: 1_010_000, endTime: 1_040_000 }
    assert.deepEqual(times(merge([first, second]).stalls().stalls), [
      [0, 50],
      [10, 40],
    ])
  })

  test("a trace's stall names its thread", () => {
    const cpuProfile = profile(repeat(50, ['onClick']), [IDLE])
    const traceEvents = [
      { name: 'thread_name', ph: 'M', pid: 1, tid: 2, args: { name: 'CrRendererMain' } },
      { name: 'CpuProfile', ph: 'I', pid: 1, tid: 2, ts: 1, args: { data: { cpuProfile } } },
    ]
    const [{ thread, duration }] = stallsOf({ traceEvents })
    assert.deepEqual([thread.name, duration], ['CrRendererMain', 50])
  })
})

describe("in dd-trace's profiles", () => {
  const HANDLER = 'callbackTrampoline@node:internal/async_hooks#1;onRequest@node:_http_server#1;route@/app/app.js#5'
  /** A sample of 10 ms for each `[stack, end, request]`. They are written last first, since dd-trace keeps no order. */
  function profile(samples) {
    const rows = samples.map(([stack, end, request]) => [
      stack,
      [1, stack === '(idle)' ? 0 : 10 * MS],
      { 'thread name': 'Main', end_timestamp_ns: RECORDED_AT + BigInt(end * MS), 'local root span id': request ?? 0 },
    ])
    const periodType = { type: 'wall', unit: 'nanoseconds' }
    return stacks(rows.reverse(), WALL, { timeNanos: RECORDED_AT, periodType, period: 10 * MS })
  }
  const every10ms = (first, count, requestAt) =>
    Array.from({ length: count }, (_, at) => [HANDLER, first + 10 * at, requestAt(at)])

  test('a sample ends at its time, and a late one does not split a stall', () => {
    const samples = [['(idle)', 100], ...every10ms(110, 5, () => 7), ...every10ms(175, 5, () => 7), ['(idle)', 220]]
    assert.deepEqual(times(stallsOf(profile(samples))), [[100, 215]])
  })

  test('short requests with one stack are no stall', () => {
    assert.deepEqual(stallsOf(profile(every10ms(10, 30, at => at + 1))), [])
  })
})

test('a profile without an order of time is refused, with the reason', async () => {
  const timed = recordedServer()
  const untimedCounts = stacks([['a', [1], { timestamp_ns: RECORDED_AT }]], [['samples', 'count']])
  for (const [reader, message] of [
    [ProfileReader.from(service()), /^the samples have no times/],
    [ProfileReader.from(deep()), /^the samples have no times/],
    [ProfileReader.from(Buffer.from(heapProfile())), /^the samples have no times/],
    [diff(timed, timed, { markBase: true }), /^the samples have no times/],
    [ProfileReader.from(untimedCounts), /^the profile does not measure wall time/],
    [diff(fromStacks([['a']]), fromStacks([['b']])), /^the profile has negative times/],
  ]) {
    assert.throws(() => reader.stalls(), { code: 'ERR_PPROF_NOT_FOUND', message })
    await assert.rejects(reader.stallsAsync(), { code: 'ERR_PPROF_NOT_FOUND', message })
  }
})

test('bad options are refused', () => {
  const reader = ProfileReader.from(recordedServer())
  for (const options of [{ minDuration: 'long' }, { minDuration: -1 }, { filter: { focsu: 'a' } }, { filter: 1 }]) {
    assert.throws(() => reader.stalls(options), { code: 'ERR_PPROF_INVALID_ARGUMENT' })
  }
})
