#!/usr/bin/env node
// The entry of the command line: it finds the command, runs it, and sets the exit code.
'use strict'

const { parse } = require('./arguments.js')
const { UserError, isLibraryError, messageWithFlags } = require('./errors.js')
const { commandHelp, overview } = require('./help.js')
const { note, print } = require('./output.js')
const progress = require('./progress.js')

/** @import { Command } from './types.js' */

/** Each has a file in `commands/`. The help lists them in this order. */
const COMMANDS = [
  'info',
  'top',
  'diff',
  'flamegraph',
  'summary',
  'stalls',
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

/** @param {string | undefined} name A command, or undefined for all of them. */
function helpOn(name) {
  if (name !== undefined) return commandHelp(name, load(name))
  return overview(COMMANDS.map(command => [command, load(command)]))
}

/**
 * @param {string[]} words
 * @returns {Promise<number | void>} The exit code.
 */
async function main([name, ...words]) {
  if (name === undefined) throw new UserError(`expected a command: ${COMMANDS.join(', ')}; see --help`)
  if (name === '--version' || name === '-v') return print(`${require(`${__dirname}/../../package.json`).version}\n`)
  if (['--help', '-h', 'help'].includes(name)) return print(helpOn(words[0]))
  const command = load(name)
  const { files, flags } = parse(name, command, words)
  return flags.help ? print(commandHelp(name, command)) : command.run(files, flags)
}

/**
 * Reports an error. One that nobody meant to throw comes with its stack.
 * @param {unknown} error
 * @returns {number} The exit code.
 */
function fail(error) {
  if (error instanceof UserError || isLibraryError(error)) note(messageWithFlags(error))
  else note(`unexpected ${/** @type {Error | undefined} */ (error)?.stack ?? error}`)
  return 2
}

main(process.argv.slice(2))
  .catch(fail)
  .then(code => {
    progress.stop()
    process.exitCode = code ?? 0
  })
