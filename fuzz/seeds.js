// The inputs that each target starts from.
'use strict'

const { gzipSync } = require('node:zlib')
const pprof = require('../index.js')
const otel = require('../js/otel/index.js')
const { ProfileReader } = require('../js/reader/index.js')
const { arbitrary } = require('../__test__/helpers/arbitrary.js')
const { lz4Frame, zstdFrame } = require('../__test__/helpers/compress.js')
const { arbitraryProfile } = require('../__test__/helpers/profiles.js')
const { Random } = require('../__test__/helpers/random.js')
const { fullFile } = require('../__test__/maple/fixtures.js')
const { ROOT, frame, fromStacks, randomProfile } = require('../__test__/v8/fixtures.js')
const { PERF, headTree, hermesTrace, preprocessedLog, speedscope, trace } = require('../__test__/formats/fixtures.js')

const random = new Random(1)
const several = make => Array.from({ length: 20 }, make)
const json = value => Buffer.from(JSON.stringify(value))

const profiles = several(() => arbitraryProfile(random).encode())
const folded = [
  ...profiles.map(bytes => Buffer.from(ProfileReader.from(bytes).folded())),
  Buffer.from('\ufeffa;b c 5\r\n# note\r\n[x];é -1\r\n', 'utf16le'),
]

const URLS = [
  'file:///C:/my%20app/a.js',
  'webpack://app/./src/a.ts?1',
  'webpack-internal:///(rsc)/./a.js',
  'wasm://wasm/1',
  '',
  '/a/node_modules/.pnpm/b@1/node_modules/@c/d/e.js',
]
const heapNode = depth => ({
  callFrame: frame('f\u00e9\n', random.pick(URLS)),
  selfSize: 16,
  id: depth,
  children: depth ? random.list(2, () => heapNode(depth - 1)) : [],
})
const v8 = [
  ...several(() => randomProfile(random)),
  { profile: fromStacks([URLS.map(url => frame('', url))]) },
  { head: { ...heapNode(3), callFrame: ROOT }, samples: [{ size: 16, nodeId: 1, ordinal: 1 }] },
].map(json)

const withBuiltIn = fromStacks([['a'], ['a'], [frame('map', '', 1)]])
const fromBun = { ...withBuiltIn, startTime: 2e15, endTime: 2e15 + 99, timeDeltas: [0, 9, 80] }
const paddedPerf = `a U ${'7'.padStart(14)}  ${'7f'.padStart(16)} f\n  a.c:1\n`

const perf = index => ({
  data: { timestamp: String(3e6 * index), elapsed_ns: '3000000', cpu_energy: 1.5, ram_energy: 2e-1, gpu_energy: 0 },
})
const power = {
  timeDelta: '0',
  data: {
    timestamp: 'Thu, 01 Jan 1970 00:00:00 GMT',
    elapsed_ns: 5e6,
    processor: { cpu_power: 900 },
    tasks: [
      { pid: 7, energy_impact: 2 },
      { pid: 8, energy_impact: 1 },
    ],
  },
}

module.exports = {
  pprof: [...profiles, ...several(() => new pprof.Profile(arbitrary(random, 'pprof', 'Profile')(pprof)).encode())],
  otlp: [
    ...profiles.map(bytes => otel.fromPprofToBytes(bytes)),
    ...several(() => new otel.ProfilesData(arbitrary(random, 'otel', 'ProfilesData')(otel)).encode()),
  ],
  tape: [
    [0, 1, ...Array(15).fill(0)],
    [0, 1, 1, 1, 2, 1, 2, 1, 252, 1, 248, 1, 1, 0, 250, 0, 0, 0, 0, 2, 0, 5, ...Array(9).fill(0)],
    [1, 1, 1, 1, 1, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    ...[2, 3].map(mode => [mode, 1, 1, 2, 0, 1, 2, 3, 4, 5, 2, 1, 0, 0, 0, 2, 1, 2, 7, 1, 1, 2, 0, 9]),
  ].map(bytes => Buffer.from(bytes)),
  container: [profiles[1], folded[1], v8[0], fullFile()].flatMap(bytes => {
    const blocks = [bytes, { byte: 10, count: 40 }]
    return [
      bytes,
      gzipSync(bytes),
      zstdFrame(blocks),
      lz4Frame(blocks),
      Buffer.concat([gzipSync(zstdFrame([bytes])), gzipSync('')]),
    ]
  }),
  folded: [...folded, Buffer.from('a;b 1.5 2\nstray\n 3 4\n')],
  v8: [...v8, ...[headTree(), hermesTrace(), preprocessedLog(), fromBun].map(json)],
  trace: [
    json(
      trace([
        ['main', fromStacks([['a'], ['a', 'b']])],
        ['worker', fromStacks([['c']])],
      ]),
    ),
    json([{ ph: 'I', name: 'CpuProfile', args: { data: { cpuProfile: fromStacks([['a']]) } } }]),
  ],
  perf: [PERF, 'a b 1/2 [003] 4.5: 6 cycles:u: 7f f+0x1 (/x)\n', paddedPerf].map(text => Buffer.from(text)),
  speedscope: [json(speedscope())],
  'otlp-json': profiles.map(bytes =>
    otel.fromPprofToBytes(bytes, {
      encoding: 'json',
      resourceAttributes: { a: [1.5, true, Buffer.from('b'), { c: 1 }] },
    }),
  ),
  measurements: [
    [
      { startNs: '0', durationNs: 3e6, cpuEnergy: 1, ramEnergy: 0.5 },
      { durationNs: '3000000', cpuEnergy: 2 },
    ],
    ...['PerfTotalSystem', 'WindowsSensorInterfaceTotalSystem'].map(type => ({
      pid: 7,
      type,
      items: [0, 1].map(perf),
      timeInfo: {},
    })),
    { pid: 7, type: 'PowerMetricsPerProcess', items: [power, power] },
  ].map(json),
  maple: [fullFile()],
}
