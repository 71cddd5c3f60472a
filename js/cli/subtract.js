// Filters and subtracts the profiles that a command compares.
'use strict'

const { diffAsync, mergeAsync } = require('../reader/index.js')
const { aboutSum } = require('./errors.js')
const { filterOptions, narrow, splitFilters } = require('./narrow.js')
const progress = require('./progress.js')
const { noteDroppedTypes, noteNewWarnings } = require('./warnings.js')

/** @import { Flags } from './types.js' */
/** @import { Reader } from './input.js' */

const MATCHES_NOTHING = /(?!)/

/**
 * The next profile minus the base, whose samples are marked so that its total can still be told. Only the filters
 * that each side needs for itself are applied. The others are returned as `remaining`.
 * @param {Reader[]} sides The base first.
 * @param {Flags} flags
 * @param {{ baseRuns?: number, nextRuns?: number }} [runs] How many runs each side is the sum of.
 */
async function subtract(sides, flags, runs) {
  const { own, shared } = splitFilters(flags)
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
  noteNewWarnings(difference, [base, next])
  return { base, next, difference, remaining: shared }
}

/**
 * Filters each run. A name or a label may well be in only some, so a filter is said to match nothing only if it
 * matches nothing in their sum.
 * @param {Reader[]} runs
 * @param {Flags} flags
 * @param {{ isQuiet?: boolean }} [options] Whether to leave that unsaid.
 * @returns {Promise<Reader[]>}
 */
async function narrowAll(runs, flags, { isQuiet = false } = {}) {
  const { own, shared } = splitFilters(flags)
  const parts = runs.map(run => narrow(run, own))
  if (filterOptions(parts[0], shared) === undefined) return parts
  const all = await mergeAsync(parts, { maxMemory: flags.maxMemory })
  const options = { ...filterOptions(all, shared), strict: false }
  // Only its warnings are wanted.
  if (!isQuiet) narrow(all, shared)
  return parts.map(part => {
    const { labelKeys } = part.info()
    const lacksKey = Object.keys(options.labels ?? {}).some(key => !labelKeys.includes(key))
    // Filtering by a key that a profile lacks is an error, and here it only means that no sample is left.
    return part.filter(lacksKey ? { focus: MATCHES_NOTHING } : options)
  })
}

module.exports = { narrowAll, subtract }
