// Markdown in which names stay text, and a comparison as a pull-request comment.
'use strict'

const { caption, intervalHeading, numbers, remarks, shownRows, verdict } = require('./comparison.js')
const { placeOf } = require('./ranking.js')
const { printable } = require('./text.js')

/** @import { Comparison } from '../reader/types.js' */

/** Longer names are cut, since GitHub refuses a comment of over 65,536 characters. */
const MAX_NAME = 200

/** @param {string} text */
const longestBacktickRun = text => Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length))

/**
 * A code span, the only place in which GitHub makes no link of a URL, a mention or an issue number.
 * @param {string} text
 */
function code(text) {
  if (text === '') return ''
  const short = printable(text.length > MAX_NAME ? `…${text.slice(-MAX_NAME)}` : text)
  const longestRun = longestBacktickRun(short)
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
 * A block of shell commands. Its fence is longer than any run of backticks inside.
 * @param {string[]} lines
 */
function codeBlock(lines) {
  const text = lines.join('\n')
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1))
  return `${fence}sh\n${text}\n${fence}`
}

/**
 * @param {string[]} heading
 * @param {string} alignment `l` or `r` for each column.
 * @param {string[][]} rows
 */
function markdownTable(heading, alignment, rows) {
  /** @param {string[]} cells */
  const toLine = cells => `| ${cells.join(' | ')} |`
  const rule = `|${Array.from(alignment, side => (side === 'r' ? '--:' : '---')).join('|')}|`
  return [toLine(heading), rule, ...rows.map(toLine)].join('\n')
}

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
    return [name, codeInCell(placeOf(row)), base, next, row.regressed ? `**${change}**` : change, interval]
  })
  return [
    `### Profile comparison: ${comparison.regressed ? 'regression' : 'no regression found'}\n`,
    `${verdict(comparison, threshold, code)}\n`,
    ...remarks(comparison, code).map(remark => `${remark}\n`),
    ...comparison.warnings.map(warning => `> Note: ${warning}.\n`),
    markdownTable(['Definition', 'Place', 'Base', 'Next', 'Change', intervalHeading(comparison)], 'llrrrr', rows),
    `\n${caption(comparison, code)}\n`,
  ].join('\n')
}

module.exports = { code, codeBlock, codeInCell, markdownTable, toMarkdown }
