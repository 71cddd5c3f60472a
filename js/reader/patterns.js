// Patterns are matched here, on the distinct names, so that they are JavaScript's own regular expressions.
'use strict'

const { isRegExp } = require('util').types
const { describe, failure, wrongType } = require('../errors.js')
const { parseQuantity } = require('../quantities.js')
const { ask } = require('./ask.js')

/** @import { LabelPattern, NumberRange } from './types.js' */

/**
 * @typedef {object} Chosen
 * @property {number[]} positions Among the choices.
 * @property {string[]} misses What to say of each pattern that matched nothing.
 */

const FRAMES = { function: 'function', file: 'file', definition: 'function or file' }
const MAX_MISSES = 5
/** The labels that Go writes without a unit, and that its pprof reads as bytes. */
const KEYS_IN_BYTES = ['bytes', 'request', 'alignment']

/**
 * `search` ignores the `lastIndex` that makes `test` skip matches.
 * @param {unknown} pattern
 * @param {string} name
 * @returns {(text: string) => boolean}
 */
function textTest(pattern, name) {
  if (isRegExp(pattern)) return text => text.search(pattern) !== -1
  if (typeof pattern === 'string') return text => text.includes(pattern)
  throw wrongType(name, 'a RegExp or a string', pattern)
}

/**
 * @param {object} reader
 * @param {string} what
 * @param {unknown} pattern
 * @param {string[]} candidates
 * @returns {string}
 */
function miss(reader, what, pattern, candidates) {
  const name = isRegExp(pattern) ? pattern.source.replace(/\\(\W)|\.[*+]|[$^]/g, '$1') : String(pattern)
  return `no ${what} matches ${isRegExp(pattern) ? pattern : describe(pattern)}${ask(reader, 'hint', { name, candidates })}`
}

/**
 * @param {object} reader
 * @param {keyof typeof FRAMES} by
 * @param {unknown} pattern
 * @param {string} name
 * @returns {Chosen}
 */
function chooseFrames(reader, by, pattern, name) {
  const [test, choices] = [textTest(pattern, name), ask(reader, 'frameChoices', { by })]
  const positions = choices.flatMap((text, position) => (test(text) ? position : []))
  return { positions, misses: positions.some(Boolean) ? [] : [miss(reader, FRAMES[by], pattern, choices)] }
}

/**
 * @param {any} value
 * @returns {value is NumberRange}
 */
const isRange = value =>
  typeof value === 'object' && value !== null && !isRegExp(value) && ('min' in value || 'max' in value)

/**
 * @param {NumberRange} range
 * @param {string} name
 * @returns {(number: bigint) => boolean}
 */
function rangeTest({ min = -Infinity, max = Infinity }, name) {
  if (![min, max].every(bound => typeof bound === 'bigint' || (typeof bound === 'number' && !Number.isNaN(bound))))
    throw wrongType(name, 'a range of numbers', { min, max })
  return number => number >= min && number <= max
}

/**
 * @param {object} reader
 * @param {string} key
 * @param {readonly LabelPattern[]} alternatives
 * @returns {Chosen}
 */
function chooseValues(reader, key, alternatives) {
  const name = `labels.${key}`
  /** Plain values are looked up, since there may be thousands. @type {Array<Map<string, LabelPattern>>} */
  const [texts, numbers] = [new Map(), new Map()]
  /** @type {Array<[LabelPattern, (text: string, number: bigint | undefined) => boolean]>} */
  const tests = []
  for (const value of alternatives) {
    if (typeof value === 'string') texts.set(value, value)
    else if (typeof value === 'bigint' || Number.isInteger(value))
      numbers.set(String(BigInt(/** @type {number} */ (value))), value)
    else if (isRegExp(value)) tests.push([value, textTest(value, name)])
    else if (!isRange(value)) throw wrongType(name, 'a string, an integer, a RegExp or { min, max }', value)
    else
      tests.push([
        value,
        (
          test => (_, number) =>
            number !== undefined && test(number)
        )(rangeTest(value, name)),
      ])
  }
  const choices = ask(reader, 'labelChoices', { name: key })
  const unmatched = new Set([...texts.values(), ...numbers.values(), ...tests.map(([value]) => value)])
  const positions = choices.flatMap(([text, unitSize], position) => {
    const digits = unitSize === null ? text : text.split(' ', 1)[0]
    const number = tests.length > 0 && /^-?\d{1,20}$/.test(digits) ? BigInt(digits) * BigInt(unitSize ?? 1) : undefined
    const matched = [
      texts.get(text),
      numbers.get(digits),
      ...tests.map(([value, test]) => (test(text, number) ? value : undefined)),
    ].filter(value => value !== undefined)
    matched.forEach(value => unmatched.delete(value))
    return matched.length > 0 ? position : []
  })
  const what = `value of the label ${describe(key)}`
  const misses = [...unmatched].slice(0, MAX_MISSES).map(value => {
    return isRange(value)
      ? `no ${what} is in ${value.min ?? ''}..${value.max ?? ''}`
      : miss(
          reader,
          what,
          value,
          choices.map(([text]) => text),
        )
  })
  return { positions, misses }
}

/**
 * The units of a label's numbers. It is empty text for a number without one.
 * @param {object} reader
 * @param {string} key
 * @returns {string[]}
 */
function unitsOfLabel(reader, key) {
  const choices = ask(reader, 'labelChoices', { name: key })
  const numbers = choices.filter(([text, unitSize]) => unitSize !== null || /^-?\d+$/.test(text))
  const implied = KEYS_IN_BYTES.includes(key) ? 'bytes' : ''
  return [...new Set(numbers.map(([text]) => text.replace(/^-?\d+ ?/, '') || implied))]
}

/**
 * @param {unknown} value Milliseconds, or text such as `1.5s`.
 * @param {string} name
 * @returns {bigint}
 */
function toNanoseconds(value, name) {
  let time = typeof value === 'number' ? value * 1e6 : NaN
  const quantity = typeof value === 'string' ? parseQuantity(value) : undefined
  if (quantity?.kind === 'time' || quantity?.amount === 0n) time = Number(quantity.amount)
  if (time >= 0) return BigInt(Math.min(Math.round(time), 2 ** 62))
  const cause = `expected a time such as "2s" or "150ms", got ${describe(value)}`
  throw failure('ERR_PPROF_INVALID_ARGUMENT', cause, { path: name })
}

module.exports = { chooseFrames, chooseValues, toNanoseconds, unitsOfLabel }
