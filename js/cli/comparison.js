// A comparison as a table for a terminal, or as a pull-request comment.
'use strict'

const { placeOf, remainder } = require('./ranking.js')
const { percent, printable, table } = require('./text.js')
const { formatValue } = require('../units.js')

/** @import { Change, Comparison, Place } from '../reader/types.js' */

/** GitHub refuses a comment of over 65,536 characters. */
const MAX_NAME = 200

/**
 * @param {Comparison} comparison
 * @param {number} value
 * @returns {string}
 */
const share = ({ total }, value) =>
  percent(value, total.base)
    .replace(/^-0\.0%$/, '0.0%')
    .replace(/^(?!0\.0%|-)/, '+')

/**
 * @param {Comparison} comparison
 * @param {Change} row
 * @returns {string[]}
 */
function numbers(comparison, { base, next, change, low, high }) {
  const values = [base, next].map(value => formatValue(Math.round(value), comparison.sampleType.unit))
  return [...values, share(comparison, change), `${share(comparison, low)} to ${share(comparison, high)}`]
}

/**
 * @param {Comparison} comparison
 * @returns {string}
 */
const runsOf = ({ runs }) => `${runs.base} base ${runs.base === 1 ? 'run' : 'runs'} and ${runs.next} next`

/** @typedef {(text: string) => string} Quote Makes a name safe for the output. */

/** @type {Quote} */
const asItIs = text => text

/** @param {Comparison} comparison */
const intervalHeading = ({ confidence }) => `${Math.floor(1000 * confidence) / 10}% interval`

/**
 * @param {Place} place
 * @param {Quote} quote
 */
const at = (place, quote) => (place.file ? ` at ${quote(placeOf(place))}` : '')

/**
 * Each as a phrase.
 * @param {Comparison} comparison
 * @param {Quote} [quote]
 * @returns {string[]}
 */
function describeCallers(comparison, quote = asItIs) {
  return comparison.callers.map(
    caller => `the callees of ${quote(caller.name)}${at(caller, quote)} (${share(comparison, caller.change)})`,
  )
}

const INLINING =
  "V8 may have booked an inlined function's time to its caller, so look at what is called there too, " +
  'or record with --no-inlining'

/**
 * @param {Comparison} comparison
 * @param {string} limit
 * @param {Quote} [quote]
 * @returns {string}
 */
function verdict(comparison, limit, quote = asItIs) {
  const { regressed, total, rows, mayBlameCaller } = comparison
  if (!regressed) return `No growth of ${limit} of the base total is beyond the noise.`
  const named = rows.filter(row => row.regressed)
  const parts = named.slice(0, 3).map(row => `${quote(row.name)} by ${share(comparison, row.change)}${at(row, quote)}`)
  if (named.length > 3) parts.push(`${named.length - 3} more`)
  parts.push(...describeCallers(comparison, quote))
  if (total.regressed) parts.push(`the total by ${share(comparison, total.change)}`)
  return `Grew beyond the limit of ${limit} of the base total: ${parts.join(', ')}.${mayBlameCaller ? ` ${INLINING}.` : ''}`
}

/**
 * @param {{ base: number | bigint, next: number | bigint }} elapsed In nanoseconds.
 * @returns {string}
 */
function describeElapsed({ base, next }) {
  const [before, after] = [base, next].map(value => formatValue(Math.round(Number(value)), 'nanoseconds'))
  const change = percent(Number(next) - Number(base), base).replace(/^-0\.0%$/, '0.0%')
  return `Elapsed time, waiting included: ${before} → ${after} (${next > base ? '+' : ''}${change}).`
}

const MAX_PAIRS = 10
const REASONS = { renamed: 'renamed', moved: 'moved', rehashed: 'its file has a new hash' }

/**
 * The sentences between the table and the verdict.
 * @param {Comparison} comparison
 * @param {Quote} [quote]
 * @returns {string[]}
 */
