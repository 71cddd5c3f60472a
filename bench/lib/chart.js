// Draws the codec suite's ratios as SVG: one bar for each input, first call beside warm.
'use strict'

const { label, svg } = require('./svg.js')
const { figure } = require('./table.js')

const COLOURS = ['#1f6feb', '#d29922', '#2da44e', '#8250df', '#cf222e']
const [LEFT, PANEL, BAR, GAP, TOP] = [230, 330, 13, 14, 84]

function chart(allRows, machine) {
  const rows = allRows.filter(({ operation }) => /^(encode|decode|builder to)/.test(operation))
  const distinct = key => [...new Set(rows.map(row => row[key]))]
  const [inputs, operations, metrics] = ['input', 'operation', 'metric'].map(distinct)
  const scale = (PANEL - 60) / Math.max(...rows.map(row => row.ratio))
  const groupHeight = BAR * inputs.length + GAP
  const height = TOP + groupHeight * operations.length + 24
  const parts = [
    label(12, 24, 'Times faster than pprof-format 2.4.0', 'font-size="16" font-weight="bold"'),
    ...inputs.map((input, index) =>
      label(12 + 130 * index, 46, `■ ${input}`, `fill="${COLOURS[index % COLOURS.length]}"`),
    ),
    ...metrics.map((metric, index) => label(LEFT + PANEL * index, TOP - 10, metric, 'font-weight="bold"')),
    ...operations.map((operation, index) =>
      label(LEFT - 10, TOP + groupHeight * (index + 0.5) - 3, operation, 'text-anchor="end"'),
    ),
    label(12, height - 10, machine, 'fill="#57606a"'),
  ]
  for (const { input, operation, metric, ratio } of rows) {
    const x = LEFT + PANEL * metrics.indexOf(metric)
    const y = TOP + groupHeight * operations.indexOf(operation) + BAR * inputs.indexOf(input)
    const colour = COLOURS[inputs.indexOf(input) % COLOURS.length]
    parts.push(`<rect x="${x}" y="${y}" width="${(scale * ratio).toFixed(1)}" height="${BAR - 2}" fill="${colour}"/>`)
    parts.push(label(x + scale * ratio + 4, y + BAR - 3, `${figure(ratio)}×`, 'font-size="11"'))
  }
  return svg(LEFT + PANEL * metrics.length, height, parts)
}

module.exports = { chart }
