// A comparison as a table for a terminal, or as a pull-request comment.
'use strict'

const { placeOf, remainder } = require('./ranking.js')
const { percent, printable, table } = require('./text.js')
const { formatValue } = require('../units.js')

/** @import { Change, Comparison } from '../reader/types.js' */

/** GitHub refuses a comment of over 65,536 characters. */
const MAX_NAME = 200

/** @param {Comparison} comparison @param {number} value @returns {string} */
const share = ({ total }, value) => percent(value, total.base).replace(/^-0\.0%$/, '0.0%').replace(/^(?!0\.0%|-)/, '+')

/** @param {Comparison} comparison @param {Change} row @returns {string[]} */
function numbers (comparison, { base, next, change, low, high }) {
  const values = [base, next].map(value => formatValue(Math.round(value), comparison.sampleType.unit))
  return [...values, share(comparison, change), `${share(comparison, low)} to ${share(comparison, high)}`]
}

/** @param {Comparison} comparison @returns {string} */
const runsOf = ({ runs }) => `${runs.base} base ${runs.base === 1 ? 'run' : 'runs'} and ${runs.next} next`

/** @param {Comparison} comparison @param {string} limit @param {(name: string) => string} [quote] @returns {string} */
function verdict (comparison, limit, quote = name => name) {
  const { regressed, total, rows } = comparison
  if (!regressed) return `No growth of ${limit} of the base total is beyond the noise.`
  const named = rows.filter(row => row.regressed)
  const parts = named.slice(0, 3).map(row => `${quote(row.name)} by ${share(comparison, row.change)}${row.file ? ` at ${quote(placeOf(row))}` : ''}`)
  if (named.length > 3) parts.push(`${named.length - 3} more`)
  if (total.regressed) parts.push(`the total by ${share(comparison, total.change)}`)
  return `Grew beyond the limit of ${limit} of the base total: ${parts.join(', ')}.`
}

/** @param {Comparison} comparison @param {number} limit */
const shownRows = ({ total, rows }, limit) => [{ ...total, name: '(total)', file: '', line: 0 }, ...rows.filter((row, at) => row.regressed || at < limit)]

/** @param {Comparison} comparison @param {string} threshold @param {number} limit @param {boolean} colour @returns {import('./text.js').Text} */
function toTable (comparison, threshold, limit, colour) {
  const rows = shownRows(comparison, limit)
  /** @param {typeof rows[number]} row @returns {import('./text.js').Cell[]} */
  const cells = row => [...numbers(comparison, row), { text: row.regressed ? '!' : '', style: 'red' }, row.name, { text: placeOf(row), style: 'dim' }]
  return [
    `Mean ${printable(comparison.sampleType.type)} of ${runsOf(comparison)}, without idle time. Changes are shares of the base total.\n\n`,
    table(['base', 'next', 'change', '90% interval', '', 'definition'], rows, cells, 'rrrrlll', colour),
    remainder(rows.length - 1, comparison.rows.length),
    `\n${printable(verdict(comparison, threshold))}\n`,
  ]
}

/**
 * Inside `<code>` GitHub makes no mention or link, and as entities no character is markup.
 * @param {string} text
 * @returns {string}
 */
function code (text) {
  const short = printable(text.length > MAX_NAME ? `…${text.slice(-MAX_NAME)}` : text)
  return text && `<code>${short.replace(/[!"#$&'*<>@[\\\]_`|~]|:(?=\/)/g, character => `&#${character.charCodeAt(0)};`)}</code>`
}

/** @param {Comparison} comparison @param {string} threshold @param {number} limit @returns {string} */
function toMarkdown (comparison, threshold, limit) {
  const rows = shownRows(comparison, limit).map((row, at) => {
    const cells = [at === 0 ? 'Total' : code(row.name), code(placeOf(row)), ...numbers(comparison, row)]
    return `| ${cells.map((cell, column) => row.regressed && column === 4 ? `**${cell}**` : cell).join(' | ')} |`
  })
  return [
    `### Profile comparison: ${comparison.regressed ? 'regression' : 'no regression found'}\n`,
    `${verdict(comparison, threshold, code)}\n`,
    ...comparison.warnings.map(warning => `> Note: ${warning}.\n`),
    '| Definition | Place | Base | Next | Change | 90% interval |',
    '|---|---|--:|--:|--:|--:|',
    ...rows,
    `\nMean ${code(comparison.sampleType.type)} of ${runsOf(comparison)}, without idle time. Changes are shares of the base total.\n`,
  ].join('\n')
}

module.exports = { toMarkdown, toTable, verdict }
