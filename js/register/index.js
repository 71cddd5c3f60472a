// A preload hook that makes every `pprof-format` in the process this package, and takes over the serializers
// that dd-trace calls. Whatever fails here, the service must start.
'use strict'

/** @import { Redirection, Report, SerializerReport } from './types.js' */

/** @type {Map<string, Redirection>} */
const redirected = new Map()

/** @param {Redirection} redirection */
function record(redirection) {
  redirected.set(`${redirection.specifier}\0${redirection.importer}`, redirection)
}

/** @type {string[]} */
const failures = []

/**
 * @template T
 * @param {string} step Completes "could not".
 * @param {() => T} run
 * @returns {T | undefined}
 */
function attempt(step, run) {
  try {
    return run()
  } catch (error) {
    failures.push(`could not ${step} (${String(/** @type {Error} */ (error)?.message ?? error).split('\n')[0]})`)
    return undefined
  }
}

function warnOfFailures() {
  const detail = 'The service runs as it would without that part of the hook.'
  if (failures.length > 0) require('./warn.js').warnOnce('PPROF_HOOK_FAILED', failures.join(', and '), detail)
}

const missed = attempt('look for pprof-format', () => require('./missed.js'))
const early = attempt('look for pprof-format', () => missed?.requiredCopies()) ?? []
attempt('redirect require', () => require('./commonjs.js').redirectCommonJs(record))
const serializer = attempt('watch for dd-trace', () => require('./dd-trace.js').watchDdTrace())

// Only `-r` is sure to come before every `import`.
const isPreloaded = /** @type {NodeJS.Module} */ (module).parent?.id === 'internal/preload'
let seesEveryImport = isPreloaded
/** @type {(() => void) | undefined} */
let collectImports

function redirectImports() {
  collectImports = attempt('redirect import', () => require('./esm.js').redirectEsm(record, early.length > 0))
  seesEveryImport &&= collectImports !== undefined
  attempt('warn', warnOfFailures)
}

attempt('redirect import', () => require('./first-import.js').beforeFirstImport(isPreloaded, redirectImports))

attempt('warn', () => {
  warnOfFailures()
  if (failures.length === 0 && early.length > 0) {
    const cure =
      'Put it first, and use -r: node -r pprof-format-native/register -r dd-trace/init app.js. ' +
      'Every -r runs before any --import, and NODE_OPTIONS comes before the command line.'
    require('./warn.js').warnOnce('PPROF_REGISTERED_LATE', `ran too late to replace ${early.join(' and ')}`, cure)
  }
})

/** @returns {Report} */
function report() {
  collectImports?.()
  return {
    redirected: [...redirected.values()].map(entry => ({ ...entry })),
    missed: missed?.loadedCopies(seesEveryImport) ?? [],
    serializer:
      serializer?.() ??
      /** @type {SerializerReport} */ ({ state: 'unsupported', reason: `the hook ${failures.at(-1)}` }),
  }
}

module.exports = { report }
