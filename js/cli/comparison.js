// Puts a comparison into sentences, and into a table for a terminal.
'use strict'

const { placeOf, remainder } = require('./ranking.js')
const { percent, printable, table } = require('./text.js')
const { formatValue } = require('../units.js')

/** @import { Change, Comparison, Place } from '../reader/types.js' */
/** @import { Cell, Text } from './text.js' */

/** @typedef {(text: string) => string} Quote Makes a name safe for the output. */

const MAX_NAMED_REGRESSIONS = 3
const MAX_PAIRS = 10
const PAIRING_REASONS = { renamed: 'renamed', moved: 'moved', rehashed: 'its file has a new hash' }

const INLINING =
  "V8 may have booked an inlined function's time to its caller, so look at what is called there too, " +
  'or record with --no-inlining'

/** @type {Quote} */
const asItIs = text => text

/**
 * `percent`, without a minus in front of what rounds to 0.
 * @param {number} change
 * @param {number | bigint} base
 */
function percentChange(change, base) {
  const text = percent(change, base)
  return text === '-0.0%' ? '0.0%' : text
}

/**
 * A change as a share of the base total, with its sign.
 * @param {Comparison} comparison
 * @param {number} change
 */
function share({ total }, change) {
  const text = percentChange(change, total.base)
  return text === '0.0%' || text.startsWith('-') ? text : `+${text}`
}

/**
 * @param {Comparison} comparison
 * @param {Change} row
 * @returns {[base: string, next: string, change: string, interval: string]}
 */
function numbers(comparison, { base, next, change, low, high }) {
  const { unit } = comparison.sampleType
  return [
    formatValue(Math.round(base), unit),
    formatValue(Math.round(next), unit),
    share(comparison, change),
    `${share(comparison, low)} to ${share(comparison, high)}`,
  ]
}

/**
 * Says what the numbers in the table are.
 * @param {Comparison} comparison
 * @param {Quote} quote
 */
function caption({ sampleType, runs }, quote) {
  const counts = `${runs.base} base ${runs.base === 1 ? 'run' : 'runs'} and ${runs.next} next`
  return `Mean ${quote(sampleType.type)} of ${counts}, without idle time. Changes are shares of the base total.`
}

/** @param {Comparison} comparison */
const intervalHeading = ({ confidence }) => `${Math.floor(1000 * confidence) / 10}% interval`

/**
 * Such as ` at app.js:12`, or nothing if the file is unknown.
 * @param {Place} place
 * @param {Quote} quote
 */
const atPlace = (place, quote) => (place.file ? ` at ${quote(placeOf(place))}` : '')

/**
 * @param {Place} place
 * @param {Quote} quote
 */
const nameAtPlace = (place, quote) => quote(place.name) + atPlace(place, quote)

/**
 * A phrase for each function whose callees hold growth that no row shows.
 * @param {Comparison} comparison
 * @param {Quote} [quote]
 * @returns {string[]}
 */
function describeCallers(comparison, quote = asItIs) {
  return comparison.callers.map(caller => {
    return `the callees of ${nameAtPlace(caller, quote)} (${share(comparison, caller.change)})`
  })
}

/**
 * Says whether anything regressed, and what.
 * @param {Comparison} comparison
 * @param {string} threshold The growth that counts as a regression, such as `5%`.
 * @param {Quote} [quote]
 * @returns {string}
 */
function verdict(comparison, threshold, quote = asItIs) {
  const { regressed, total, rows, mayBlameCaller } = comparison
  if (!regressed) return `No growth of ${threshold} of the base total is beyond the noise.`

  const regressions = rows.filter(row => row.regressed)
  const named = regressions.slice(0, MAX_NAMED_REGRESSIONS)
  const parts = named.map(row => `${quote(row.name)} by ${share(comparison, row.change)}${atPlace(row, quote)}`)
  if (regressions.length > named.length) parts.push(`${regressions.length - named.length} more`)
  parts.push(...describeCallers(comparison, quote))
  if (total.regressed) parts.push(`the total by ${share(comparison, total.change)}`)

  const sentence = `Grew beyond the limit of ${threshold} of the base total: ${parts.join(', ')}.`
  return mayBlameCaller ? `${sentence} ${INLINING}.` : sentence
}

/**
 * @param {{ base: number | bigint, next: number | bigint }} elapsed In nanoseconds.
 * @returns {string}
 */
function describeElapsed({ base, next }) {
  const [before, after] = [base, next].map(value => formatValue(Math.round(Number(value)), 'nanoseconds'))
  const change = percentChange(Number(next) - Number(base), base)
  return `Elapsed time, waiting included: ${before} → ${after} (${next > base ? '+' : ''}${change}).`
}

/**
 * Sentences on the elapsed time, and on the functions that were taken for one although their name or file differs.
 * @param {Comparison} comparison
 * @param {Quote} [quote]
 * @returns {string[]}
 */
function remarks({ elapsed, paired }, quote = asItIs) {
  const sentences = elapsed ? [describeElapsed(elapsed)] : []
  for (const { base, next, reason } of paired.slice(0, MAX_PAIRS)) {
    const pair = `${nameAtPlace(next, quote)} with the base's ${nameAtPlace(base, quote)}`
    sentences.push(`Paired ${pair} (${PAIRING_REASONS[reason]}).`)
  }
  if (paired.length > MAX_PAIRS) sentences.push(`Paired ${paired.length - MAX_PAIRS} more; --json lists them.`)
  return sentences
}

/**
 * The first rows, and every regression however far down it is.
 * @param {Comparison} comparison
 * @param {number} limit
 */
const rowsWithin = ({ rows }, limit) => rows.filter((row, index) => row.regressed || index < limit)

/**
 * The rows of a table, which starts with the total.
 * @param {Comparison} comparison
 * @param {number} limit
 * @returns {Array<Change & Place>}
 */
function shownRows(comparison, limit) {
  return [{ ...comparison.total, name: '(total)', file: '', line: 0 }, ...rowsWithin(comparison, limit)]
}

/**
 * @param {Comparison} comparison
 * @param {string} threshold The growth that counts as a regression, such as `5%`.
 * @param {number} limit The most rows, regressions aside.
 * @param {boolean} colour
 * @returns {Text}
 */
function toTable(comparison, threshold, limit, colour) {
  const heading = ['base', 'next', 'change', intervalHeading(comparison), '', 'definition']
  const rows = shownRows(comparison, limit)
  /**
   * @param {Change & Place} row
   * @returns {Cell[]}
   */
  const toCells = row => [
    ...numbers(comparison, row),
    { text: row.regressed ? '!' : '', style: 'red' },
    row.name,
    { text: placeOf(row), style: 'dim' },
  ]
  const sentences = [...remarks(comparison), verdict(comparison, threshold)]
  return [
    `${caption(comparison, printable)}\n\n`,
    table(heading, rows, toCells, 'rrrrlll', colour),
    remainder(rows.length - 1, comparison.rows.length),
    '\n',
    ...sentences.map(sentence => `${printable(sentence)}\n`),
  ]
}

module.exports = {
  INLINING,
  caption,
  describeCallers,
  describeElapsed,
  intervalHeading,
  numbers,
  remarks,
  rowsWithin,
  shownRows,
  toTable,
  verdict,
}
