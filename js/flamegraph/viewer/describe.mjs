// Numbers, names and places as text, as every part of the page shows them.
import { formatValue, percent } from '../../units.js'
import { growthOf } from './measure.mjs'
import { data, definitions } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */

/** How much of a name `isQualified` looks at. */
const QUALIFIER_LENGTH = 200

/**
 * A value as a percentage of the whole profile.
 * @param {Measures} measures
 * @param {number} value
 */
export const shareText = ({ whole }, value) => percent(value, whole)

/**
 * @param {Measures} measures
 * @param {number} value
 */
export const valueText = ({ unit }, value) => formatValue(value, unit)

/**
 * A value, or in a difference its change.
 * @param {Measures} measures
 * @param {Amount} amount
 * @param {typeof valueText} [spell]
 */
export function briefText(measures, amount, spell = valueText) {
  const growth = growthOf(amount)
  const sign = measures.isDiff && growth > 0 ? '+' : ''
  return sign + spell(measures, growth)
}

/**
 * A value and its share. In a difference, both sides and the change.
 * @param {Measures} measures
 * @param {Amount} amount
 * @returns {string}
 */
export function fullText(measures, amount) {
  const value = briefText(measures, amount)
  const share = briefText(measures, amount, shareText)
  if (!measures.isDiff) return `${value} (${share})`
  const sides = `${valueText(measures, amount.before)} → ${valueText(measures, amount.after)}`
  return `${sides}, ${value} (${share} of the base)`
}

/**
 * A function's file and line as `top` gives them, as far as they are known.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {string}
 */
export function placeText({ column }, definition) {
  const { file = '' } = definitions[definition] ?? {}
  const line = data.places[column]?.[definition]
  return file && line ? `${file}:${line}` : file
}

/**
 * A function's place and its owner.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {string}
 */
export const whereText = (measures, definition) =>
  [placeText(measures, definition), definitions[definition]?.owner].filter(Boolean).join(' · ')

/**
 * What Copy gives: a function's name and place.
 * @param {Measures} measures
 * @param {number} definition
 */
export const copiedText = (measures, definition) =>
  `${nameText(definition)} ${placeText(measures, definition)}`.trimEnd()

/** @param {string} file */
export const baseName = file => file.slice(1 + Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')))

/** @param {number} nanoseconds */
export const lengthText = nanoseconds => formatValue(Math.round(nanoseconds), 'nanoseconds')

/**
 * A point in time, to the microsecond, as `--since` takes it.
 * @param {number} nanoseconds
 */
export function timeText(nanoseconds) {
  const microseconds = Math.round(nanoseconds / 1000)
  return microseconds >= 1e6 ? `${microseconds / 1e6}s` : microseconds > 0 ? `${microseconds / 1000}ms` : '0'
}

/**
 * @param {number} definition
 * @returns {string}
 */
export const nameText = definition => definitions[definition]?.name ?? 'all'

/**
 * Whether a name has a path or a namespace. Such a name says most at its end, so it is cut short at its start.
 * @param {string} name
 */
export const isQualified = name => /^[^(]*([./]|::)/.test(name.slice(0, QUALIFIER_LENGTH))
