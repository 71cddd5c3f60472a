// A comparison as a pull-request comment.
'use strict'

const { caption, intervalHeading, numbers, remarks, shownRows, verdict } = require('./comparison.js')
const { placeOf } = require('./ranking.js')
const { printable } = require('./text.js')

/** @import { Comparison } from '../reader/types.js' */

/** Longer names are cut, since GitHub refuses a comment of over 65,536 characters. */
const MAX_NAME = 200

/**
 * A code span, the only place in which GitHub makes no link of a URL, a mention or an issue number.
 * @param {string} text
 */
function code(text) {
  if (text === '') return ''
  const short = printable(text.length > MAX_NAME ? `…${text.slice(-MAX_NAME)}` : text)
  const longestRun = Math.max(0, ...Array.from(short.matchAll(/`+/g), ([run]) => run.length))
  const fence = '`'.repeat(longestRun + 1)
  const padding = longestRun > 0 ? ' ' : ''
  return fence + padding + short + padding + fence
}

/**
 * A code span for a table. A bar ends a cell even inside a span, and parsers disagree on one after a backslash.
 * @param {string} text
 */
const codeInCell = text => code(text).replaceAll('\\|', '\\\\u007c').replaceAll('|', '\\|')

/**
 * @param {Comparison} comparison
 * @param {string} threshold The growth that counts as a regression, such as `5%`.
 * @param {number} limit The most rows, regressions aside.
 * @returns {string}
 */
function toMarkdown(comparison, threshold, limit) {
  const rows = shownRows(comparison, limit).map((row, index) => {
    const name = index === 0 ? 'Total' : codeInCell(row.name)
    const [base, next, change, interval] = numbers(comparison, row)
    const cells = [name, codeInCell(placeOf(row)), base, next, row.regressed ? `**${change}**` : change, interval]
    return `| ${cells.join(' | ')} |`
  })
  return [
    `### Profile comparison: ${comparison.regressed ? 'regression' : 'no regression found'}\n`,
    `${verdict(comparison, threshold, code)}\n`,
    ...remarks(comparison, code).map(remark => `${remark}\n`),
    ...comparison.warnings.map(warning => `> Note: ${warning}.\n`),
    `| Definition | Place | Base | Next | Change | ${intervalHeading(comparison)} |`,
    '|---|---|--:|--:|--:|--:|',
    ...rows,
    `\n${caption(comparison, code)}\n`,
  ].join('\n')
}

module.exports = { toMarkdown }
