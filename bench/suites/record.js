// @ts-check
// What `record` adds to a command, beside `node --cpu-prof`, and how its merge grows.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { compare, runProcess, runScript } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const CHECK = require.resolve('../record/check.js')

const COMMANDS = [
  { input: 'node -e 0', words: ['-e', '0'], repeats: 6 },
  { input: 'a type check', words: [CHECK], repeats: 1, target: 1 / 1.05 },
]
const MINUTES = [1, 2.5, 5, 10]

/**
 * Ways to run Node.js with some arguments.
 * @param {string[]} words
 * @param {string} folder
 */
function contendersFor(words, folder) {
  const node = process.execPath
  /** @param {string[]} command */
  const timed = command => () => ({ digest: 'ran', ms: runProcess('env', command).ms })
  /** @param {string[]} flags */
  const record = (...flags) => [
    node,
    CLI,
    'record',
    ...flags,
    '-o',
    path.join(folder, 'out.pb.gz'),
    '--',
    node,
    ...words,
  ]
  return {
    direct: timed(record()),
    '--cpu-prof': timed([node, '--cpu-prof', `--cpu-prof-dir=${folder}`, ...words]),
    portable: timed(['PPROF_FORMAT_NATIVE_CAPTURE=inspector', ...record()]),
    '--heap': timed(record('--heap')),
    alone: timed([node, ...words]),
  }
}

/**
 * The journal of one type check, taken by loading the agent as `record` does.
 * @param {string} folder
 */
function realJournal(folder) {
  const settings = `PPROF_FORMAT_NATIVE_RECORD=${JSON.stringify({ folder, inlining: true, from: 0 })}`
  runProcess('env', [settings, process.execPath, '-r', require.resolve('../../js/record/agent/entry.cjs'), CHECK])
  return path.join(folder, fs.readdirSync(folder)[0])
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ rounds, only }) {
  const rows = []
  for (const { input, words, repeats, target } of only.test('whole command') ? COMMANDS : []) {
    const metrics = { ms: { label: 'time', unit: 'ms', target } }
    const contenders = contendersFor(words, scratch())
    rows.push(...(await compare({ input, operation: 'whole command', contenders, metrics, rounds: repeats * rounds })))
  }
  const journal = only.test('merge') && realJournal(scratch())
  for (const minutes of journal ? MINUTES : []) {
    const contenders = { direct: () => runScript(require.resolve('../record/merge.js'), [String(journal), minutes]) }
    const metrics = {
      ms: { label: 'time', unit: 'ms' },
      peakMB: { label: 'peak memory', unit: 'MB' },
      fileMB: { label: 'file', unit: 'MB' },
    }
    rows.push(...(await compare({ input: `8 × ${minutes} min`, operation: 'merge', contenders, metrics, rounds: 1 })))
  }
  return rows
}

module.exports = { run }
