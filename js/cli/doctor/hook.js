// Whether the service starts with the hook, as far as its project tells.
'use strict'

const { readManifest } = require('../../project/manifest.js')
const { preloadsAmong, readCommand, readNodeOptions } = require('./preloads.js')

/** @import { Hook, Survey } from './types.js' */
/** @import { Preload } from './preloads.js' */

/** Its group is the name under which this package is installed. */
const HOOK = /(?:^|[\\/])(pprof-format(?:-native)?)[\\/](?:js[\\/])?register\b/

/** @param {Preload} preload */
const isHook = ({ name }) => HOOK.test(name)

/**
 * @param {string} member The folder that the service starts in.
 * @param {Survey['ours']} ours
 * @param {boolean} isDeclared Whether the user said so.
 * @returns {Hook | undefined}
 */
function findHook(member, ours, isDeclared) {
  const script = readCommand(String(readManifest(member)?.scripts?.start ?? ''))
  // A script that sets NODE_OPTIONS replaces the one that it inherits.
  const settings = {
    NODE_OPTIONS: script.setsNodeOptions ? [] : readNodeOptions(process.env.NODE_OPTIONS ?? ''),
    'the command line': preloadsAmong(process.execArgv),
    'scripts.start': script.preloads,
  }
  const source = Object.entries(settings).find(([, preloads]) => preloads.some(isHook))?.[0]
  if (source !== undefined) return checkHook(source, Object.values(settings).flat(), ours)
  if (isDeclared) return checkHook('--hook', [{ name: 'pprof-format-native/register', isImport: false }], ours)
  if (!script.ignored.some(isHook)) return undefined
  return { source: 'scripts.start', problem: 'it is an argument of the program and not of Node.js, so it does nothing' }
}

/**
 * @param {string} source
 * @param {Preload[]} preloads
 * @param {Survey['ours']} ours
 * @returns {Hook}
 */
function checkHook(source, preloads, ours) {
  // Every `-r` runs before any `--import`.
  const order = [...preloads.filter(({ isImport }) => !isImport), ...preloads.filter(({ isImport }) => isImport)]
  const position = order.findIndex(isHook)
  const name = HOOK.exec(order[position].name)?.[1]
  const copy = ours.find(({ as }) => as === name)?.path
  if (copy === undefined) return { source, problem: `${name} is not a dependency, so the service cannot start` }
  const earlier = order.slice(0, position).find(other => /dd-trace|pyroscope/.test(other.name))
  return { source, copy, problem: earlier && `${earlier.name} loads before it` }
}

module.exports = { findHook }
