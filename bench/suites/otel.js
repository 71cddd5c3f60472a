// @ts-check
// OTLP beside pprof-format/otel 2.4.0, on the converted inputs.
'use strict'

const fs = require('node:fs')
const { fromPprofToBytes } = require('../../js/otel/index.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

/** `key` is the worker's name for the operation. */
const OPERATIONS = [
  { key: 'encode', operation: 'encode', target: 5 },
  { key: 'encodeAsync', operation: 'encodeAsync (main thread), against encode', target: 10 },
  { key: 'decode', operation: 'decode', target: 1 },
  { key: 'convert', operation: 'fromPprofToBytes, against pprof decode alone', target: 1 },
]

/** @type {import('../lib/measure.js').Suite} */
async function run({ files, rounds, only }) {
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    fs.writeFileSync(`${file}.otlp`, fromPprofToBytes(fs.readFileSync(file)))
    for (const { key, operation, target } of OPERATIONS.filter(({ operation }) => only.test(operation))) {
      /** @param {string} library */
      const contender = library => () => runScript(require.resolve('../codec/otel.js'), [library, key, file])
      const contenders = { native: contender('ours'), 'pprof-format': contender('pprof-format') }
      const metrics = { warm: { label: 'warm', unit: 'ms', target } }
      rows.push(...(await compare({ input: name, operation, contenders, metrics, rounds })))
    }
  }
  return rows
}

module.exports = { run }
