// Whether the service starts with the hook, as far as its project tells.
'use strict'

const { readManifest } = require('../../project/manifest.js')
const { preloadsAmong, readCommand, readNodeOptions } = require('./preloads.js')

/** @import { Hook, OurCopy } from './types.js' */
/** @import { Preload } from './preloads.js' */

/** Matches the hook's name or path, and captures the name under which this package is installed. */
const HOOK = /(?:^|[\\/])(pprof-format(?:-native)?)[\\/](?:js[\\/])?register\b/

/** @param {Preload} preload */
const isHook = ({ name }) => HOOK.test(name)

/**
 * @param {string} folder The folder that the service starts in.
 * @param {OurCopy[]} ours The copies of this package that it can require.
 * @param {boolean} isDeclared Whether the user says that it starts with the hook.
 * @returns {Hook | undefined}
 */
function findHook(folder, ours, isDeclared) {
  const script = readCommand(String(readManifest(folder)?.scripts?.start ?? ''))
  const preloadsBySetting = {
    // A script that sets NODE_OPTIONS replaces the one that it inherits.
    NODE_OPTIONS: script.setsNodeOptions ? [] : readNodeOptions(process.env.NODE_OPTIONS ?? ''),
    'the command line': preloadsAmong(process.execArgv),
    'scripts.start': script.preloads,
  }
  for (const [setting, preloads] of Object.entries(preloadsBySetting)) {
    if (preloads.some(isHook)) return checkHook(setting, Object.values(preloadsBySetting).flat(), ours)
  }
  if (isDeclared) return checkHook('--hook', [{ name: 'pprof-format-native/register', isImport: false }], ours)
  if (!script.ignored.some(isHook)) return undefined
  return { source: 'scripts.start', problem: 'it is an argument of the program and not of Node.js, so it does nothing' }
}

/**
 * Checks that the hook can be loaded, and that no profiler loads before it.
 * @param {string} setting Where the hook is named.
 * @param {Preload[]} preloads All of the service's, with the hook among them.
 * @param {OurCopy[]} ours
 * @returns {Hook}
 */
function checkHook(setting, preloads, ours) {
  // Every `-r` runs before any `--import`.
  const order = [...preloads.filter(({ isImport }) => !isImport), ...preloads.filter(({ isImport }) => isImport)]
  const position = order.findIndex(isHook)
  const name = HOOK.exec(order[position].name)?.[1]
  const copy = ours.find(({ as }) => as === name)?.path
  if (copy === undefined) {
    return { source: setting, problem: `${name} is not a dependency, so the service cannot start` }
  }
  const earlier = order.slice(0, position).find(other => /dd-trace|pyroscope/.test(other.name))
  return { source: setting, copy, problem: earlier && `${earlier.name} loads before it` }
}

module.exports = { findHook }
