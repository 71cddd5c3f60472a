// The words for a stall, which `stalls` and `summary` share.
'use strict'

const { formatValue } = require('../units.js')

/** @import { Stall, Stalls } from '../reader/types.js' */

const UNCERTAINTY =
  'An estimate misses any turn that fell between two samples. A profile from "record" counts the turns.'

/** @param {number} milliseconds */
const inTime = milliseconds => formatValue(milliseconds, 'ms')

/**
 * The values of `--since` and `--until` that hold a stall, in whole milliseconds.
 * @param {Stall} stall
 */
const windowOf = ({ since, until }) => ({ since: `${Math.floor(since)}ms`, until: `${Math.ceil(until)}ms` })

/**
 * @param {Pick<Stalls, 'count' | 'doubtful' | 'duration'>} stalls
 * @param {string} [minDuration]
 * @returns {string} A sentence.
 */
function countStalls({ count, doubtful, duration }, minDuration = '20ms') {
  if (count === 0) return `No stall of ${minDuration} or more.`
  const doubt = doubtful > 0 ? `; ${doubtful} may well be short turns` : ''
  return `${count} ${count === 1 ? 'stall' : 'stalls'} of ${minDuration} or more, ${inTime(duration)} in all${doubt}.`
}

/**
 * What else there is to know of a stall.
 * @param {Stall} stall
 * @returns {string[]}
 */
function remarksOn({ isStartUp, isCertain, mayBeShortTurns, waiting, garbageCollection }) {
  const remarks = []
  if (isStartUp) remarks.push('start-up')
  if (!isCertain) remarks.push(mayBeShortTurns ? 'an estimate, and may well be short turns' : 'an estimate')
  if (waiting > 0) remarks.push(`${inTime(waiting)} waiting`)
  if (garbageCollection > 0) remarks.push(`${inTime(garbageCollection)} collecting garbage`)
  return remarks
}

module.exports = { UNCERTAINTY, countStalls, inTime, remarksOn, windowOf }
