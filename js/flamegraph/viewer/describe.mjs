// Numbers, names and places as text, as every part of the page shows them.
import { formatValue } from '../../units.js'
import { growthOf } from './measure.mjs'
import { definitions } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */

/** How much of a name `isQualified` looks at. */
const QUALIFIER_LENGTH = 200

/**
 * A value as a percentage of the whole profile.
 * @param {Measures} measures
 * @param {number} value
 */
export const shareText = ({ whole }, value) => (whole === 0 ? '-' : `${((100 * value) / whole).toFixed(1)}%`)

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
 * A function's file and line, as far as they are known.
 * @param {number} definition
 * @returns {string}
 */
export function placeText(definition) {
  const { file = '', line = 0 } = definitions[definition] ?? {}
  return file && line ? `${file}:${line}` : file
}

/**
 * A function's place and its owner.
 * @param {number} definition
 * @returns {string}
 */
export const whereText = definition =>
  [placeText(definition), definitions[definition]?.owner].filter(Boolean).join(' · ')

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
