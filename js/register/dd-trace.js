// Gives dd-trace, and nobody else, a `@datadog/pprof` whose profiles are serialized later.
'use strict'

const Module = /** @type {any} */ (require('module'))
const path = require('path')
const { requiredModules } = require('./entries.js')

/** @import { Takeover } from '../serializer/takeover.js' */
/** @import { Pprof } from './pprof-view.js' */
/** @import { SerializerReport } from './types.js' */

/**
 * @typedef {object} Link One copy of dd-trace, and the copy of `@datadog/pprof` that it loads.
 * @property {Pprof} view What dd-trace is given.
 * @property {() => SerializerReport} report
 */

const PROFILER = /[\\/]dd-trace[\\/]src[\\/]profiling[\\/]profiler\.js$/
/** Its group is the folder of the dd-trace package. */
const IN_PROFILING = /^(.*)[\\/][^\\/]+[\\/]dd-trace[\\/]src[\\/]profiling[\\/]/
const EVENTS = /[\\/]events\.js$/
const SERIALIZER = /[\\/]@datadog[\\/]pprof[\\/]out[\\/]src[\\/]profile-serializer\.js$/

/**
 * @param {RegExp} pattern
 * @returns {boolean}
 */
const isLoaded = pattern => Object.keys(requiredModules()).some(file => pattern.test(file))

/**
 * @param {string} folder
 * @param {string} file
 */
const exportsOf = (folder, file) => requiredModules()[path.join(folder, file)]?.exports

/** @param {string} reason */
function warnOfSteppingAside(reason) {
  const detail = 'dd-trace uploads its profiles as it does without the hook, and its exports stall the event loop.'
  require('./warn.js').warnOnce('PPROF_SERIALIZER_UNSUPPORTED', `steps aside: ${reason}`, detail)
}

/**
 * What the hook would do with these two packages. It runs none of their code.
 * @param {string} tracerFolder
 * @param {string} pprofFolder
 * @returns {SerializerReport & { revision?: import('../serializer/revisions.js').Revision, knowsLabels?: boolean }}
 */
function assess(tracerFolder, pprofFolder) {
  if (process.env.PPROF_FORMAT_NATIVE_SERIALIZER === 'off') return OFF
  if (!require('../native/binding.js').binding) return NO_BINARY
  const { findRevision, hasTestedLabels } = require('../serializer/releases.js')
  const found = findRevision(pprofFolder)
  if (found.revision === undefined) return { state: 'unsupported', reason: found.reason }
  const knowsLabels = hasTestedLabels(tracerFolder)
  const caveat = knowsLabels ? '' : ", but dd-trace's label callback is not, so it still runs in the stall"
  return { state: 'active', reason: `its source is one that we have tested${caveat}`, ...found, knowsLabels }
}

/** @type {SerializerReport} */
const OFF = { state: 'off', reason: 'PPROF_FORMAT_NATIVE_SERIALIZER is off' }
/** @type {SerializerReport} */
const NO_BINARY = { state: 'unsupported', reason: 'the binary is not in use' }
/** @type {SerializerReport} */
const MET_VIEWS = { state: 'unsupported', reason: '@datadog/pprof passed a tree that is a view of native memory' }

/** By the folder of `@datadog/pprof`, whose serializers are replaced only once. @type {Map<string, Takeover>} */
const takeovers = new Map()

/**
 * @param {string} tracerFolder
 * @param {string} pprofFolder
 * @param {Pprof} pprof
 * @returns {Link}
 */
function link(tracerFolder, pprofFolder, pprof) {
  const assessment = assess(tracerFolder, pprofFolder)
  const { state, reason, revision, knowsLabels } = assessment
  if (revision && !takeovers.has(pprofFolder)) {
    const { Takeover } = require('../serializer/takeover.js')
    takeovers.set(pprofFolder, new Takeover(exportsOf(pprofFolder, 'out/src/profile-serializer.js'), revision))
  }
  // The package says nothing when it falls back to JavaScript, so neither does the hook.
  if (!revision && assessment !== NO_BINARY) warnOfSteppingAside(reason)

  const takeover = takeovers.get(pprofFolder)
  const findEndpointOf = () => {
    const utilities = exportsOf(tracerFolder, 'packages/dd-trace/src/profiling/webspan-utils.js')
    return knowsLabels ? utilities?.endpointNameFromTags : undefined
  }
  return {
    view: require('./pprof-view.js').viewOfPprof(pprof, takeover, findEndpointOf),
    report: () => (takeover?.hasMetViews ? MET_VIEWS : { state, reason }),
  }
}

/**
 * @param {Pprof} pprof
 * @param {unknown} error
 * @returns {Link}
 */
function failedLink(pprof, error) {
  const reason = `it could not take over @datadog/pprof (${String(/** @type {Error} */ (error)?.message).split('\n')[0]})`
  warnOfSteppingAside(`${reason}; update pprof-format-native`)
  return { view: pprof, report: () => ({ state: 'unsupported', reason }) }
}

/** @returns {() => SerializerReport} */
function watchDdTrace() {
  if (process.env.PPROF_FORMAT_NATIVE_SERIALIZER === 'off') return () => ({ ...OFF })
  // dd-trace may then hold the package already, and would ask for it again only during an export.
  if (isLoaded(PROFILER) && isLoaded(SERIALIZER)) {
    return () => ({ state: 'unsupported', reason: 'dd-trace started before the hook' })
  }

  /** By the folder of dd-trace. @type {Map<string, Link>} */
  const links = new Map()

  /**
   * @param {string} tracerFolder
   * @param {NodeJS.Module} parent
   * @param {Pprof} pprof
   */
  function linkOf(tracerFolder, parent, pprof) {
    let found = links.get(tracerFolder)
    if (found === undefined) {
      try {
        const main = Module._resolveFilename('@datadog/pprof', parent)
        found = link(tracerFolder, path.join(main, '..', '..', '..'), pprof)
      } catch (error) {
        found = failedLink(pprof, error)
      }
      links.set(tracerFolder, found)
    }
    return found
  }

  const load = Module._load
  /**
   * @param {string} specifier
   * @param {NodeJS.Module} parent
   */
  Module._load = function (specifier, parent) {
    const exported = load.apply(this, arguments)
    const tracerFolder = /pprof/.test(specifier) ? IN_PROFILING.exec(parent?.filename ?? '')?.[1] : undefined
    if (tracerFolder === undefined) return exported
    if (EVENTS.test(parent.filename) && exported?.backend) return require('./pprof-view.js').viewForEvents(exported)
    return specifier === '@datadog/pprof' ? linkOf(tracerFolder, parent, exported).view : exported
  }

  return () => {
    const latest = [...links.values()].at(-1)
    if (latest) return { ...latest.report() }
    if (!isLoaded(SERIALIZER)) return { state: 'not loaded', reason: 'nothing has loaded @datadog/pprof' }
    return {
      state: 'unsupported',
      reason: "only dd-trace's calls are taken over, and another profiler loaded @datadog/pprof",
    }
  }
}

module.exports = { assess, watchDdTrace }
