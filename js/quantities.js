// Reads times and sizes as people type them, such as `1.5s` and `4mb`.
'use strict'

const { findUnit } = require('./units.js')

/**
 * @typedef {'time' | 'size'} Kind
 * @typedef {{ kind: Kind, size: bigint }} Unit Its size is in nanoseconds or bytes.
 *
 * @typedef {object} Quantity
 * @property {Kind | undefined} kind Undefined for a bare number.
 * @property {bigint | number} amount In nanoseconds or bytes. It is a number only if it has a fraction.
 */

/** A sign, digits with at least one before or after the point, and perhaps a unit. */
const QUANTITY = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))? ?(\p{L}*)$/u

/**
 * @param {string} text A symbol or a name, in any case, and perhaps in the plural.
 * @returns {Unit | undefined}
 */
function parseUnit(text) {
  // People type `m` for minutes, though no profile does. `M` stays unknown: it could be a megabyte or a million.
  const unit = findUnit(text === 'm' ? 'minute' : text)
  if (unit === undefined || unit.kind === 'energy') return undefined
  return { kind: unit.kind, size: BigInt(unit.size) }
}

/**
 * Reads a number with or without a unit. The product is exact, so that `1.1s` is not a nanosecond off and a
 * range keeps its ends.
 * @param {string} text
 * @returns {Quantity | undefined}
 */
function parseQuantity(text) {
  const match = QUANTITY.exec(text)
  if (match === null) return undefined
  const [, sign, whole, fraction = '', symbol] = match
  const unit = symbol === '' ? { kind: undefined, size: 1n } : parseUnit(symbol)
  if (unit === undefined) return undefined
  const scaled = BigInt(sign + whole + fraction) * unit.size
  const divisor = 10n ** BigInt(fraction.length)
  const isWhole = scaled % divisor === 0n
  return { kind: unit.kind, amount: isWhole ? scaled / divisor : Number(scaled) / Number(divisor) }
}

module.exports = { parseQuantity, parseUnit }
