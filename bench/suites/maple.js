// @ts-check
// Parses and converts Maple files of growing size. There is no peer: the time per item should stay level.
'use strict'

const path = require('node:path')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { MapleProfile } = require('../../js/maple/index.js')
const { compare, runScript } = require('../lib/measure.js')

const worker = path.join(__dirname, '..', 'maple', 'worker.js')
const SIZES = [100_000, 300_000, 1_000_000]
const MODULES = 20

/**
 * Writes a file of distinct functions, ten to a class. Method names and signatures recur, as in a JVM program.
 * @param {number} functions
 */
function makeFile(functions) {
  const blocks = Array.from({ length: MODULES }, (_, module) => ({
    module: `module${module}`,
    items: Array.from({ length: functions / MODULES }, (_, index) => ({
      class: `Lcom/example/module${module}/Class${Math.floor(index / 10)};`,
      method: `method${index % 5003}`,
      signature: `(Lcom/example/Argument${index % 997};I)V`,
      callTimes: index + 1,
      layout: index % 3,
    })),
  }))
  const bytes = new MapleProfile({ sections: [{ name: 'function', blocks }] }).encode()
  return path.join(scratch({ 'maple.prof': bytes }), 'maple.prof')
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ files, rounds, only }) {
  const operation = 'decode and convert'
  if (!only.test(operation)) return []
  const inputs =
    files.length > 0
      ? files.filter(file => file.endsWith('.prof')).map(file => [path.basename(file), file])
      : SIZES.map(size => [`${size.toLocaleString('en')} functions`, makeFile(size)])
  const metrics = {
    ms: { label: 'time', unit: 'ms' },
    decode: { label: 'decode per item', unit: 'µs' },
    convert: { label: 'toPprofBytes per item', unit: 'µs' },
  }
  const rows = []
  for (const [input, file] of inputs) {
    const contenders = { native: () => runScript(worker, [file]) }
    rows.push(...(await compare({ input, operation, contenders, metrics, rounds })))
  }
  return rows
}

module.exports = { run }
