// Files in V8's layouts that other engines and tools write.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const { test } = require('node:test')
const { Profile } = require('../../index.js')
const { account } = require('../../js/v8/index.js')
const { scratch } = require('../helpers/scratch.js')
const { frame, fromStacks } = require('../v8/fixtures.js')
const { asSaved, hermesTrace, preprocessedLog, read, readJson, rows, speedscope } = require('./fixtures.js')

/** A day in 2025, in microseconds. */
const DATE = 1_750_000_000_000_000

/** A profile as Bun dates it. Each sample is `[microseconds since the last, ...stack]`. */
function fromBun(samples) {
  const timeDeltas = samples.map(([delta]) => delta)
  const endTime = timeDeltas.reduce((sum, delta) => sum + delta, DATE + 1000)
  return { ...fromStacks(samples.map(([, ...stack]) => stack)), startTime: DATE, endTime, timeDeltas }
}

/** The start line of each pprof function of this name. */
function startLines(reader, name) {
  const { function: functions, stringTable } = Profile.decode(reader.encode())
  return functions.filter(entry => stringTable.strings[entry.name] === name).map(entry => entry.startLine)
}

const owners = profile => account(profile).packages.map(({ name, selfCPUTime }) => [name, selfCPUTime])

test("a gap between Bun's samples is idle time, and adds no sample", () => {
  const profile = fromBun([
    [0, 'a'],
    [1000, 'a'],
    [501_000, 'b'],
    [1000, 'b'],
  ])
  const reader = readJson(profile)
  assert.deepEqual(rows(reader), [
    ['(idle)', 500e6],
    ['a', 2e6],
    ['b', 2e6],
  ])
  assert.deepEqual([reader.total('samples'), reader.info().period], [4n, 1_000_000n])
  assert.equal(reader.info().timeNanos, 1000n * BigInt(DATE))
  assert.deepEqual(reader.filter({ since: '2ms' }).totals(), [2n, 502_000_000n])
  assert.deepEqual(owners(profile), [
    ['(project)', 4000],
    ['(runtime)', 500_000],
  ])
})

test("Bun's interval is found in a program that mostly waits", () => {
  const wakeUps = Array(9).fill([50_000, 'a'])
  assert.deepEqual(rows(readJson(fromBun([[0, 'a'], [1000, 'a'], ...wakeUps]))), [
    ['(idle)', 441e6],
    ['a', 11e6],
  ])
})

test("a long sample of V8's keeps its time, also where its times are dates", () => {
  const idle = frame('(idle)', '', -1, -1, '0')
  const dated = fromBun([
    [0, idle],
    [1000, 'a'],
    [9000, idle],
  ])
  const undated = {
    ...fromBun([
      [0, 'b'],
      [1000, 'a'],
      [9000, 'b'],
    ]),
    startTime: 0,
    endTime: 11_000,
  }
  for (const profile of [dated, undated]) assert.deepEqual(rows(readJson(profile))[0], ['a', 9e6])
})

test("Bun's built-ins and modules are the runtime's, and what it evaluates is the project's", () => {
  const profile = fromBun([
    [0, 'a', frame('map', '', 0, 10, '4')],
    [1000, 'a', frame('WriteStream', 'internal:fs/streams', 20, 1, '5')],
    [1000, 'a', frame('(program)', '', 0, 0, '6'), frame('evaluated', '', 0, 16, '6')],
  ])
  assert.deepEqual(owners(profile), [
    ['(project)', 1000],
    ['(runtime)', 2000],
  ])
  assert.deepEqual(rows(readJson(profile), { by: 'package' }), [
    ['(runtime)', 2e6],
    ['(project)', 1e6],
  ])
})

test('early Bun gives the running line, and its function stays one', () => {
  const onLine = line => [1000, frame('loadModule', '', 1, 11, '2'), frame('total', 'file:///app/a.ts', line, 7)]
  const reader = readJson(fromBun([onLine(12), onLine(14), onLine(14)]))
  assert.deepEqual(startLines(reader, 'total'), [12])
  assert.deepEqual(rows(reader, { by: 'line' }).slice(0, 2), [
    ['total /app/a.ts:14', 2e6],
    ['total /app/a.ts:12', 1e6],
  ])
  assert.match(reader.warnings[0], /does not say where functions start/)
})

test("Deno's ticks stay at the start of their function, and Node's on their lines", () => {
  const ranked = (url, lines, caller) => {
    const profile = fromStacks(lines.map(() => [frame('run', caller), frame('total', url, 19)]))
    Object.assign(profile.nodes[2], { hitCount: lines.length, positionTicks: lines.map(line => ({ line, ticks: 1 })) })
    const { rows, notes } = readJson(profile).rank({ by: 'line' })
    return [rows.filter(row => row.flat > 0n).map(row => row.name.split(':').pop()), /Deno/.test(notes.join())]
  }
  assert.deepEqual(ranked('file:///a.ts', [21, 21, 22], 'ext:core/01_core.js'), [['20'], true])
  assert.deepEqual(ranked('file:///a.ts', [7, 7, 22], '/main.js'), [['20'], true])
  assert.deepEqual(ranked('file:///a.js', [21, 21, 22], 'ext:core/01_core.js'), [['21', '22'], false])
  assert.deepEqual(ranked('file:///a.ts', [21, 21, 7], 'node:internal/main'), [['21', '7'], false])
})

