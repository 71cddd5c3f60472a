// What `go tool pprof` reports, as data.
'use strict'

const { goPprof } = require('../helpers/tools.js')

const TOP = ['-top', '-unit=ns', '-nodefraction=0', '-edgefraction=0']

/**
 * Rows as `name flat cum`, sorted.
 * @param {string} output Of `go tool pprof -top` in nanoseconds.
 */
function parseTop(output) {
  const rows = output.matchAll(
    /^ *(-?\d+)(?:ns)? +\S+% +\S+% +(-?\d+)(?:ns)? +\S+% +(.*?)(?: \((?:partial-)?inline\))?$/gm,
  )
  return Array.from(rows, ([, flat, cum, name]) => `${name} ${flat} ${cum}`).sort()
}

const goTop = args => parseTop(goPprof([...TOP, ...args]))

/** Our rows in the same form. */
const asLines = rows => rows.map(({ name, flat, cum }) => `${name} ${flat} ${cum}`).sort()

module.exports = { asLines, goTop }
