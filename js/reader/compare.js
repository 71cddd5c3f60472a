// Compares runs of a program. The statistics are in `src/report/compare`.
'use strict'

const { checkBoolean, checkOptions, isBinary } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { binding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { fromJson } = require('./ask.js')
const { OPEN_OPTIONS, argument, toSettings } = require('./open.js')
const { column } = require('./ranking.js')

/** @import * as T from './types.js' */

/** @param {any} runs @param {string} name @returns {unknown[]} */
function checkRuns (runs, name) {
  const list = typeof runs === 'object' && !isBinary(runs) && runs?.[Symbol.iterator] ? Array.from(runs) : []
  if (list.length === 0) throw wrongType(name, 'a list with a profile for each run', runs)
  return list
}

/** @param {unknown} base @param {unknown} next @param {T.CompareOptions | undefined} given */
function plan (base, next, given) {
  const { sampleType, failAbove = 0.05, normalize = false, ...rest } = checkOptions(given, [...OPEN_OPTIONS, 'sampleType', 'failAbove', 'normalize'])
  if (typeof failAbove !== 'number' || !(failAbove >= 0 && failAbove < Infinity)) throw wrongType('failAbove', 'a share such as 0.05', failAbove)
  const [sides, options] = [[checkRuns(base, 'base'), checkRuns(next, 'next')], toSettings(rest)]
  const settings = { ...column(sampleType), baseRuns: sides[0].length, failAbove, normalize: checkBoolean(normalize, 'normalize') }

  /** @param {ArrayBuffer} json @returns {T.Comparison} */
  function finish (json) {
    /** @type {import('../native/types.js').Comparison} */
    const { type, unit, total, rows: all, warnings } = fromJson(json)
    /** @param {import('../native/types.js').Estimate} estimate @returns {T.Change} */
    const toChange = ({ base, next, low, high, regressed }) => ({ base, next, change: next - base, low, high, regressed })
    const rows = all.map(({ place, estimate }) => ({ ...place, ...toChange(estimate) }))
      .sort((a, b) => Number(b.regressed) - Number(a.regressed) || Math.abs(b.change) - Math.abs(a.change) || b.next - a.next)
    const runs = { base: sides[0].length, next: sides[1].length }
    return { sampleType: { type, unit }, runs, regressed: total.regressed || rows.some(row => row.regressed), total: toChange(total), rows, warnings }
  }
  return { sources: [...sides[0], ...sides[1]].map(argument), request: { options, settings, maxBytes: options.maxBytes }, finish }
}

/** @param {Iterable<T.Source>} base @param {Iterable<T.Source>} next @param {T.CompareOptions} [options] @returns {T.Comparison} */
function compare (base, next, options) {
  const { sources, request, finish } = plan(base, next, options)
  return finish(read(binding.compare, sources, request))
}

/** @param {Iterable<T.Source>} base @param {Iterable<T.Source>} next @param {T.CompareOptions} [options] @returns {Promise<T.Comparison>} */
async function compareAsync (base, next, options) {
  const { sources, request, finish } = plan(base, next, options)
  return finish(await readAsync(binding.compareAsync, sources, request))
}

module.exports = { compare, compareAsync }
