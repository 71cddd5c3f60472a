// `encode` at 1, 10 and 100 times the input's size, beside pprof-format 2.4.0.
'use strict'

const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

async function run ({ files, rounds }) {
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    for (const copies of [1, 10, 100]) {
      const contender = library => () => runScript(require.resolve('../codec/scale.js'), [library, file, copies])
      rows.push(...await compare({
        input: `${name} × ${copies}`,
        operation: 'encode',
        contenders: { native: contender('ours'), 'pprof-format': contender('pprof-format') },
        metrics: { perSample: { label: 'per sample', unit: 'µs' }, peakMB: { label: 'peak RSS', unit: 'MB', target: 1 / 1.25 } },
        rounds,
      }))
    }
  }
  return rows
}

module.exports = { run }
