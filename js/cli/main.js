#!/usr/bin/env node
'use strict'

const { UserError, asFlags, parse } = require('./arguments.js')
const { commandHelp, overview } = require('./help.js')
const { note, print } = require('./output.js')
const progress = require('./progress.js')

/** @import { Command } from './arguments.js' */

const COMMANDS = [
  'info',
  'top',
  'diff',
  'flamegraph',
  'list',
  'peek',
  'labels',
  'compare',
  'record',
  'account',
  'folded',
  'merge',
  'convert',
  'validate',
  'doctor',
]

/**
 * @param {string} name
 * @returns {Command}
 */
function load(name) {
  if (!COMMANDS.includes(name)) throw new UserError(`unknown command "${name}"; expected ${COMMANDS.join(', ')}`)
  return require(`./commands/${name}.js`)
}

/**
 * @param {string[]} words
 * @returns {Promise<number | void>} The exit code.
 */
async function main([name, ...words]) {
  if (name === undefined) throw new UserError(`expected a command: ${COMMANDS.join(', ')}; see --help`)
  if (name === '--version' || name === '-v') return print(`${require(`${__dirname}/../../package.json`).version}\n`)
  if (['--help', '-h', 'help'].includes(name)) {
    return print(
      words.length > 0 ? commandHelp(words[0], load(words[0])) : overview(COMMANDS.map(name => [name, load(name)])),
    )
  }
  const command = load(name)
  const { files, flags } = parse(name, command, words)
  return flags.help ? print(commandHelp(name, command)) : command.run(files, flags)
}

/**
 * @param {any} error
 * @returns {number}
 */
function fail(error) {
  const isExpected = error instanceof UserError || String(error?.code).startsWith('ERR_PPROF_')
  note(isExpected ? asFlags(error).message : `unexpected ${error?.stack ?? error}`)
  return 2
}

main(process.argv.slice(2))
  .catch(fail)
  .then(code => {
    progress.stop()
    process.exitCode = code ?? 0
  })
