// Writes a command for the user to run next, on the same files and with the same filters, for a POSIX shell.
'use strict'

const { printable } = require('./text.js')

/** @import { Flags } from './types.js' */

const PROGRAM = 'npx pprof-format-native'

/** The flags that say how one report is printed, and not what it is about. */
const LAYOUT_FLAGS = ['json', 'output', 'limit']

/** A longer name is found by its start. */
const MAX_NAME = 200

/**
 * @param {string} word
 * @returns {string}
 */
function quote(word) {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`
  // Only this kind of quote has escapes, and a control character must not reach the page as it is.
  return `$'${printable(word.replace(/['\\]/g, '\\$&'))}'`
}

/**
 * The regular expression that matches one name.
 * @param {string} name
 * @returns {string}
 */
function patternFor(name) {
  const escaped = printable(name.slice(0, MAX_NAME).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return name.length > MAX_NAME ? `^${escaped}` : `^${escaped}$`
}

/**
 * The words that would give these flags.
 * @param {Flags} flags
 * @returns {string[]}
 */
function toWords(flags) {
  return Object.entries(flags).flatMap(([key, given]) => {
    if (given === undefined || LAYOUT_FLAGS.includes(key)) return []
    const flag = `--${key.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`
    return [given].flat().flatMap(value => {
      if (value === true) return [flag]
      const text = value instanceof RegExp ? value.source : String(value)
      return text.startsWith('--') ? [`${flag}=${text}`] : [flag, text]
    })
  })
}

/**
 * @param {string[]} start The command's name, and what comes before its flags.
 * @param {Flags} flags
 * @param {string[]} files
 * @returns {string}
 */
function nextCommand(start, flags, files) {
  const operands = files.map(file => (/^-./s.test(file) ? `./${file}` : file))
  return [PROGRAM, ...[...start, ...toWords(flags), ...operands].map(quote)].join(' ')
}

module.exports = { nextCommand, patternFor }
