// Writes the text of `--help`.
'use strict'

const { HELP } = require('./arguments.js')

/** @import { Command } from './types.js' */

const PROGRAM = 'pprof-format-native'
const OVERVIEW_EXAMPLES = 4

/**
 * @param {string[][]} pairs
 * @returns {string}
 */
function columns(pairs) {
  const width = Math.max(...pairs.map(([left]) => left.length))
  return pairs.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n')
}

/**
 * @param {string[]} examples
 * @returns {string}
 */
const exampleLines = examples => examples.map(example => `  ${PROGRAM} ${example}`).join('\n')

/**
 * @param {Array<[string, Command]>} commands
 * @returns {string}
 */
function overview(commands) {
  const firstExamples = commands.slice(0, OVERVIEW_EXAMPLES).map(([, { examples }]) => examples[0])
  return `Usage: ${PROGRAM} COMMAND [options] FILE...

Commands:
${columns(commands.map(([name, { summary }]) => [name, summary]))}

A file may be compressed and may have any name. "-" is standard input.
The exit code is 0 on success, 1 when a gate or doctor finds a fault, and 2 on an error.

Examples:
${exampleLines(firstExamples)}

Run "${PROGRAM} COMMAND --help" for a command's options.
`
}

/**
 * @param {string} name
 * @param {Command} command
 * @returns {string}
 */
function commandHelp(name, { summary, operands, flags, examples }) {
  const options = Object.entries({ ...flags, ...HELP }).map(([long, { short, value, help }]) => {
    const shortForm = short ? `-${short},` : '   '
    const longForm = value ? `--${long} ${value}` : `--${long}`
    return [`${shortForm} ${longForm}`, help]
  })
  const readsFiles = /FILE|BASE/.test(operands)
  return `Usage: ${PROGRAM} ${name} [options]${operands && ` ${operands}`}

${summary}.${readsFiles ? ' "-" is standard input.' : ''}

Options:
${columns(options)}

Examples:
${exampleLines(examples)}
`
}

module.exports = { commandHelp, overview }
