// Reads a command's words. `util.parseArgs` is missing from early Node.js 16.
'use strict'

const { UserError } = require('./errors.js')

/** @import { Command, Flag, FlagGroup, Flags } from './types.js' */

/** The flag that every command has. @type {FlagGroup} */
const HELP = { help: { short: 'h', help: 'show this text' } }

/** Captures a flag's spelling, then its value if that is in the same word, or else a lone `=`. */
const FLAG_WORD = /^(--[^=]+|-[^-])(?:=?(.+)|(=))?$/s

/**
 * Takes apart a word such as `--limit`, `--limit=5` or `-n5`.
 * @param {string} word
 * @returns {{ spelling: string, attached: string | undefined } | undefined} Undefined for an operand.
 */
function splitFlag(word) {
  const match = FLAG_WORD.exec(word)
  if (match === null) return undefined
  const [, spelling, value, loneEquals] = match
  return { spelling, attached: loneEquals ? '' : value }
}

/** @param {string} name */
const camelCase = name => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())

class Parser {
  #name
  #command
  /** The words that are still to be read, the next one last. */
  #pending
  /** @type {string[]} */
  #files = []
  /** @type {Record<string, unknown>} */
  #values = {}
  /** Where the next operand goes: to the files, or to the values of a flag that gathers. @type {unknown[]} */
  #operands = this.#files

  /**
   * @param {string} name
   * @param {Command} command
   * @param {string[]} words
   */
  constructor(name, command, words) {
    this.#name = name
    this.#command = command
    this.#pending = [...words].reverse()
  }

  /** @returns {{ files: string[], flags: Flags }} */
  parse() {
    for (let word = this.#pending.pop(); word !== undefined; word = this.#pending.pop()) {
      if (word === '--') break
      if (this.#command.runsOperands && !word.startsWith('-')) {
        this.#files.push(word)
        break
      }
      const flag = splitFlag(word)
      if (flag) this.#readFlag(flag.spelling, flag.attached)
      else this.#operands.push(word)
    }
    const files = [...this.#files, ...this.#pending.reverse()]
    if (!this.#values.help) this.#checkCount(files.length)
    return { files, flags: this.#values }
  }

  /**
   * @param {string} spelling
   * @param {string | undefined} attached
   */
  #readFlag(spelling, attached) {
    const [long, flag] = this.#findFlag(spelling)
    const key = camelCase(long)
    if (!flag.value) {
      if (attached !== undefined) throw this.#misuse(`--${long} takes no value`)
      this.#values[key] = true
      this.#operands = this.#files
      return
    }

    const text = attached ?? this.#pending.pop()
    const isNextFlag = attached === undefined && /^--./.test(text ?? '')
    if (!text || isNextFlag) throw this.#misuse(`--${long} needs a value`)
    if (key in this.#values && !flag.repeats) throw this.#misuse(`--${long} is given twice`)
    const value = this.#readValue(long, flag, text)
    if (flag.repeats) {
      const values = /** @type {unknown[]} */ (this.#values[key] ??= [])
      values.push(value)
      this.#operands = flag.gathers ? values : this.#files
    } else {
      this.#values[key] = value
      this.#operands = this.#files
    }
  }

  /**
   * @param {string} spelling
   * @returns {[long: string, flag: Flag]}
   */
  #findFlag(spelling) {
    const known = Object.entries({ ...this.#command.flags, ...HELP })
    const found = known.find(([long, { short }]) => spelling === `--${long}` || spelling === `-${short}`)
    if (found === undefined) throw this.#misuse(`unknown option ${spelling}`)
    return found
  }

  /**
   * @param {string} long
   * @param {Flag} flag
   * @param {string} text
   */
  #readValue(long, { read = String }, text) {
    try {
      return read(text)
    } catch (error) {
      throw this.#misuse(`--${long} ${text}: ${/** @type {Error} */ (error).message}`)
    }
  }

  /** @param {number} count */
  #checkCount(count) {
    const [min, max] = this.#command.files
    if (count >= min && count <= max) return
    const expected = this.#command.operands || 'only options'
    throw this.#misuse(`expected ${expected}, got ${count} ${count === 1 ? 'file' : 'files'}`)
  }

  /** @param {string} problem */
  #misuse(problem) {
    return new UserError(`${problem}; see "pprof-format-native ${this.#name} --help"`)
  }
}

/**
 * @param {string} name The command's.
 * @param {Command} command
 * @param {string[]} words Those after its name.
 */
const parse = (name, command, words) => new Parser(name, command, words).parse()

module.exports = { HELP, parse }
