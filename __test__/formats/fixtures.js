// Small files in the formats of other tools.
'use strict'

const { gzipSync } = require('node:zlib')
const { ProfileReader } = require('../../js/reader/index.js')

const read = (contents, options) => ProfileReader.from(Buffer.from(contents), options)
const readJson = (value, options) => read(JSON.stringify(value), options)
const rows = (reader, options) => reader.top(options).map(({ name, flat }) => [name, Number(flat)])

/** The text as editors, shells and archivers leave it. */
const asSaved = text => [
  text,
  `\ufeff${text}`,
  `\n${text.replaceAll('\n', '\r\n')}`,
  text.replaceAll('\n', '\n\n'),
  Buffer.from(`\ufeff${text}`, 'utf16le'),
  Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  gzipSync(text),
]

/** The events for each `[name, cpuProfile]`, with `size` samples to a chunk. */
function traceEvents(threads, size = 2) {
  return threads.flatMap(([name, { nodes, startTime, endTime, samples, timeDeltas }], index) => {
    const event = (kind, tid, ts, data) => ({
      args: { data },
      id: `0x${index + 1}`,
      name: kind,
      ph: 'P',
      pid: 1,
      tid,
      ts,
    })
    const parents = new Map(nodes.flatMap(({ id, children = [] }) => children.map(child => [child, id])))
    const events = [
      { name: 'thread_name', ph: 'M', pid: 1, tid: index + 1, args: { name } },
      event('Profile', index + 1, startTime, { startTime }),
      event('ProfileChunk', 99, startTime, {
        cpuProfile: { nodes: nodes.map(({ id, callFrame }) => ({ id, callFrame, parent: parents.get(id) })) },
      }),
    ]
    for (let at = 0; at < samples.length; at += size) {
      events.push(
        event('ProfileChunk', 99, startTime + 1 + at, {
          cpuProfile: { samples: samples.slice(at, at + size) },
          timeDeltas: timeDeltas.slice(at, at + size),
        }),
      )
    }
    return [...events, event('ProfileChunk', index + 1, startTime + 1 + samples.length, { endTime })]
  })
}

const trace = (threads, size) => ({ metadata: { source: 'DevTools' }, traceEvents: traceEvents(threads, size) })

function headTree() {
  const node = (id, functionName, hitCount, children = []) => ({
    functionName,
    url: '/app/a.js',
    lineNumber: id,
    id,
    scriptId: 7,
    hitCount,
    children,
  })
  const inner = { ...node(3, 'inner', 2), lineTicks: [{ line: 8, hitCount: 2 }] }
  return {
    head: node(1, '(root)', 0, [node(2, 'outer', 1, [inner])]),
    startTime: 5,
    endTime: 6,
    samples: [2, 3, 3],
    timestamps: [5_900_000, 5_901_000, 5_903_000],
  }
}

const PERF = `# ========
# cmdline : /usr/bin/perf record -g node app.js
#
node 41 100.000100:    1000 cpu-clock:pppH:
\t    7f10 JS:*get total /srv/my app/cart.js:12:7+0x1c (/tmp/perf-41.map)
\t    7f20 JS:~ file:///srv/main.mjs:1:1+0x2 (/tmp/perf-41.map)
\t    55a0 node::Start(int, char**)+0x5f (/usr/bin/node (deleted))

node 41 100.001100:    2000 cpu-clock:pppH:
\t    7f90 LazyCompile:~get total /srv/my app/cart.js:12:7 (/tmp/perf-41.map)
\t    55a0 node::Start(int, char**)+0x9 (/usr/bin/node (deleted))

V8 Worker 2 43 100.002100:    4000 cpu-clock:pppH:
\t    1234 [unknown] (/lib/libc.so.6)
\t       0 [unknown] ([unknown])
`

const speedscope = () => ({
  profiles: [
    {
      type: 'sampled',
      name: 'one',
      unit: 'milliseconds',
      startValue: 0,
      endValue: 4,
      samples: [[0], [0, 1], [0, 1]],
      weights: [1, 0.5, 2.5],
    },
    {
      type: 'evented',
      name: 'two',
      events: [
        ['O', 0, 10],
        ['O', 1, 12],
        ['C', 1, 15],
        ['C', 0, 19],
      ].map(([type, frame, at]) => ({ type, frame, at })),
      unit: 'microseconds',
      startValue: 10,
      endValue: 20,
    },
    { type: 'sampled', name: 'heap', unit: 'bytes', startValue: 0, endValue: 64, samples: [[1]], weights: [64] },
  ],
  shared: { frames: [{ name: 'main' }, { name: 'parse', file: 'parse.py', line: 3, col: null }] },
})

/** A trace as Hermes writes it. Each sample is `[thread, stack frame]`, and they are 5 ms apart. */
function hermesTrace(
  samples = [
    [7, 3],
    [7, 4],
    [7, 4],
    [7, 5],
    [7, 1],
    [7, 7],
  ],
) {
  const call = (name, parent, line, funcLine) => ({
    name: `${name}(/app/(tabs)/home.js:${line}:5)`,
    category: 'JavaScript',
    line: String(line),
    column: '5',
    funcLine: String(funcLine),
    funcColumn: '1',
    parent,
  })
  return {
    traceEvents: [{ name: 'thread_name', ph: 'M', pid: 6, ts: '9000', tid: '7', args: { name: 'mqt_js' } }],
    samples: samples.map(([tid, sf], index) => ({ ts: String(9000 + 5000 * index), pid: 6, tid: String(tid), sf })),
    stackFrames: {
      1: { name: '[root]', category: 'root' },
      2: call('global', 1, 40, 1),
      3: call('draw', 2, 21, 20),
      4: call('draw', 2, 23, 20),
      5: { name: '[GC Old Gen]', category: 'Metadata', parent: 4 },
      6: call('draw', 2, 31, 30),
      7: { name: '[Native] arrayPrototypePush', category: 'Native', parent: 6 },
    },
  }
}

/** What `node --prof-process --preprocess` writes. The program waits from 4 ms to 104 ms. */
function preprocessedLog() {
  const tick = (milliseconds, vm, ...stack) => ({ tm: 1000 * milliseconds, vm, s: stack.flatMap(code => [code, 16]) })
  return {
    code: [
      { name: '/usr/bin/node', type: 'SHARED_LIB' },
      { name: ' file:///my%20app/a.mjs:1:1', type: 'JS', kind: 'Unopt', func: 0 },
      { name: 'get total /my app/b.js:5:11', type: 'JS', kind: 'Unopt', func: 1 },
      { name: 'get total /my app/b.js:5:11', type: 'JS', kind: 'Opt', func: 1 },
      { name: 'LdaZero', type: 'CODE', kind: 'BytecodeHandler' },
      { name: 'ArrayMap', type: 'CODE', kind: 'Builtin' },
      { name: 'epoll_pwait', type: 'CPP' },
    ],
    functions: [],
    ticks: [
      tick(1, 0, 4, 2, 1, 0),
      tick(2, 0, 3, -1, 1),
      tick(3, 0, 5, 1),
      tick(104, 8, 6),
      tick(105, 1, 0),
      tick(106, 5, -1),
    ],
    scripts: [null],
  }
}

module.exports = {
  PERF,
  asSaved,
  headTree,
  hermesTrace,
  preprocessedLog,
  read,
  readJson,
  rows,
  speedscope,
  trace,
  traceEvents,
}
