// The destinations that the settings name.
'use strict'

/** @import { Destination, Settings } from '../internals.js' */

/**
 * Each module is loaded now, and only if it is needed, so that the first period's end pays for none.
 * @param {Settings} settings
 * @returns {Destination[]}
 */
function toDestinations({ service, pyroscope, otlp, dir, onProfile }) {
  const destinations = []
  if (pyroscope) destinations.push(require('./pyroscope.js').toPyroscope(pyroscope, service))
  if (otlp) destinations.push(require('./otlp.js').toOtlp(otlp))
  if (dir) destinations.push(require('./dir.js').toDir(dir, service))
  if (onProfile) destinations.push(require('./callback.js').toCallback(onProfile))
  return destinations
}

module.exports = { toDestinations }
