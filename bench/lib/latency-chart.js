// Draws each request's latency across one export as SVG, without the hook beside with it.
'use strict'

const { label, svg } = require('./svg.js')

const PANELS = [
  ['pprof-format', 'dd-trace alone', '#cf222e'],
  ['pprof-format-native', 'With -r pprof-format-native/register', '#1f6feb'],
]
const [LEFT, WIDTH, GAP, TOP, HEIGHT] = [62, 360, 30, 70, 200]
const [FROM_MS, TO_MS] = [-200, 600]

/** `row` is one that kept the latencies of its median run. */
function latencyChart(row, machine) {
  const slowest = Math.max(
    ...Object.values(row.kept)
      .flat()
      .map(([, ms]) => ms),
  )
  const step = slowest > 300 ? 100 : 50
  const ceiling = step * Math.ceil(slowest / step)
  const y = ms => Math.round(TOP + HEIGHT * (1 - ms / ceiling))
  const parts = [
    label(12, 24, 'How long each request took, around one profile export', 'font-size="16" font-weight="bold"'),
  ]
  for (let ms = 0; ms <= ceiling; ms += step)
    parts.push(label(LEFT - 8, y(ms) + 4, `${ms} ms`, 'text-anchor="end" fill="#57606a"'))
  for (const [index, [name, title, colour]] of PANELS.entries()) {
    const left = LEFT + (WIDTH + GAP) * index
    const x = ms => left + (WIDTH * (ms - FROM_MS)) / (TO_MS - FROM_MS)
    const requests = row.kept[name].filter(([sent]) => sent >= FROM_MS && sent <= TO_MS)
    parts.push(
      label(
        left,
        TOP - 14,
        `${title}: at most ${Math.max(...requests.map(([, ms]) => ms)).toFixed(0)} ms`,
        `font-weight="bold" fill="${colour}"`,
      ),
    )
    for (let ms = 0; ms <= ceiling; ms += step) parts.push(`<path d="M${left} ${y(ms)}h${WIDTH}" stroke="#d8dee4"/>`)
    for (let ms = 0; ms < TO_MS; ms += 200)
      parts.push(label(x(ms), y(0) + 16, ms ? `+${ms} ms` : 'export starts', 'text-anchor="middle" fill="#57606a"'))
    parts.push(
      `<path d="${requests.map(([sent, ms]) => `M${x(sent).toFixed(1)} ${y(0)}V${Math.min(y(ms), y(0) - 1)}`).join('')}" stroke="${colour}" stroke-width="1.6"/>`,
    )
  }
  parts.push(
    label(
      12,
      y(0) + 40,
      `One bar a request, at the time it was sent. Express, ${row.input} period. ${machine}`,
      'font-size="11" fill="#57606a"',
    ),
  )
  return svg(LEFT + 2 * (WIDTH + GAP), y(0) + 52, parts)
}

module.exports = { latencyChart }
