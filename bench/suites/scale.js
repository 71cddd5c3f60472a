// @ts-check
// `encode` at 1, 10 and 100 times the input's size, beside pprof-format 2.4.0. Also awkward shapes at 1 and 10.
'use strict'

const { SHAPES } = require('../../__test__/helpers/shapes.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, runScript } = require('../lib/measure.js')

/** @type {import('../lib/measure.js').Suite} */
async function compareEncodes({ files, rounds }) {
  const metrics = {
    perSample: { label: 'per sample', unit: 'µs' },
    peakMB: { label: 'peak RSS', unit: 'MB', target: 1 / 1.25 },
  }
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    for (const copies of [1, 10, 100]) {
      /** @param {string} library */
      const contender = library => () => runScript(require.resolve('../codec/scale.js'), [library, file, copies])
      const contenders = { native: contender('ours'), 'pprof-format': contender('pprof-format') }
      rows.push(...(await compare({ input: `${name} × ${copies}`, operation: 'encode', contenders, metrics, rounds })))
    }
  }
  return rows
}

/** @type {import('../lib/measure.js').Suite} */
async function compareShapes({ rounds, only }) {
  const metrics = { ms: { label: 'time', unit: 'ms' } }
  const rows = []
  for (const shape of Object.keys(SHAPES).filter(shape => only.test(`shape: ${shape}`))) {
    for (const scale of [1, 10]) {
      const contenders = { native: () => runScript(require.resolve('../codec/shape.js'), [shape, scale]) }
      rows.push(...(await compare({ input: `× ${scale}`, operation: shape, contenders, metrics, rounds })))
    }
  }
  return rows
}

/** @type {import('../lib/measure.js').Suite} */
async function run(options) {
  const encodes = options.only.test('encode') ? await compareEncodes(options) : []
  return [...encodes, ...(await compareShapes(options))]
}

module.exports = { run }
