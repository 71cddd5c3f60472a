// The entry `pprof-format-native/profiler`. `types.d.ts` documents it.
'use strict'

const { requireBinding } = require('../native/binding.js')
const { toDestinations } = require('./destinations/index.js')
const { RunningProfiler } = require('./profiler.js')
const { toSettings } = require('./settings/index.js')
const { warn } = require('./warn.js')

/** @import { Profiler, StartOptions } from './types.js' */

/** What `start` gives when there is nowhere to send. @type {Profiler} */
const IDLE = { engine: 'none', withLabels: (_, callback) => callback(), stop: async () => {} }

/** This thread's latest profiler. @type {Profiler} */
let latest = IDLE

/**
 * @param {StartOptions} [options]
 * @returns {Profiler}
 */
function start(options) {
  if (latest.engine !== 'none') {
    if (options !== undefined) {
      toSettings(options)
      warn('PPROF_PROFILER_RUNNING', 'is running already, so the options of this start() are not used')
    }
    return latest
  }
  const settings = toSettings(options)
  const destinations = toDestinations(settings)
  if (destinations.length === 0) {
    const cure = 'Set OTEL_EXPORTER_OTLP_ENDPOINT or PYROSCOPE_SERVER_ADDRESS, or give start() a destination.'
    if (!settings.isDisabled) warn('PPROF_PROFILER_NO_DESTINATION', 'has no destination, so it profiles nothing', cure)
    return IDLE
  }
  requireBinding('pprof-format-native/profiler')
  latest = new RunningProfiler(settings, destinations)
  return latest
}

module.exports = { start }
