// Reads the range in `--label KEY=MIN..MAX`. One that might not mean what it says is refused.
'use strict'

const { parseQuantity, parseUnit } = require('../quantities.js')

/** @import { Quantity } from '../quantities.js' */
/** @import { NumberRange } from '../reader/types.js' */

/**
 * Throws a `SyntaxError`, as a bad regular expression does.
 * @param {string} text
 * @param {string[]} units Those that the label's numbers have. Empty text stands for none.
 * @returns {NumberRange} In nanoseconds or bytes, where it has a unit.
 */
function readRange(text, units) {
  const ends = text.split('..')
  if (ends.length !== 2 || text.includes('...')) throw new SyntaxError('expected MIN..MAX, MIN.. or ..MAX')
  const [min, max] = ends.map(end => readEnd(end.trim(), units))
  if (min !== undefined && max !== undefined) {
    if (min.kind !== max.kind && min.amount !== 0n && max.amount !== 0n) {
      throw new SyntaxError('give both ends a unit of one kind, as in 1ms..2s')
    }
    if (min.amount > max.amount) throw new SyntaxError('the range is empty: it ends before it begins')
  }
  return { min: min?.amount, max: max?.amount }
}

/**
 * @param {string} text
 * @param {string[]} units
 * @returns {Quantity | undefined} Undefined for an open end.
 */
function readEnd(text, units) {
  if (text === '') return undefined
  const end = parseQuantity(text)
  if (end === undefined) throw new SyntaxError(`${text} is not a number, a time such as 10ms or a size such as 4mb`)
  if (end.amount !== 0n) checkUnits(text, end, units)
  return end
}

/**
 * Refuses an end whose unit, or lack of one, does not fit the label's.
 * @param {string} text
 * @param {Quantity} end What the text says.
 * @param {string[]} units
 */
function checkUnits(text, { kind }, units) {
  const named = units.filter(name => name !== '')
  if (kind === undefined) {
    // A bare size is in bytes, as anyone expects. A bare time would be in nanoseconds, whatever the label shows.
    const coarse = named.find(name => parseUnit(name)?.kind === 'time' && parseUnit(name)?.size !== 1n)
    if (coarse !== undefined) throw new SyntaxError(`the label is in ${coarse}, so give ${text} a unit`)
    return
  }
  const other = named.find(name => parseUnit(name)?.kind !== kind)
  if (other !== undefined) throw new SyntaxError(`${text} is a ${kind}, and the label is in ${other}`)
  if (units.length > 0 && named.length === 0) {
    throw new SyntaxError(`${text} is a ${kind}, and the label has no unit; give a bare number`)
  }
}

module.exports = { readRange }
