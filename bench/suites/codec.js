// @ts-check
// The pprof classes and the builder, beside pprof-format 2.4.0 and protobufjs.
'use strict'

const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

/** The library that a worker loads for each, and our back end. */
const CONTENDERS = {
  native: { library: 'ours', backend: 'native' },
  'pprof-format': { library: 'pprof-format', backend: undefined },
  fallback: { library: 'ours', backend: 'js' },
  protobufjs: { library: 'protobufjs', backend: undefined },
}

/** @typedef {Array<keyof typeof CONTENDERS>} Names */

/** @type {Names} */
const PAIR = ['native', 'pprof-format']
/** @type {Names} */
const WITH_FALLBACK = [...PAIR, 'fallback']
/** @type {Names} */
const ALL = [...WITH_FALLBACK, 'protobufjs']

/** `key` is the worker's name for the operation. `first` and `warm` are the target ratios. */
const OPERATIONS = [
  { key: 'encodeAsync', operation: 'encodeAsync (main thread)', first: 7, warm: 14, names: WITH_FALLBACK },
  { key: 'encode', operation: 'encode', first: 6, warm: 10, names: ALL },
  { key: 'encodeGzip', operation: 'encodeGzip', warm: 5, names: WITH_FALLBACK },
  { key: 'decode', operation: 'decode and read', first: 2, warm: 1.5, names: ALL },
  { key: 'build', operation: 'building objects', first: 1, warm: 1, names: PAIR },
  { key: 'dedup', operation: 'dedup', first: 1, warm: 1, names: PAIR },
  { key: 'builder', operation: 'builder to bytes (main thread)', first: 8, warm: 15, names: PAIR },
  { key: 'builderFinal', operation: 'builder, final call (main thread)', first: 100, warm: 100, names: PAIR },
]

/** @param {number} [target] */
const firstCall = target => ({ label: 'first call', unit: 'ms', target })
/** @param {number} target */
const warmCalls = target => ({ label: 'warm', unit: 'ms', target })

/**
 * @param {Names} names
 * @param {string} script
 * @param {string[]} args What the script gets after the library's name.
 * @returns {import('../lib/measure.js').Contenders}
 */
function contenders(names, script, args) {
  const entries = names.map(name => {
    const { library, backend } = CONTENDERS[name]
    const env = { PPROF_FORMAT_NATIVE_BACKEND: backend }
    return [name, () => runScript(require.resolve(script), [library, ...args], { env })]
  })
  return Object.fromEntries(entries)
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ files, rounds, only }) {
  const inputs = pprofInputs(files)
  /** @type {Array<Omit<Parameters<typeof compare>[0], 'rounds'>>} */
  const cases = [
    ...OPERATIONS.flatMap(({ key, operation, first, warm, names }) =>
      inputs.map(({ name, file }) => ({
        input: name,
        operation,
        contenders: contenders(names, '../codec/worker.js', [key, file]),
        metrics: { first: firstCall(first), warm: warmCalls(warm) },
      })),
    ),
    ...['Label', 'Sample'].map(name => ({
      input: inputs[0].name,
      operation: `1,000 × ${name}.encode`,
      contenders: contenders(WITH_FALLBACK, '../codec/worker.js', [name.toLowerCase(), inputs[0].file]),
      metrics: { warm: warmCalls(0.5) },
    })),
    {
      input: 'none',
      operation: 'require',
      contenders: contenders(WITH_FALLBACK, '../codec/require.js', []),
      metrics: { first: firstCall(1 / 2.5) },
    },
  ]
  const rows = []
  for (const item of cases.filter(({ operation }) => only.test(operation))) {
    rows.push(...(await compare({ ...item, rounds })))
  }
  return rows
}

module.exports = { run }
