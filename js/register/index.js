// A preload hook that makes every `pprof-format` in the process this package, and takes over the serializers
// that dd-trace calls. Whatever fails here, the service must start.
'use strict'

/** @import { Redirection, Report } from './types.js' */

/** One for each specifier and importer. @type {Map<string, Redirection>} */
const redirected = new Map()

/** @param {Redirection} redirection */
function record(redirection) {
  redirected.set(`${redirection.specifier}\0${redirection.importer}`, redirection)
}

/** What went wrong in each step that failed. @type {string[]} */
const failures = []

/**
 * Runs one step of the set-up. If it throws, notes that and gives undefined.
 * @template T
 * @param {string} step What it does, to follow the words "could not".
 * @param {() => T} run
 * @returns {T | undefined}
 */
function attempt(step, run) {
  try {
    return run()
  } catch (error) {
    const [firstLine] = String(/** @type {Error} */ (error)?.message ?? error).split('\n')
    failures.push(`could not ${step} (${firstLine})`)
    return undefined
  }
}

function warnOfFailures() {
  const detail = 'The service runs as it would without that part of the hook.'
  if (failures.length > 0) require('./warn.js').warnOnce('PPROF_HOOK_FAILED', failures.join(', and '), detail)
}

const missed = attempt('look for pprof-format', () => require('./missed.js'))
/** The files of pprof-format that loaded before the hook. */
const earlyCopies = attempt('look for pprof-format', () => missed?.requiredCopies()) ?? []
attempt('redirect require', () => require('./commonjs.js').redirectCommonJs(record))
const reportSerializer = attempt('watch for dd-trace', () => require('./dd-trace.js').watchDdTrace())

// Only `-r` is sure to come before every `import`.
const isPreloaded = /** @type {NodeJS.Module} */ (module).parent?.id === 'internal/preload'
let seesEveryImport = isPreloaded
/** Records the redirections that a hooks thread has made. @type {(() => void) | undefined} */
let collectImports

function redirectImports() {
  collectImports = attempt('redirect import', () => require('./esm.js').redirectEsm(record, earlyCopies.length > 0))
  seesEveryImport &&= collectImports !== undefined
  attempt('warn', warnOfFailures)
}

attempt('redirect import', () => require('./first-import.js').beforeFirstImport(isPreloaded, redirectImports))

attempt('warn', () => {
  warnOfFailures()
  if (failures.length === 0 && earlyCopies.length > 0) {
    const cure =
      'Put it first, and use -r: node -r pprof-format-native/register -r dd-trace/init app.js. ' +
      'Every -r runs before any --import, and NODE_OPTIONS comes before the command line.'
    require('./warn.js').warnOnce('PPROF_REGISTERED_LATE', `ran too late to replace ${earlyCopies.join(' and ')}`, cure)
  }
})

/** @returns {Report} */
function report() {
  collectImports?.()
  return {
    redirected: [...redirected.values()].map(entry => ({ ...entry })),
    missed: missed?.loadedCopies(seesEveryImport) ?? [],
    serializer: reportSerializer?.() ?? { state: 'unsupported', reason: `the hook ${failures.at(-1)}` },
  }
}

module.exports = { report }
