// Finds units by their names, and shows values in them. The flame graph's page includes this module, so it must
// not need Node.js.
'use strict'

const { FRACTIONS, UNITS } = require('./generated/units.js')

/** @import { Unit } from './generated/units.js' */

/**
 * @param {string} text A symbol or a name, perhaps in the plural.
 * @returns {Unit | undefined}
 */
function findUnit(text) {
  // Keyboards have both the micro sign and the Greek letter.
  const ascii = text.replace(/^[\u00b5\u03bc]/, 'u')
  const lower = ascii.toLowerCase()
  // The `s` of `ms` is no plural.
  const singular = lower.length > 2 ? lower.replace(/s$/, '') : lower
  return UNITS.find(({ spellings }) => spellings.includes(singular) || spellings.includes(ascii))
}

/**
 * @param {number} value
 * @param {Unit} unit
 * @returns {string} In the largest unit of the same kind that the value reaches.
 */
function inBestUnit(value, unit) {
  const amount = value * unit.size
  const choices = UNITS.filter(({ kind, symbol }) => kind === unit.kind && symbol !== '')
  const best = choices.filter(({ size }) => size <= Math.abs(amount)).pop() ?? choices[0]
  const scaled = amount / best.size
  const places = Math.abs(scaled) < 100 ? 2 : 1
  return `${Number(scaled.toFixed(places))}${best.symbol}`
}

/**
 * A value in the unit that suits its size, such as `1.25s`. One in any other unit has its digits grouped.
 * @param {number | bigint} value
 * @param {string} unitName
 * @returns {string}
 */
function formatValue(value, unitName) {
  const places = FRACTIONS.get(unitName.toLowerCase())
  if (places !== undefined) {
    return (Number(value) / 10 ** places).toLocaleString('en-US', { maximumFractionDigits: places })
  }
  const unit = findUnit(unitName)
  if (unit?.symbol && Number(value) !== 0) return inBestUnit(Number(value), unit)
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',')
}

/**
 * @param {number | bigint} part
 * @param {number | bigint} whole
 * @returns {string} Such as `12.5%`, or `-` if the whole is 0.
 */
function percent(part, whole) {
  return Number(whole) === 0 ? '-' : `${((100 * Number(part)) / Number(whole)).toFixed(1)}%`
}

module.exports = { findUnit, formatValue, percent }
