// @ts-check
// Draws each request's latency across one export as SVG: dd-trace without the hook and with it, and our own profiler.
'use strict'

const { label, svg } = require('./svg.js')

/** @typedef {Array<[sentMs: number, tookMs: number]>} Requests */

const ALL_PANELS = [
  { contender: 'pprof-format', title: 'dd-trace alone', colour: '#cf222e' },
  { contender: 'pprof-format-native', title: 'dd-trace with our hook', colour: '#1f6feb' },
  { contender: 'direct', title: 'Our own profiler', colour: '#1a7f37' },
]
// In pixels. The width and the height are a panel's.
const LEFT = 62
const TOP = 70
const WIDTH = 260
const HEIGHT = 200
const GAP = 30
// The time axis. The export starts at zero.
const FROM_MS = -200
const TO_MS = 600
const TICK_MS = 200
const GREY = 'fill="#57606a"'

/** @param {Requests} requests */
const slowestOf = requests => Math.max(...requests.map(([, took]) => took))

/**
 * @param {import('./measure.js').Row[]} rows Those that kept the latencies of their median run.
 * @param {string} machine
 */
function latencyChart(rows, machine) {
  /** @type {Record<string, Requests>} */
  const latencies = Object.assign({}, ...rows.map(row => row.kept))
  const panels = ALL_PANELS.filter(({ contender }) => contender in latencies)
  const slowest = slowestOf(panels.flatMap(({ contender }) => latencies[contender]))
  const step = slowest > 300 ? 100 : 50
  const ceiling = step * Math.ceil(slowest / step)
  const gridLines = Array.from({ length: ceiling / step + 1 }, (_, index) => index * step)
  /** @param {number} ms */
  const y = ms => Math.round(TOP + HEIGHT * (1 - ms / ceiling))
  const bottom = y(0)

  const parts = [
    label(12, 24, 'How long each request took, around one profile export', 'font-size="16" font-weight="bold"'),
    ...gridLines.map(ms => label(LEFT - 8, y(ms) + 4, `${ms} ms`, `text-anchor="end" ${GREY}`)),
  ]
  for (const [index, { contender, title, colour }] of panels.entries()) {
    const left = LEFT + (WIDTH + GAP) * index
    /** @param {number} ms */
    const x = ms => left + (WIDTH * (ms - FROM_MS)) / (TO_MS - FROM_MS)
    const requests = latencies[contender].filter(([sent]) => sent >= FROM_MS && sent <= TO_MS)
    const heading = `${title}: at most ${slowestOf(requests).toFixed(0)} ms`
    parts.push(label(left, TOP - 14, heading, `font-weight="bold" fill="${colour}"`))
    for (const ms of gridLines) parts.push(`<path d="M${left} ${y(ms)}h${WIDTH}" stroke="#d8dee4"/>`)
    for (let ms = 0; ms < TO_MS; ms += TICK_MS) {
      parts.push(label(x(ms), bottom + 16, ms ? `+${ms} ms` : 'export starts', `text-anchor="middle" ${GREY}`))
    }
    const bars = requests.map(([sent, took]) => `M${x(sent).toFixed(1)} ${bottom}V${Math.min(y(took), bottom - 1)}`)
    parts.push(`<path d="${bars.join('')}" stroke="${colour}" stroke-width="1.6"/>`)
  }
  const caption = `One bar a request, at the time it was sent. Express, with a minute's samples. ${machine}`
  parts.push(label(12, bottom + 40, caption, `font-size="11" ${GREY}`))
  return svg(LEFT + panels.length * (WIDTH + GAP), bottom + 52, parts)
}

module.exports = { latencyChart }
