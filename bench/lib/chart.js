// @ts-check
// Draws the codec suite's ratios as SVG: one bar for each input, first call beside warm.
'use strict'

const { label, svg } = require('./svg.js')
const { figure } = require('./table.js')

const COLOURS = ['#1f6feb', '#d29922', '#2da44e', '#8250df', '#cf222e']
// In pixels. There is a panel for each metric, and in it a group of bars for each operation.
const LEFT = 230
const TOP = 84
const PANEL_WIDTH = 330
const BAR_HEIGHT = 13
const GROUP_GAP = 14

/**
 * @param {import('./measure.js').Row[]} allRows
 * @param {string} machine
 */
function chart(allRows, machine) {
  const rows = allRows.filter(({ operation }) => /^(encode|decode|builder to)/.test(operation))
  /** @param {'input' | 'operation' | 'metric'} key */
  const distinct = key => [...new Set(rows.map(row => row[key]))]
  const inputs = distinct('input')
  const operations = distinct('operation')
  const metrics = distinct('metric')
  const scale = (PANEL_WIDTH - 60) / Math.max(...rows.map(row => row.ratio ?? 0))
  const groupHeight = BAR_HEIGHT * inputs.length + GROUP_GAP
  const height = TOP + groupHeight * operations.length + 24
  const parts = [
    label(12, 24, 'Times faster than pprof-format 2.4.0', 'font-size="16" font-weight="bold"'),
    ...inputs.map((input, index) =>
      label(12 + 130 * index, 46, `■ ${input}`, `fill="${COLOURS[index % COLOURS.length]}"`),
    ),
    ...metrics.map((metric, index) => label(LEFT + PANEL_WIDTH * index, TOP - 10, metric, 'font-weight="bold"')),
    ...operations.map((operation, index) =>
      label(LEFT - 10, TOP + groupHeight * (index + 0.5) - 3, operation, 'text-anchor="end"'),
    ),
    label(12, height - 10, machine, 'fill="#57606a"'),
  ]
  for (const { input, operation, metric, ratio = 0 } of rows) {
    const x = LEFT + PANEL_WIDTH * metrics.indexOf(metric)
    const y = TOP + groupHeight * operations.indexOf(operation) + BAR_HEIGHT * inputs.indexOf(input)
    const colour = COLOURS[inputs.indexOf(input) % COLOURS.length]
    const width = (scale * ratio).toFixed(1)
    parts.push(`<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT - 2}" fill="${colour}"/>`)
    parts.push(label(x + scale * ratio + 4, y + BAR_HEIGHT - 3, `${figure(ratio)}×`, 'font-size="11"'))
  }
  return svg(LEFT + PANEL_WIDTH * metrics.length, height, parts)
}

module.exports = { chart }
