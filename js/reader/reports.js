// Reports with all their detail. `ProfileReader` returns part of it, and the command line prints the rest.
'use strict'

const { checkChoice, checkInteger, checkOptions, checkString } = require('../arguments.js')
const { binding, native, nativeAsync } = require('../native/binding.js')
const { fromJson } = require('./results.js')
const { idOf } = require('./source.js')

/** @import * as T from './types.js' */
/** @typedef {T.TopRow & { fileIndex: number, line: number }} Row With the place of its heaviest line. */
/** @typedef {{ count: number, rows: Row[] }} Table `count` is the number of rows before the limit. */

/**
 * Calls the binary on a reader. The other arguments have been checked.
 * @param {object} reader @param {string} name @param {unknown[]} args @returns {any}
 */
function ask (reader, name, ...args) {
  const id = idOf(reader)
  return native(() => binding[name](id, ...args))
}

/** @param {object} reader @param {string} name @param {unknown[]} args @returns {Promise<any>} */
function askAsync (reader, name, ...args) {
  const id = idOf(reader)
  return nativeAsync(() => binding[name](id, ...args))
}

/** @param {unknown} name @returns {string | undefined} */
function checkSampleType (name) {
  return name === undefined ? undefined : checkString(name, 'sampleType')
}

/** @param {object} reader @param {unknown} sampleType @returns {number} */
function columnOf (reader, sampleType) {
  return ask(reader, 'readerColumn', checkSampleType(sampleType))
}

/** @param {unknown} limit @returns {number} */
const checkLimit = (limit = Infinity) => checkInteger(limit, 'limit', 0, Infinity)

/** @param {ArrayBuffer} json @returns {Table} */
function toTable (json) {
  /** @type {[number, Array<[string, string, string, number, number]>]} */
  const [count, rows] = fromJson(json)
  return {
    count,
    rows: rows.map(([name, flat, cum, fileIndex, line]) => ({ name, flat: BigInt(flat), cum: BigInt(cum), fileIndex, line })),
  }
}

/** @param {object} reader @param {T.TopOptions | undefined} options @returns {unknown[]} */
function topArguments (reader, options) {
  const { sampleType, by = 'function', sort = 'flat', limit } = checkOptions(options, ['sampleType', 'sort', 'limit', 'by'])
  const byCum = checkChoice(sort, 'sort', ['flat', 'cum']) === 'cum'
  return [columnOf(reader, sampleType), checkString(by, 'by'), byCum, checkLimit(limit)]
}

/** @param {object} reader @param {T.TopOptions} [options] @returns {Table} */
function top (reader, options) {
  return toTable(ask(reader, 'readerTop', ...topArguments(reader, options)))
}

/** @param {object} reader @param {T.TopOptions} [options] @returns {Promise<Table>} */
async function topAsync (reader, options) {
  return toTable(await askAsync(reader, 'readerTopAsync', ...topArguments(reader, options)))
}

/** @param {object} reader @param {string} name @param {boolean} callers @param {T.CallOptions} [options] @returns {T.Call[]} */
function calls (reader, name, callers, options) {
  const { sampleType, limit } = checkOptions(options, ['sampleType', 'limit'])
  const json = ask(reader, 'readerCalls', columnOf(reader, sampleType), checkString(name, 'name'), callers, checkLimit(limit))
  return toTable(json).rows.map(({ name, cum }) => ({ name, value: cum }))
}

/** @param {[string, string]} pair @returns {T.SampleType} */
const toSampleType = ([type, unit]) => ({ type, unit })

/** @param {object} reader @returns {T.SampleType[]} */
function sampleTypes (reader) {
  return fromJson(ask(reader, 'readerSampleTypes')).map(toSampleType)
}

/** @param {object} reader @returns {T.ProfileInfo} */
function info (reader) {
  const [format, compression, sections, counts, numbers, periodType, comments, labelKeys] = fromJson(ask(reader, 'readerInfo'))
  const [samples, locations, functions, mappings, strings] = counts
  const [timeNanos, durationNanos, period] = numbers.map(BigInt)
  return {
    format,
    compression: compression ?? undefined,
    counts: { samples, locations, functions, mappings, strings },
    timeNanos,
    durationNanos,
    periodType: periodType ? toSampleType(periodType) : undefined,
    period,
    comments,
    labelKeys,
    sections: sections.map((/** @type {[string, number]} */ [name, entries]) => ({ name, entries })),
  }
}

module.exports = { ask, askAsync, calls, checkSampleType, columnOf, info, sampleTypes, top, topAsync }
