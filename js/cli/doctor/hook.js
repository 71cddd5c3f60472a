// Whether the service starts with the hook, as far as its project tells.
'use strict'

const { readManifest } = require('../../project/manifest.js')

/** @import { Hook, Survey } from './types.js' */

/** @param {string} line @returns {string[]} What it preloads, in order: every `-r` comes before any `--import`. */
function preloads (line) {
  const all = [...line.matchAll(/(?:^|[\s"'=])(-r|--require|--import)[= ]+["']?([^\s"']+)/g)]
  return [...all.filter(([, flag]) => flag !== '--import'), ...all.filter(([, flag]) => flag === '--import')].map(([,, name]) => name)
}

/**
 * @param {string} member The folder that the service starts in.
 * @param {Survey['ours']} ours
 * @param {boolean} isDeclared Whether the user said so.
 * @returns {Hook | undefined}
 */
function findHook (member, ours, isDeclared) {
  const settings = {
    NODE_OPTIONS: process.env.NODE_OPTIONS ?? '',
    'the command line': process.execArgv.join(' '),
    'scripts.start': String(readManifest(member)?.scripts?.start ?? ''),
    '--hook': isDeclared ? '-r pprof-format-native/register' : '',
  }
  /** @param {string} name */
  const isHook = name => /(^|[\\/])pprof-format(-native)?[\\/](js[\\/])?register\b/.test(name)
  const [source, line] = Object.entries(settings).find(([, line]) => preloads(line).some(isHook)) ?? []
  if (source === undefined || line === undefined) return undefined
  const order = preloads(source === '--hook' ? line : Object.values(settings).slice(0, -1).join(' '))
  const specifier = /** @type {string} */ (order.find(isHook))
  const name = /pprof-format(-native)?(?=[\\/](js[\\/])?register)/.exec(specifier)?.[0]
  const copy = ours.find(({ as }) => as === name)?.path
  const earlier = order.slice(0, order.indexOf(specifier)).find(other => /dd-trace|pyroscope/.test(other))
  if (copy === undefined) return { source, problem: `${name} is not a dependency, so the service cannot start` }
  return { source, copy, problem: earlier && `${earlier} loads before it` }
}

module.exports = { findHook }
