// What the commands that compare profiles share.
'use strict'

const { diffAsync, mergeAsync } = require('../reader/index.js')
const { aboutSum, noteDroppedTypes } = require('./input.js')
const { filterOptions, narrow, noteNews, splitFilters } = require('./narrow.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */

const MATCHES_NOTHING = /(?!)/

/**
 * The base's samples are marked, so that its total can still be told.
 * @param {Reader[]} sides The base first.
 * @param {Flags} flags
 * @param {{ baseRuns?: number, nextRuns?: number }} [runs] How many runs each side is the sum of.
 */
async function subtract(sides, flags, runs) {
  const [own, remaining] = splitFilters(flags)
  const [base, next] = sides.map(side => narrow(side, own))
  progress.update('Comparing')
  const options = {
    maxMemory: flags.maxMemory,
    markBase: true,
    followRenames: true,
    normalize: flags.normalize,
    ...runs,
  }
  const difference = await diffAsync(base, next, options).catch(error => {
    throw aboutSum(error, 'cannot compare the profiles')
  })
  noteDroppedTypes([...base.sampleTypes, ...next.sampleTypes], difference)
  return { base, next, difference: noteNews(difference, base, next), remaining }
}

/**
 * Filters each run. A pattern or a label may well be in only some, so it is judged on them all.
 * @param {Reader[]} runs
 * @param {Flags} flags
 * @param {{ isQuiet?: boolean }} [options] Whether what matches nothing has been said already.
 * @returns {Promise<Reader[]>}
 */
async function narrowAll(runs, flags, { isQuiet = false } = {}) {
  const [own, shared] = splitFilters(flags)
  const parts = runs.map(run => narrow(run, own))
  if (filterOptions(parts[0], shared) === undefined) return parts
  const all = await mergeAsync(parts, { maxMemory: flags.maxMemory })
  const options = { ...filterOptions(all, shared), strict: false }
  if (!isQuiet) narrow(all, shared)
  return parts.map(part => {
    const { labelKeys } = part.info()
    const lacksKey = Object.keys(options.labels ?? {}).some(key => !labelKeys.includes(key))
    return part.filter(lacksKey ? { focus: MATCHES_NOTHING } : options)
  })
}

module.exports = { narrowAll, subtract }
