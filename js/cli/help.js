'use strict'

const { HELP } = require('./arguments.js')

/** @import { Command } from './arguments.js' */

const PROGRAM = 'pprof-format-native'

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
const list = examples => examples.map(example => `  ${PROGRAM} ${example}`).join('\n')

/**
 * @param {Array<[string, Command]>} commands
 * @returns {string}
 */
function overview(commands) {
  return `Usage: ${PROGRAM} COMMAND [options] FILE...

Commands:
${columns(commands.map(([name, { summary }]) => [name, summary]))}

A file may be compressed and may have any name. "-" is standard input.
The exit code is 0 on success, 1 when a gate or doctor finds a fault, and 2 on an error.

Examples:
${list(commands.slice(0, 4).map(([, { examples }]) => examples[0]))}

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
    return [`${short ? `-${short},` : '   '} --${long}${value ? ` ${value}` : ''}`, help]
  })
  return `Usage: ${PROGRAM} ${name} [options]${operands && ` ${operands}`}

${summary}.${/FILE|BASE/.test(operands) ? ' "-" is standard input.' : ''}

Options:
${columns(options)}

Examples:
${list(examples)}
`
}

module.exports = { commandHelp, overview }
