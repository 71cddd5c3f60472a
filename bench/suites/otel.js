// OTLP beside pprof-format/otel 2.4.0, on the converted inputs.
'use strict'

const fs = require('node:fs')
const { fromPprofToBytes } = require('../../js/otel/index.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

const OPERATIONS = [
  ['encode', 'encode', 5],
  ['encodeAsync', 'encodeAsync (main thread), against encode', 10],
  ['decode', 'decode', 1],
  ['convert', 'fromPprofToBytes, against pprof decode alone', 1],
]

async function run({ files, rounds, only }) {
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    fs.writeFileSync(`${file}.otlp`, fromPprofToBytes(fs.readFileSync(file)))
    for (const [key, operation, target] of OPERATIONS.filter(([, operation]) => only.test(operation))) {
      const contender = library => () => runScript(require.resolve('../codec/otel.js'), [library, key, file])
      const contenders = { native: contender('ours'), 'pprof-format': contender('pprof-format') }
      rows.push(
        ...(await compare({
          input: name,
          operation,
          contenders,
          metrics: { warm: { label: 'warm', unit: 'ms', target } },
          rounds,
        })),
      )
    }
  }
  return rows
}

module.exports = { run }
