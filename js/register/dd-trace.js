// Gives dd-trace, and nobody else, a `@datadog/pprof` whose profiles are serialized later.
'use strict'

const { readFileSync } = require('fs')
const Module = /** @type {any} */ (require('module'))
const path = require('path')
const { setTimeout: nextTimers } = require('timers/promises')
const { requiredModules } = require('./entries.js')

/** @import { Takeover } from '../serializer/takeover.js' */
/** @import { SerializerReport } from './types.js' */

const PROFILER = /[\\/]dd-trace[\\/]src[\\/]profiling[\\/]profiler\.js$/
const IN_PROFILING = /[\\/]dd-trace[\\/]src[\\/]profiling[\\/]/
const EVENTS = /[\\/]events\.js$/
const SERIALIZER = /[\\/]@datadog[\\/]pprof[\\/]out[\\/]src[\\/]profile-serializer\.js$/

/** @param {RegExp} pattern @returns {string | undefined} */
const findLoaded = pattern => Object.keys(requiredModules()).find(file => pattern.test(file))

/** By the serializer's file. @type {Map<string, Pick<Takeover, 'report' | 'forDdTrace'>>} */
const takeovers = new Map()

/** @param {string} file */
function takeOver (file) {
  let takeover = takeovers.get(file)
  if (takeover === undefined) {
    try {
      takeover = new (require('../serializer/takeover.js').Takeover)(requiredModules()[file]?.exports, readFileSync(file, 'utf8'))
    } catch (error) {
      takeover = { report: { state: 'unsupported', reason: /** @type {Error} */ (error)?.message }, forDdTrace: pprof => pprof }
    }
    takeovers.set(file, takeover)
  }
  return takeover
}

/**
 * dd-trace 6 encodes its events in the turn that stopped the profilers, which is long enough already.
 * pprof-format also waits before it reads a profile.
 * @param {typeof import('../../index.js')} entry
 */
function withLaterEncoding (entry) {
  class Profile extends entry.Profile {
    /** @param {Uint8Array} [buffer] */
    async encodeAsync (buffer) {
      await nextTimers()
      return super.encodeAsync(buffer)
    }
  }
  return { ...entry, Profile }
}

/** @returns {() => SerializerReport} */
function watchDdTrace () {
  if (process.env.PPROF_FORMAT_NATIVE_SERIALIZER === 'off') {
    return () => ({ state: 'off', reason: 'PPROF_FORMAT_NATIVE_SERIALIZER is off' })
  }
  // dd-trace may then hold the package already, and would ask for it again only during an export.
  if (findLoaded(PROFILER) && findLoaded(SERIALIZER)) {
    return () => ({ state: 'unsupported', reason: 'dd-trace started before the hook' })
  }

  /** @type {string | undefined} */
  let inUse
  const load = Module._load
  /** @param {string} specifier @param {NodeJS.Module | undefined} parent */
  Module._load = function (specifier, parent) {
    const exported = load.apply(this, arguments)
    if (!/pprof/.test(specifier) || !IN_PROFILING.test(parent?.filename ?? '')) return exported
    if (EVENTS.test(parent?.filename ?? '') && exported?.backend) return withLaterEncoding(exported)
    if (specifier !== '@datadog/pprof') return exported
    try {
      inUse = path.join(Module._resolveFilename(specifier, parent), '..', 'profile-serializer.js')
      return takeOver(inUse).forDdTrace(exported)
    } catch {
      return exported
    }
  }

  return () => {
    if (inUse !== undefined) return { ...takeOver(inUse).report }
    const file = findLoaded(SERIALIZER)
    if (file === undefined) return { state: 'not loaded', reason: 'nothing has loaded @datadog/pprof' }
    const { state, reason } = takeOver(file).report
    return { state, reason: state === 'active' ? `${reason}, but dd-trace has not asked for them` : reason }
  }
}

module.exports = { watchDdTrace }
