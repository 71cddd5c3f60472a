// Matches users' patterns against a profile's distinct names and label values. That is done here, and not in
// Rust, so that a pattern is JavaScript's own regular expression.
'use strict'

const { isRegExp } = require('util').types
const { describe, failure, wrongType } = require('../errors.js')
const { ask } = require('./ask.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import { LabelPattern, NumberRange } from './types.js' */

/**
 * @typedef {object} Chosen
 * @property {number[]} positions Those of the choices that matched.
 * @property {string[]} misses A message for each pattern that matched nothing.
 */

/** @typedef {(text: string, number: bigint | undefined) => boolean} ValueTest */

/** What a message calls each kind of name. @type {Record<Rust.FrameNames, string>} */
const NOUNS = { function: 'function', file: 'file', definition: 'function or file' }
/** The most patterns of one label that are reported as misses. */
const MAX_MISSES = 5
/** The labels that Go writes without a unit, and that its pprof reads as bytes. */
const KEYS_IN_BYTES = ['bytes', 'request', 'alignment']

/**
 * @param {unknown} pattern
 * @param {string} option Its name, for an error.
 * @returns {(text: string) => boolean}
 */
function textTest(pattern, option) {
  // `search` ignores the `lastIndex` that makes `test` skip matches.
  if (isRegExp(pattern)) return text => text.search(pattern) !== -1
  if (typeof pattern === 'string') return text => text.includes(pattern)
  throw wrongType(option, 'a RegExp or a string', pattern)
}

/**
 * The name that a regular expression was probably meant to find: its source without escapes, `.*` and anchors.
 * @param {RegExp} pattern
 * @returns {string}
 */
const intendedName = pattern => pattern.source.replace(/\\(\W)|\.[*+]|[$^]/g, '$1')

/**
 * Says that a pattern matches nothing, and suggests the nearest candidates.
 * @param {object} reader
 * @param {string} noun
 * @param {unknown} pattern
 * @param {string[]} candidates
 * @returns {string}
 */
function describeMiss(reader, noun, pattern, candidates) {
  const name = isRegExp(pattern) ? intendedName(pattern) : String(pattern)
  const shown = isRegExp(pattern) ? pattern : describe(pattern)
  return `no ${noun} matches ${shown}${ask(reader, 'hint', { name, candidates })}`
}

/**
 * The names of frames that a pattern matches.
 * @param {object} reader
 * @param {Rust.FrameNames} by
 * @param {unknown} pattern
 * @param {string} option Its name, for an error.
 * @returns {Chosen}
 */
function chooseFrames(reader, by, pattern, option) {
  const test = textTest(pattern, option)
  const choices = ask(reader, 'frameChoices', { by })
  const positions = choices.flatMap((text, position) => (test(text) ? position : []))
  // The first choice is the empty name, which is listed whether or not a frame has it.
  const hasMatch = positions.some(position => position > 0)
  return { positions, misses: hasMatch ? [] : [describeMiss(reader, NOUNS[by], pattern, choices)] }
}

/**
 * The positions of the function names that a pattern matches. It throws if there are none.
 * @param {object} reader
 * @param {unknown} pattern
 * @returns {number[]}
 */
function chooseFunctions(reader, pattern) {
  const { positions, misses } = chooseFrames(reader, 'function', pattern, 'pattern')
  if (misses.length > 0) throw failure('ERR_PPROF_NOT_FOUND', misses[0])
  return positions
}

/**
 * @param {unknown} value
 * @returns {value is NumberRange}
 */
function isRange(value) {
  return typeof value === 'object' && value !== null && !isRegExp(value) && ('min' in value || 'max' in value)
}

/** @param {unknown} value */
const isBound = value => typeof value === 'bigint' || (typeof value === 'number' && !Number.isNaN(value))

/**
 * @param {NumberRange} range
 * @param {string} option Its name, for an error.
 * @returns {ValueTest}
 */
function rangeTest({ min = -Infinity, max = Infinity }, option) {
  if (!isBound(min) || !isBound(max)) throw wrongType(option, 'a range of numbers', { min, max })
  return (_, number) => number !== undefined && number >= min && number <= max
}

/**
 * Sorts a label's patterns by how they are matched. Plain values are looked up, since there may be thousands.
 * @param {readonly LabelPattern[]} patterns
 * @param {string} option Its name, for an error.
 */
function sortPatterns(patterns, option) {
  /** @type {Map<string, LabelPattern>} */
  const byText = new Map()
  /** @type {Map<string, LabelPattern>} */
  const byDigits = new Map()
  /** @type {Array<[LabelPattern, ValueTest]>} */
  const tests = []
  for (const pattern of patterns) {
    if (typeof pattern === 'string') {
      byText.set(pattern, pattern)
    } else if (typeof pattern === 'bigint' || (typeof pattern === 'number' && Number.isInteger(pattern))) {
      byDigits.set(String(BigInt(pattern)), pattern)
    } else if (isRegExp(pattern)) {
      tests.push([pattern, textTest(pattern, option)])
    } else if (isRange(pattern)) {
      tests.push([pattern, rangeTest(pattern, option)])
    } else {
      throw wrongType(option, 'a string, an integer, a RegExp or { min, max }', pattern)
    }
  }
  return { byText, byDigits, tests }
}

/**
 * A label's value as a number, in nanoseconds or bytes if it has such a unit. A string of digits counts too.
 * @param {string} value
 * @param {Rust.LabelUnit | undefined} unit
 * @returns {bigint | undefined}
 */
function toNumber(value, unit) {
  if (unit !== undefined) return BigInt(value) * BigInt(unit.size)
  return /^-?\d{1,20}$/.test(value) ? BigInt(value) : undefined
}

/**
 * The values of a label that match any of some patterns.
 * @param {object} reader
 * @param {string} key
 * @param {readonly LabelPattern[]} patterns
 * @returns {Chosen}
 */
function chooseValues(reader, key, patterns) {
  const { byText, byDigits, tests } = sortPatterns(patterns, `labels.${key}`)
  const unmatched = new Set([...byText.values(), ...byDigits.values(), ...tests.map(([pattern]) => pattern)])
  const { values, units } = ask(reader, 'labelChoices', { key })

  /** Each value as it reads, such as `512 bytes`. @type {string[]} */
  const texts = []
  /** @type {number[]} */
  const positions = []
  values.forEach(([value, unitPosition], position) => {
    const unit = unitPosition === null ? undefined : units[unitPosition]
    const text = unit?.name ? `${value} ${unit.name}` : value
    const number = tests.length > 0 ? toNumber(value, unit) : undefined
    const passed = tests.map(([pattern, test]) => (test(text, number) ? pattern : undefined))
    const matched = [byText.get(text), byDigits.get(value), ...passed].filter(pattern => pattern !== undefined)
    for (const pattern of matched) unmatched.delete(pattern)
    if (matched.length > 0) positions.push(position)
    texts.push(text)
  })

  const noun = `value of the label ${describe(key)}`
  const misses = [...unmatched].slice(0, MAX_MISSES).map(pattern => {
    if (isRange(pattern)) return `no ${noun} is in ${pattern.min ?? ''}..${pattern.max ?? ''}`
    return describeMiss(reader, noun, pattern, texts)
  })
  return { positions, misses }
}

/**
 * The distinct units of a label's numbers. It is empty text for a number without one, or a string of digits.
 * @param {object} reader
 * @param {string} key
 * @returns {string[]}
 */
function unitsOfLabel(reader, key) {
  const { values, units } = ask(reader, 'labelChoices', { key })
  const implied = KEYS_IN_BYTES.includes(key) ? 'bytes' : ''
  /** @type {Set<string>} */
  const names = new Set()
  for (const [value, unitPosition] of values) {
    if (unitPosition !== null) names.add(units[unitPosition].name || implied)
    else if (/^-?\d+$/.test(value)) names.add(implied)
  }
  return [...names]
}

module.exports = { chooseFrames, chooseFunctions, chooseValues, unitsOfLabel }
