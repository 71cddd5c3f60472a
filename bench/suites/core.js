// The Rust structs' codec beside prost, without Node.js.
'use strict'

const { execFileSync } = require('node:child_process')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, progress } = require('../lib/measure.js')

async function run({ files, rounds }) {
  progress('building the Rust benchmark')
  const messages = execFileSync(
    'cargo',
    ['bench', '--quiet', '--bench', 'core', '--no-run', '--message-format', 'json'],
    { cwd: __dirname, encoding: 'utf8' },
  )
  const { executable } = messages
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
    .find(message => message.target?.name === 'core')
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    const contender = codec => [codec, () => JSON.parse(execFileSync(executable, [codec, file]))]
    rows.push(
      ...(await compare({
        input: name,
        operation: 'Rust structs',
        contenders: Object.fromEntries(['ours', 'prost'].map(contender)),
        metrics: { encode: { label: 'encode', unit: 'ms' }, decode: { label: 'decode', unit: 'ms' } },
        rounds,
      })),
    )
  }
  return rows
}

module.exports = { run }
