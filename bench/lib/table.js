// @ts-check
// Prints rows of results as a Markdown table.
'use strict'

/** @import { Row, Summary } from './measure.js' */

/**
 * A number to about three digits.
 * @param {number} value
 */
function figure(value) {
  if (value >= 100) return value.toFixed(0)
  return value.toPrecision(value >= 1 ? 3 : 2)
}

/**
 * @param {Summary | undefined} result
 * @param {string} unit
 */
const resultCell = (result, unit) =>
  result ? `${figure(result.median)} ${unit} (${figure(result.min)}–${figure(result.max)})` : ''

/** @param {Row} row */
function targetCell({ ratio, target }) {
  if (target === undefined) return ''
  const isMissed = ratio !== undefined && ratio < target
  return `${figure(target).replace(/\.0+$/, '')}×${isMissed ? ', missed' : ''}`
}

/** @param {Row[]} rows */
function table(rows) {
  const names = [...new Set(rows.flatMap(row => Object.keys(row.results)))]
  const lines = rows.map(row => [
    row.input,
    `${row.operation}, ${row.metric}`,
    ...names.map(name => resultCell(row.results[name], row.unit)),
    row.ratio === undefined ? '' : `${figure(row.ratio)}×`,
    targetCell(row),
  ])
  const header = ['Input', 'Operation', ...names, 'Times better', 'Target']
  return [header, header.map(() => '---'), ...lines].map(cells => `| ${cells.join(' | ')} |`).join('\n')
}

module.exports = { figure, table }
