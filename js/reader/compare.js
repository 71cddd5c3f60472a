// Compares two versions of a program. The pairing and the statistics are in `src/report/compare`.
'use strict'

const { checkBoolean, checkInteger, checkOptions, isBinary } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { binding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { fromJson } = require('./ask.js')
const { OPEN_OPTIONS, argument, hold, toSettings } = require('./open.js')
const { ProfileReader } = require('./reader.js')
const { checkSampleType } = require('./rows.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import * as T from './types.js' */

const COMPARE_OPTIONS = /** @type {const} */ ([...OPEN_OPTIONS, 'sampleType', 'failAbove', 'normalize', 'exact'])
const DIFF_OPTIONS = /** @type {const} */ ([
  ...OPEN_OPTIONS,
  'markBase',
  'normalize',
  'followRenames',
  'baseRuns',
  'nextRuns',
])
/** The most runs that one side of a difference may be the sum of. */
const MAX_RUNS = 2 ** 31

/**
 * @param {Iterable<unknown>} runs
 * @param {string} name
 * @returns {unknown[]}
 */
function checkRuns(runs, name) {
  const isList = typeof runs === 'object' && !isBinary(runs) && Boolean(runs?.[Symbol.iterator])
  const list = isList ? Array.from(runs) : []
  if (list.length === 0) throw wrongType(name, 'a list with a profile for each run', runs)
  return list
}

/**
 * Checks the arguments of `compare`, and returns those of the binding.
 * @param {Iterable<unknown>} base
 * @param {Iterable<unknown>} next
 * @param {T.CompareOptions | undefined} given
 */
function comparePlan(base, next, given) {
  const {
    sampleType,
    failAbove = 0.05,
    normalize = false,
    exact = false,
    ...rest
  } = checkOptions(given, COMPARE_OPTIONS)
  if (typeof failAbove !== 'number' || !(failAbove >= 0 && failAbove < Infinity)) {
    throw wrongType('failAbove', 'a share such as 0.05', failAbove)
  }
  const baseRuns = checkRuns(base, 'base')
  const nextRuns = checkRuns(next, 'next')
  const options = toSettings(rest)
  /** @type {Rust.GateSettings} */
  const settings = {
    sampleType: checkSampleType(sampleType),
    failAbove,
    normalize: checkBoolean(normalize, 'normalize'),
    exact: checkBoolean(exact, 'exact'),
  }
  const request = { ...options, settings, baseCount: baseRuns.length }
  return { sources: [...baseRuns, ...nextRuns].map(argument), request }
}

/**
 * @param {ArrayBuffer} json
 * @returns {Rust.Comparison}
 */
const toComparison = json => fromJson(json)

/**
 * @param {Iterable<T.Source>} base
 * @param {Iterable<T.Source>} next
 * @param {T.CompareOptions} [options]
 * @returns {T.Comparison}
 */
function compare(base, next, options) {
  const { sources, request } = comparePlan(base, next, options)
  return toComparison(read(binding.compare, sources, request))
}

/**
 * @param {Iterable<T.Source>} base
 * @param {Iterable<T.Source>} next
 * @param {T.CompareOptions} [options]
 * @returns {Promise<T.Comparison>}
 */
async function compareAsync(base, next, options) {
  const { sources, request } = comparePlan(base, next, options)
  return toComparison(await readAsync(binding.compareAsync, sources, request))
}

/**
 * Checks the arguments of `diff`, and returns those of the binding.
 * @param {unknown} base
 * @param {unknown} next
 * @param {T.DiffOptions | undefined} given
 */
function diffPlan(base, next, given) {
  const {
    markBase = false,
    normalize = false,
    followRenames = false,
    baseRuns = 1,
    nextRuns = 1,
    ...rest
  } = checkOptions(given, DIFF_OPTIONS)
  const options = toSettings(rest)
  /** @type {Rust.Subtraction} */
  const settings = {
    markBase: checkBoolean(markBase, 'markBase'),
    normalize: checkBoolean(normalize, 'normalize'),
    followRenames: checkBoolean(followRenames, 'followRenames'),
    baseRuns: checkInteger(baseRuns, 'baseRuns', 1, MAX_RUNS),
    nextRuns: checkInteger(nextRuns, 'nextRuns', 1, MAX_RUNS),
  }
  return {
    sources: [base, next].map(argument),
    request: { ...options, settings, baseCount: 1 },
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
