// The pprof classes and the builder, beside pprof-format 2.4.0 and protobufjs.
'use strict'

const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

const CONTENDERS = {
  native: ['ours', 'native'],
  'pprof-format': ['pprof-format'],
  fallback: ['ours', 'js'],
  protobufjs: ['protobufjs'],
}

/** The worker's operation, its name, the targets for the first call and warm ones, and how many contenders have it. */
const OPERATIONS = [
  ['encodeAsync', 'encodeAsync (main thread)', 7, 14, 3],
  ['encode', 'encode', 6, 10, 4],
  ['encodeGzip', 'encodeGzip', undefined, 5, 3],
  ['decode', 'decode and read', 2, 1.5, 4],
  ['build', 'building objects', 1, 1, 2],
  ['dedup', 'dedup', 1, 1, 2],
  ['builder', 'builder to bytes (main thread)', 8, 15, 2],
  ['builderFinal', 'builder, final call (main thread)', 100, 100, 2],
]

function contenders(count, script, args) {
  return Object.fromEntries(
    Object.entries(CONTENDERS)
      .slice(0, count)
      .map(([name, [library, backend]]) => {
        return [
          name,
          () =>
            runScript(require.resolve(script), [library, ...args], { env: { PPROF_FORMAT_NATIVE_BACKEND: backend } }),
        ]
      }),
  )
}

async function run({ files, rounds, only }) {
  const inputs = pprofInputs(files)
  const first = target => ({ label: 'first call', unit: 'ms', target })
  const warm = target => ({ label: 'warm', unit: 'ms', target })
  const cases = [
    ...OPERATIONS.flatMap(([key, operation, firstTarget, warmTarget, count]) =>
      inputs.map(({ name, file }) => ({
        input: name,
        operation,
        contenders: contenders(count, '../codec/worker.js', [key, file]),
        metrics: { first: first(firstTarget), warm: warm(warmTarget) },
      })),
    ),
    ...['Label', 'Sample'].map(name => ({
      input: inputs[0].name,
      operation: `1,000 × ${name}.encode`,
      contenders: contenders(3, '../codec/worker.js', [name.toLowerCase(), inputs[0].file]),
      metrics: { warm: warm(0.5) },
    })),
    {
      input: 'none',
      operation: 'require',
      contenders: contenders(3, '../codec/require.js', []),
      metrics: { first: first(1 / 2.5) },
    },
  ]
  const rows = []
  for (const item of cases.filter(({ operation }) => only.test(operation)))
    rows.push(...(await compare({ ...item, rounds })))
  return rows
}

module.exports = { run }