function remarks({ elapsed, paired }, quote = asItIs) {
  /** @param {Place} place */
  const named = place => quote(place.name) + at(place, quote)
  const pairs = paired.map(
    ({ base, next, reason }) => `Paired ${named(next)} with the base's ${named(base)} (${REASONS[reason]}).`,
  )
  if (pairs.length > MAX_PAIRS)
    pairs.splice(MAX_PAIRS, Infinity, `Paired ${pairs.length - MAX_PAIRS} more; --json lists them.`)
  return elapsed ? [describeElapsed(elapsed), ...pairs] : pairs
}

/**
 * @param {Comparison} comparison
 * @param {number} limit
 */
const shownRows = ({ total, rows }, limit) => [
  { ...total, name: '(total)', file: '', line: 0 },
  ...rows.filter((row, at) => row.regressed || at < limit),
]

/**
 * @param {Comparison} comparison
 * @param {string} threshold
 * @param {number} limit
 * @param {boolean} colour
 * @returns {import('./text.js').Text}
 */
function toTable(comparison, threshold, limit, colour) {
  const rows = shownRows(comparison, limit)
  /**
   * @param {typeof rows[number]} row
   * @returns {import('./text.js').Cell[]}
   */
  const cells = row => [
    ...numbers(comparison, row),
    { text: row.regressed ? '!' : '', style: 'red' },
    row.name,
    { text: placeOf(row), style: 'dim' },
  ]
  return [
    `Mean ${printable(comparison.sampleType.type)} of ${runsOf(comparison)}, without idle time. Changes are shares of the base total.\n\n`,
    table(['base', 'next', 'change', intervalHeading(comparison), '', 'definition'], rows, cells, 'rrrrlll', colour),
    remainder(rows.length - 1, comparison.rows.length),
    '\n',
    ...[...remarks(comparison), verdict(comparison, threshold)].map(line => `${printable(line)}\n`),
  ]
}

/** A code span, the only place in which GitHub makes no link of a URL, a mention or an issue number. @type {Quote} */
function code(text) {
  const short = printable(text.length > MAX_NAME ? `…${text.slice(-MAX_NAME)}` : text)
  const longestRun = Math.max(0, ...Array.from(short.matchAll(/`+/g), ([run]) => run.length))
  const fence = '`'.repeat(longestRun + 1)
  const padding = longestRun > 0 ? ' ' : ''
  return text && fence + padding + short + padding + fence
}

/** A bar ends a cell even inside a code span, and parsers disagree on one that follows a backslash. @type {Quote} */
const codeInCell = text => code(text).replaceAll('\\|', '\\\\u007c').replaceAll('|', '\\|')

/**
 * @param {Comparison} comparison
 * @param {string} threshold
 * @param {number} limit
 * @returns {string}
 */
function toMarkdown(comparison, threshold, limit) {
  const rows = shownRows(comparison, limit).map((row, at) => {
    const cells = [at === 0 ? 'Total' : codeInCell(row.name), codeInCell(placeOf(row)), ...numbers(comparison, row)]
    return `| ${cells.map((cell, column) => (row.regressed && column === 4 ? `**${cell}**` : cell)).join(' | ')} |`
  })
  return [
    `### Profile comparison: ${comparison.regressed ? 'regression' : 'no regression found'}\n`,
    `${verdict(comparison, threshold, code)}\n`,
    ...remarks(comparison, code).map(remark => `${remark}\n`),
    ...comparison.warnings.map(warning => `> Note: ${warning}.\n`),
    `| Definition | Place | Base | Next | Change | ${intervalHeading(comparison)} |`,
    '|---|---|--:|--:|--:|--:|',
    ...rows,
    `\nMean ${code(comparison.sampleType.type)} of ${runsOf(comparison)}, without idle time. Changes are shares of the base total.\n`,
  ].join('\n')
}

module.exports = { INLINING, describeCallers, describeElapsed, toMarkdown, toTable, verdict }
