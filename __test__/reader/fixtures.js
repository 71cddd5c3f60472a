// Profiles for the tests of the reader and the command line.
'use strict'

const { Profile, ProfileBuilder, StringTable } = require('../../index.js')

const WALL = [
  ['samples', 'count'],
  ['wall', 'nanoseconds'],
]

/**
 * Each row is `[stack, values, labels]`. A stack is `outer;leaf` or an array in that order, and a frame is
 * `name`, `name@file` or `name@file#line`.
 */
function stacks(rows, types = WALL, options = {}) {
  const builder = new ProfileBuilder({ sampleTypes: types.map(([type, unit]) => ({ type, unit })), ...options })
  for (const [stack, values, labels] of rows) {
    const frames = (Array.isArray(stack) ? stack : stack.split(';').filter(Boolean)).map(frame => {
      const [, name, file, line = 0] = /^([^@]*)(?:@(.*?)(?:#(\d+))?)?$/s.exec(frame)
      return builder.addFrame({ name, file, line: Number(line) })
    })
    builder.addSample(frames.reverse(), values, labels)
  }
  return builder.encode()
}

const MS = 1_000_000
/** When every `recording` begins, in nanoseconds since 1970. */
const RECORDED_AT = 1_800_000_000_000_000_000n

/**
 * A profile as `record` writes it. Each thread has a list of moments that follow each other from the start. A moment
 * is `[stack, milliseconds, turn]`, and one whose stack is null leaves a gap.
 */
function recording(threads, timeNanos = RECORDED_AT) {
  const rows = []
  let longest = 0
  for (const [thread, moments] of Object.entries(threads)) {
    let time = 0
    for (const [stack, length, turn] of moments) {
      const labels = { process: 'app.js 7', thread, timestamp_ns: timeNanos + BigInt(time * MS) }
      if (stack !== null) rows.push([stack, [length, length * MS], turn ? { ...labels, loop_turn: turn } : labels])
      time += length
    }
    longest = Math.max(longest, time)
  }
  const periodType = { type: 'wall', unit: 'nanoseconds' }
  return stacks(rows, WALL, { timeNanos, durationNanos: longest * MS, periodType, period: MS })
}

const TIMER = 'processTimers@node:internal/timers#500'

/** A server that starts, hashes for 200 ms, waits for a child for 80 ms, and has a worker. Half its time is idle. */
const recordedServer = () =>
  recording({
    main: [
      ['main@node:internal/main/run_main_module#1;setUp@/app/app.js#1', 40, 1],
      ['(idle)', 60],
      [`${TIMER};login@/app/app.js#10;hash@/app/hash.js#3`, 30, 2],
      ['(garbage collector)', 20, 2],
      [`${TIMER};login@/app/app.js#10;hash@/app/hash.js#4`, 130, 2],
      [`${TIMER};login@/app/app.js#10;map@/app/node_modules/lodash/map.js#5`, 20, 2],
      ['(idle)', 200],
      [`${TIMER};build@/app/app.js#20;spawnSync@node:child_process#800;(idle)`, 80, 3],
      ['(idle)', 20],
    ],
    worker: [
      ['(idle)', 40],
      ['resize@/app/worker.js#7', 160, 1],
      ['(idle)', 40],
    ],
  })

const service = () =>
  stacks([
    ['main@/app/main.js#1;parse@/app/parse.js#10', [1, 100], { route: '/a', size: { value: 512, unit: 'bytes' } }],
    [
      'main@/app/main.js#1;parse@/app/parse.js#20;parse@/app/parse.js#10;map@/app/node_modules/lodash/map.js#5',
      [2, 300],
      { route: '/b' },
    ],
    ['main@/app/main.js#1;hash@node:crypto#7', [4, 600], { route: '/a' }],
    ['gc', [1, 50]],
  ])

const DEPTH = 30000
const deep = () => stacks([[Array.from({ length: DEPTH }, (_, level) => `f${level}`), [1, 7]]])

/**
 * A valid profile with scattered ids, inlining, recursion, shared names, bare addresses, labels and negative values.
 */
function arbitrary(random, { types = WALL, negative = true } = {}) {
  const stringTable = new StringTable()
  const text = value => stringTable.dedup(value)
  const scatter = (count, make) => {
    const [first, step] = random.chance(0.5) ? [1, 1] : [2 + random.below(99), 7]
    return Array.from({ length: count }, (_, index) => ({ id: first + step * index, ...make(index) }))
  }
  const mapping = scatter(2, index => {
    const memoryStart = 0x100000 * (1 + 8 * index + random.below(4))
    return {
      memoryStart,
      memoryLimit: memoryStart + 0x8000,
      filename: text(`/lib/binary${index}.so`),
      hasFunctions: true,
    }
  })
  const functions = scatter(10, () => {
    const name = text(`work${random.below(7)}`)
    return { name, systemName: name, filename: text(`/src/file${random.below(2)}.js`) }
  })
  const location = scatter(14, () => {
    const { id: mappingId, memoryStart } = random.chance(0.8) ? random.pick(mapping) : { id: 0, memoryStart: 0 }
    const line = random.list(3, () => ({ functionId: random.pick(functions).id, line: 1 + random.below(2) }))
    return { mappingId, address: memoryStart + 16 * (1 + random.below(2)), line }
  })
  const sample = Array.from({ length: 60 }, () => ({
    locationId: random.list(random.pick([1, 8]), () => random.pick(location).id),
    value: types.map(() => random.below(9) - (negative ? 2 : 0)),
    label: random.list(2, () =>
      random.chance(0.7)
        ? { key: text(random.pick(['route', 'user'])), str: text(random.pick(['x', 'y'])) }
        : { key: text('size'), num: 1 + random.below(2), numUnit: text('bytes') },
    ),
  }))
  return new Profile({
    stringTable,
    sampleType: types.map(([type, unit]) => ({ type: text(type), unit: text(unit) })),
    periodType: { type: text('wall'), unit: text(random.pick(['nanoseconds', 'microseconds'])) },
    period: 1 + random.below(5000),
    timeNanos: 1 + random.below(1000),
    durationNanos: random.below(1000),
    comment: [text(`run ${random.below(2)}`)],
    sample,
    mapping,
    location,
    function: functions,
  })
}

const callFrame = (functionName, url = '', lineNumber = 0) => ({
  functionName,
  url,
  scriptId: url ? '9' : '0',
  lineNumber,
  columnNumber: 0,
})

/** `main` takes 1 ms, `chunk` 3 ms and the collector 1 ms. */
const cpuProfile = () =>
  JSON.stringify({
    nodes: [
      { id: 1, callFrame: callFrame('(root)'), children: [2, 4] },
      { id: 2, callFrame: callFrame('main', 'file:///srv/none/main.js', 4), children: [3] },
      { id: 3, callFrame: callFrame('chunk', 'file:///srv/none/node_modules/tiny/index.js') },
      { id: 4, callFrame: callFrame('(garbage collector)') },
    ],
    startTime: 1000,
    endTime: 6000,
    samples: [2, 3, 4],
    timeDeltas: [0, 1000, 3000],
  })

const heapProfile = () =>
  JSON.stringify({
    head: {
      callFrame: callFrame('(root)'),
      selfSize: 0,
      id: 1,
      children: [{ callFrame: callFrame('grow', 'file:///srv/none/main.js'), selfSize: 4096, id: 2, children: [] }],
    },
    samples: [],
  })

module.exports = {
  DEPTH,
  MS,
  RECORDED_AT,
  TIMER,
  WALL,
  arbitrary,
  cpuProfile,
  deep,
  heapProfile,
  recordedServer,
  recording,
  service,
  stacks,
}
