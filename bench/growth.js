// Checks that the time for awkward shapes of input grows in proportion to their size.
// __test__/reader/growth.test.js does the same for memory, which needs no clock.
//
// Usage: node bench/growth.js [REGEXP]
//
// Times each shape whose name matches at two sizes, and exits with 1 if any grows too fast.
'use strict'

const { SHAPES } = require('../__test__/helpers/shapes.js')
const { runScript } = require('./lib/measure.js')

const SMALL_SCALE = 2
const LARGE_SCALE = 4 * SMALL_SCALE

/** Four times the input may take this many times as long. Linear growth is 4, and quadratic growth is 16. */
const MOST_GROWTH = 8

const ROUNDS = 3

/**
 * The milliseconds that a shape takes in a fresh process. Noise only adds time, so the fastest round counts.
 * @param {string} shape
 * @param {number} scale
 */
function timeOf(shape, scale) {
  const script = require.resolve('./codec/shape.js')
  const times = Array.from({ length: ROUNDS }, () => runScript(script, [shape, scale]).ms)
  return Math.min(...times)
}

const only = new RegExp(process.argv[2] ?? '')
for (const shape of Object.keys(SHAPES).filter(name => only.test(name))) {
  const small = timeOf(shape, SMALL_SCALE)
  const large = timeOf(shape, LARGE_SCALE)
  const growth = large / small
  const isTooFast = growth > MOST_GROWTH
  const verdict = isTooFast ? 'FAIL' : 'ok  '
  console.log(`${verdict} ${shape}: ${small.toFixed(1)} ms, then ${large.toFixed(1)} ms (${growth.toFixed(1)}×)`)
  if (isTooFast) process.exitCode = 1
}
