// Compares two versions of a program. The pairing and the statistics are in `src/report/compare`.
'use strict'

const { checkBoolean, checkInteger, checkOptions, isBinary } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { binding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { fromJson } = require('./ask.js')
const { OPEN_OPTIONS, argument, hold, toSettings } = require('./open.js')
const { column } = require('./ranking.js')
const { ProfileReader } = require('./reader.js')

/** @import * as T from './types.js' */

/**
 * @param {any} runs
 * @param {string} name
 * @returns {unknown[]}
 */
function checkRuns(runs, name) {
  const list = typeof runs === 'object' && !isBinary(runs) && runs?.[Symbol.iterator] ? Array.from(runs) : []
  if (list.length === 0) throw wrongType(name, 'a list with a profile for each run', runs)
  return list
}

/**
 * @param {unknown} base
 * @param {unknown} next
 * @param {T.CompareOptions | undefined} given
 */
function comparePlan(base, next, given) {
  const names = /** @type {const} */ ([...OPEN_OPTIONS, 'sampleType', 'failAbove', 'normalize', 'exact'])
  const { sampleType, failAbove = 0.05, normalize = false, exact = false, ...rest } = checkOptions(given, names)
  if (typeof failAbove !== 'number' || !(failAbove >= 0 && failAbove < Infinity)) {
    throw wrongType('failAbove', 'a share such as 0.05', failAbove)
  }
  const baseRuns = checkRuns(base, 'base')
  const nextRuns = checkRuns(next, 'next')
  const options = toSettings(rest)
  const settings = {
    ...column(sampleType),
    failAbove,
    normalize: checkBoolean(normalize, 'normalize'),
    exact: checkBoolean(exact, 'exact'),
  }
  const request = { options, settings, baseCount: baseRuns.length, maxBytes: options.maxBytes }
  return { sources: [...baseRuns, ...nextRuns].map(argument), request }
}

/**
 * @param {Iterable<T.Source>} base
 * @param {Iterable<T.Source>} next
 * @param {T.CompareOptions} [options]
 * @returns {T.Comparison}
 */
function compare(base, next, options) {
  const { sources, request } = comparePlan(base, next, options)
  return fromJson(read(binding.compare, sources, request))
}

/**
 * @param {Iterable<T.Source>} base
 * @param {Iterable<T.Source>} next
 * @param {T.CompareOptions} [options]
 * @returns {Promise<T.Comparison>}
 */
async function compareAsync(base, next, options) {
  const { sources, request } = comparePlan(base, next, options)
  return fromJson(await readAsync(binding.compareAsync, sources, request))
}

/**
 * @param {unknown} base
 * @param {unknown} next
 * @param {T.DiffOptions | undefined} given
 */
function diffPlan(base, next, given) {
  const names = /** @type {const} */ ([
    ...OPEN_OPTIONS,
    'markBase',
    'normalize',
    'followRenames',
    'baseRuns',
    'nextRuns',
  ])
  const {
    markBase = false,
    normalize = false,
    followRenames = false,
    baseRuns = 1,
    nextRuns = 1,
    ...rest
  } = checkOptions(given, names)
  const options = toSettings(rest)
  const settings = {
    markBase: checkBoolean(markBase, 'markBase'),
    normalize: checkBoolean(normalize, 'normalize'),
    followRenames: checkBoolean(followRenames, 'followRenames'),
    baseRuns: checkInteger(baseRuns, 'baseRuns', 1, 2 ** 31),
    nextRuns: checkInteger(nextRuns, 'nextRuns', 1, 2 ** 31),
  }
  return {
    sources: [base, next].map(argument),
    request: { options, settings, baseCount: 1, maxBytes: options.maxBytes },
  }
}

/**
 * @param {T.Source} base
 * @param {T.Source} next
 * @param {T.DiffOptions} [options]
 * @returns {ProfileReader}
 */
function diff(base, next, options) {
  const { sources, request } = diffPlan(base, next, options)
  return new ProfileReader(hold(read(binding.diff, sources, request)))
}

/**
 * @param {T.Source} base
 * @param {T.Source} next
 * @param {T.DiffOptions} [options]
 * @returns {Promise<ProfileReader>}
 */
async function diffAsync(base, next, options) {
  const { sources, request } = diffPlan(base, next, options)
  return new ProfileReader(hold(await readAsync(binding.diffAsync, sources, request)))
}

module.exports = { compare, compareAsync, diff, diffAsync }
