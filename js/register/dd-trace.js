// Gives dd-trace, and nobody else, a `@datadog/pprof` whose profiles are serialized later.
'use strict'

const path = require('path')
const { Loader, requiredModules } = require('./entries.js')

/** @import { Revision } from '../serializer/revisions.js' */
/** @import { Takeover } from '../serializer/takeover.js' */
/** @import { Pprof } from './pprof-view.js' */
/** @import { SerializerReport } from './types.js' */

/**
 * @typedef {object} Link One copy of dd-trace, and the copy of `@datadog/pprof` that it loads.
 * @property {Pprof} view What dd-trace is given.
 * @property {() => SerializerReport} report
 */

// The paths of the files that we watch for.
const PROFILER = /[\\/]dd-trace[\\/]src[\\/]profiling[\\/]profiler\.js$/
/** Any file of dd-trace's profiler. The pattern captures the folder of the dd-trace package. */
const IN_PROFILING = /^(.*)[\\/][^\\/]+[\\/]dd-trace[\\/]src[\\/]profiling[\\/]/
const EVENTS = /[\\/]events\.js$/
const SERIALIZER = /[\\/]@datadog[\\/]pprof[\\/]out[\\/]src[\\/]profile-serializer\.js$/

/** @type {SerializerReport} */
const OFF = { state: 'off', reason: 'PPROF_FORMAT_NATIVE_SERIALIZER is off' }
/** @type {SerializerReport} */
const NO_BINARY = { state: 'unsupported', reason: 'the binary is not in use' }
/** @type {SerializerReport} */
const MET_VIEWS = { state: 'unsupported', reason: '@datadog/pprof passed a tree that is a view of native memory' }

/**
 * @param {RegExp} pattern
 * @returns {boolean}
 */
const isLoaded = pattern => Object.keys(requiredModules()).some(file => pattern.test(file))

/**
 * The exports of a package's file, if it has been required.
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
 * @returns {SerializerReport & { revision?: Revision, knowsLabels?: boolean }}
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

/** By the folder of `@datadog/pprof`, whose serializers are replaced only once. @type {Map<string, Takeover>} */
const takeovers = new Map()

/**
 * Takes over the serializers if we can, and makes the view that dd-trace is given.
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
    const serializer = exportsOf(pprofFolder, 'out/src/profile-serializer.js')
    takeovers.set(pprofFolder, new Takeover(serializer, revision))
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
 * What dd-trace gets when `link` has thrown: the package as it is.
 * @param {Pprof} pprof
 * @param {unknown} error
 * @returns {Link}
 */
function failedLink(pprof, error) {
  const [firstLine] = String(/** @type {Error} */ (error)?.message).split('\n')
  const reason = `it could not take over @datadog/pprof (${firstLine})`
  warnOfSteppingAside(`${reason}; update pprof-format-native`)
  return { view: pprof, report: () => ({ state: 'unsupported', reason }) }
}

/**
 * Starts to watch what dd-trace's profiler requires. Returns a function that reports on the serializers.
 * @returns {() => SerializerReport}
 */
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
        // Its main file is `out/src/index.js`.
        const main = Loader._resolveFilename('@datadog/pprof', parent)
        found = link(tracerFolder, path.join(main, '..', '..', '..'), pprof)
      } catch (error) {
        found = failedLink(pprof, error)
      }
      links.set(tracerFolder, found)
    }
    return found
  }

  const load = Loader._load
  Loader._load = function (specifier, parent, ...rest) {
    const exported = load.call(this, specifier, parent, ...rest)
    if (!/pprof/.test(specifier) || !parent?.filename) return exported
    const tracerFolder = IN_PROFILING.exec(parent.filename)?.[1]
    if (tracerFolder === undefined) return exported

    // Only our own main entry has a `backend`.
    const entry = /** @type {typeof import('../../index.js')} */ (exported)
    if (EVENTS.test(parent.filename) && entry?.backend) return require('./pprof-view.js').viewForEvents(entry)
    if (specifier !== '@datadog/pprof') return exported
    return linkOf(tracerFolder, parent, /** @type {Pprof} */ (exported)).view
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
