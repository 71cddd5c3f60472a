// `encode` at 1, 10 and 100 times the input's size, beside pprof-format 2.4.0. Also awkward shapes at 1 and 10.
'use strict'

const { SHAPES } = require('../../__test__/helpers/shapes.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

async function run({ files, rounds, only }) {
  const rows = []
  for (const { name, file } of only.test('encode') ? pprofInputs(files) : []) {
    for (const copies of [1, 10, 100]) {
      const contender = library => () => runScript(require.resolve('../codec/scale.js'), [library, file, copies])
      rows.push(
        ...(await compare({
          input: `${name} × ${copies}`,
          operation: 'encode',
          contenders: { native: contender('ours'), 'pprof-format': contender('pprof-format') },
          metrics: {
            perSample: { label: 'per sample', unit: 'µs' },
            peakMB: { label: 'peak RSS', unit: 'MB', target: 1 / 1.25 },
          },
          rounds,
        })),
      )
    }
  }
  for (const shape of Object.keys(SHAPES).filter(shape => only.test(`shape: ${shape}`))) {
    for (const scale of [1, 10]) {
      const contenders = { native: () => runScript(require.resolve('../codec/shape.js'), [shape, scale]) }
      rows.push(
        ...(await compare({
          input: `× ${scale}`,
          operation: shape,
          contenders,
          metrics: { ms: { label: 'time', unit: 'ms' } },
          rounds,
        })),
      )
    }
  }
  return rows
}

module.exports = { run }
