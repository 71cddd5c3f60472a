// Chooses the engine.
'use strict'

const { binding, native } = require('../../native/binding.js')
const { isNode } = require('./host.js')

/** @import { Engine } from '../internals.js' */

/**
 * Which engine runs here, and why.
 * @returns {{ engine: Engine['name'], reason: string }}
 */
function chooseEngine() {
  if (process.env.PPROF_FORMAT_NATIVE_CAPTURE === 'inspector') {
    return { engine: 'inspector', reason: 'PPROF_FORMAT_NATIVE_CAPTURE is inspector' }
  }
  const place = `Node.js ${parseInt(process.versions.node)} on ${process.platform}-${process.arch}`
  if (isNode && native(() => binding.directOpen()))
    return { engine: 'direct', reason: `it has been tested with ${place}` }
  return { engine: 'inspector', reason: `the direct one has not been tested with ${isNode ? place : 'this runtime'}` }
}

/**
 * @param {number} intervalMicros
 * @param {boolean} lines Whether pieces must count the samples on each line.
 * @returns {Engine}
 */
function openEngine(intervalMicros, lines) {
  // Loading the inspector throws where Node.js was built without it.
  if (chooseEngine().engine === 'inspector') return new (require('./portable.js').PortableEngine)(intervalMicros)
  return new (require('./direct.js').DirectEngine)(intervalMicros, lines)
}

module.exports = { chooseEngine, openEngine }