test('a built-in does not get the line of its caller', () => {
  const profile = fromStacks([['a', frame('now', '', -1, -1, '0')]])
  Object.assign(profile.nodes[2], { hitCount: 1, positionTicks: [{ line: 139, ticks: 1 }] })
  assert.deepEqual(rows(readJson(profile), { by: 'line' })[0], ['now', 10_000])
})

test("reads Hermes' samples, with their lines and states", () => {
  for (const saved of asSaved(JSON.stringify(hermesTrace(), null, 1))) {
    const reader = read(saved)
    assert.deepEqual([reader.info().format, reader.totals()], ['trace', [6n, 30_000_000n]])
    assert.deepEqual(rows(reader, { by: 'line', sampleType: 'samples' }).slice(0, 5), [
      ['draw /app/(tabs)/home.js:23', 2],
      ['(garbage collector)', 1],
      ['(idle)', 1],
      ['[Native] arrayPrototypePush', 1],
      ['draw /app/(tabs)/home.js:21', 1],
    ])
    assert.deepEqual(startLines(reader, 'draw'), [20, 30])
  }
  assert.deepEqual(owners(hermesTrace()), [
    ['(project)', 15_000],
    ['(runtime)', 15_000],
  ])
})

test("each of Hermes' threads has its own time", () => {
  const reader = readJson(
    hermesTrace([
      [7, 3],
      [8, 4],
      [7, 3],
      [8, 4],
      [7, 3],
    ]),
  )
  assert.deepEqual(rows(reader, { by: 'thread' }), [
    ['mqt_js', 30e6],
    ['thread 6:8', 20e6],
  ])
})

test("Hermes' bytecode without debug information is the project's", () => {
  const trace = hermesTrace([[7, 2]])
  trace.stackFrames[2] = { name: 'draw', category: 'JavaScript', funcVirtAddr: '144', offset: '28', parent: 1 }
  assert.deepEqual(owners(trace), [
    ['(project)', 10_000],
    ['(runtime)', 0],
  ])
})

test("says what is wrong with Hermes' stack frames", () => {
  assert.throws(
    () =>
      readJson(
        hermesTrace([
          [7, 3],
          [7, 99],
        ]),
      ),
    /samples\[1]: unknown stack frame "99"/,
  )
  const trace = hermesTrace()
  trace.stackFrames[2].parent = 3
  assert.throws(() => readJson(trace), /samples\[0]: the callers of stack frame "3" form a cycle/)
})

test('reads a preprocessed log as a .cpuprofile would have it', () => {
  const top = '(anonymous a.mjs:1:1)'
  for (const saved of asSaved(JSON.stringify(preprocessedLog(), null, 1))) {
    const reader = read(saved)
    assert.deepEqual([reader.info().format, reader.total('samples')], ['v8log', 6n])
    assert.deepEqual(reader.folded().trim().split('\n'), [
      `${top};ArrayMap 1000000`,
      `${top};get total 2000000`,
      '(garbage collector) 1000000',
      '(idle) 101000000',
      '(program) 1000000',
    ])
    assert.deepEqual(startLines(reader, 'get total'), [5])
  }
  const text = JSON.stringify(preprocessedLog())
  assert.throws(() => read(text.slice(0, 200)), { code: 'ERR_PPROF_TRUNCATED' })
  assert.throws(() => read(text.replace('[5,16', '[50,16')), /ticks\[2]: code 50 is outside the 7/)
})

test('reads every tick of a log that this Node.js writes', () => {
  const cwd = scratch({ 'app.js': 'function spin (sum = 0) { for (let i = 0; i < 3e7; i++) sum += i % 7 }\nspin()' })
  const node = (...words) => execFileSync(process.execPath, words, { cwd, maxBuffer: Infinity, stdio: 'pipe' })
  node('--prof', 'app.js')
  const log = node(
    '--prof-process',
    '--preprocess',
    fs.readdirSync(cwd).find(name => name.endsWith('.log')),
  )
  assert.equal(read(log).total('samples'), BigInt(JSON.parse(log).ticks.length))
  assert.deepEqual(startLines(read(log), 'spin'), [1])
})

test('functions of one name in one file stay apart by where they start', () => {
  const starts = [
    [3, 5],
    [21, 5],
    [21, 40],
  ]
  const frames = starts.map(([line, col]) => ({ name: 'run', file: '/a.js', line, col }))
  const profiles = [{ type: 'sampled', unit: 'none', samples: [[0], [1], [2]], weights: [1, 1, 1] }]
  for (const reader of [
    readJson(fromStacks(starts.map(([line, column]) => [frame('run', '/a.js', line - 1, column - 1)]))),
    readJson({ shared: { frames }, profiles }),
    read(starts.map(([line, column]) => `node 1 5.1: cycles:\n\t7f JS:*run /a.js:${line}:${column} (/m)\n`).join('')),
  ])
    assert.deepEqual([...new Set(startLines(reader, 'run'))], [3, 21])
  // Without a column, speedscope's line may be the one that was running.
  assert.deepEqual(startLines(readJson(speedscope()), 'parse'), [0])
})
