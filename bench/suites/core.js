// @ts-check
// The Rust structs' codec beside prost, without Node.js.
'use strict'

const { execFileSync } = require('node:child_process')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, progress } = require('../lib/measure.js')

const METRICS = { encode: { label: 'encode', unit: 'ms' }, decode: { label: 'decode', unit: 'ms' } }

/**
 * Builds `bench/core.rs`.
 * @returns {string} The program's path.
 */
function build() {
  progress('building the Rust benchmark')
  const args = ['bench', '--quiet', '--bench', 'core', '--no-run', '--message-format', 'json']
  const lines = execFileSync('cargo', args, { cwd: __dirname, encoding: 'utf8' }).trim().split('\n')
  return lines.map(line => JSON.parse(line)).find(message => message.target?.name === 'core').executable
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ files, rounds }) {
  const program = build()
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    /** @param {string} codec */
    const contender = codec => () => JSON.parse(execFileSync(program, [codec, file], { encoding: 'utf8' }))
    const contenders = { ours: contender('ours'), prost: contender('prost') }
    rows.push(...(await compare({ input: name, operation: 'Rust structs', contenders, metrics: METRICS, rounds })))
  }
  return rows
}

module.exports = { run }
