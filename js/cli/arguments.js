// Reads a command's words. `util.parseArgs` is missing from early Node.js 16.
'use strict'

const { amend } = require('../errors.js')

/**
 * @typedef {object} Flag
 * @property {string} help
 * @property {string} [short]
 * @property {string} [value] What the help calls its value. Without one, the flag is a switch.
 * @property {(text: string) => unknown} [read] Throws what it expected.
 * @property {boolean} [repeats]
 * @property {boolean} [gathers] Whether the words after it are values too, as a shell's `*` gives them.
 *
 * @typedef {Record<string, any>} Flags By their names in camel case.
 *
 * @typedef {object} Command
 * @property {string} summary
 * @property {string} operands
 * @property {[min: number, max: number]} files
 * @property {boolean} [runsOperands] Whether the first operand ends the options.
 * @property {Record<string, Flag>} flags
 * @property {string[]} examples
 * @property {(files: string[], flags: Flags) => Promise<number | void>} run Returns the exit code.
 */

/** A fault in the arguments or the files, which is shown as one line. */
class UserError extends Error {}

/** @type {Record<string, Flag>} */
const HELP = { help: { short: 'h', help: 'show this text' } }

/**
 * @param {string} name
 * @param {Command} command
 * @param {string[]} words
 * @returns {{ files: string[], flags: Flags }}
 */
function parse(name, command, words) {
  const known = Object.entries({ ...command.flags, ...HELP })
  /** @param {string} problem */
  const misuse = problem => new UserError(`${problem}; see "pprof-format-native ${name} --help"`)
  /** @type {string[]} */
  const files = []
  /** @type {Flags} */
  const flags = {}
  let operands = files
  for (let at = 0; at < words.length; at++) {
    if (words[at] === '--' || (command.runsOperands && !words[at].startsWith('-'))) {
      files.push(...words.slice(words[at] === '--' ? at + 1 : at))
      break
    }
    const match = /^(--[^=]+|-[^-])(?:=?(.+)|(=))?$/s.exec(words[at])
    if (match === null) {
      operands.push(words[at])
      continue
    }
    const [, spelling, attached = match[3] && ''] = match
    const [long, flag] = known.find(([long, { short }]) => spelling === `--${long}` || spelling === `-${short}`) ?? []
    if (long === undefined || flag === undefined) throw misuse(`unknown option ${spelling}`)
    if (!flag.value && attached !== undefined) throw misuse(`--${long} takes no value`)
    const text = flag.value ? (attached ?? words[++at]) : ''
    if (flag.value && (!text || (attached === undefined && /^--./.test(text)))) throw misuse(`--${long} needs a value`)
    const key = long.replace(/-(.)/g, (_, letter) => letter.toUpperCase())
    if (key in flags && flag.value && !flag.repeats) throw misuse(`--${long} is given twice`)
    try {
      const value = flag.value ? (flag.read ?? String)(text) : true
      flags[key] = flag.repeats ? [...(flags[key] ?? []), value] : value
      operands = flag.gathers ? flags[key] : files
    } catch (error) {
      throw misuse(`--${long} ${text}: ${/** @type {Error} */ (error).message}`)
    }
  }
  if (!flags.help && (files.length < command.files[0] || files.length > command.files[1])) {
    throw misuse(
      `expected ${command.operands || 'only options'}, got ${files.length} ${files.length === 1 ? 'file' : 'files'}`,
    )
  }
  return { files, flags }
}

/**
 * The library's advice names options, and here they are flags.
 * @param {unknown} error
 * @returns {Error}
 */
function asFlags(error) {
  /** @param {string} option */
  const flag = option => `--${option.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`
  return amend(error, ({ advice }) => ({ advice: advice?.map(({ verb, option }) => ({ verb, option: flag(option) })) }))
}

module.exports = { HELP, UserError, asFlags, parse }
