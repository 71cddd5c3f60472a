// The summary of a profile: the answers to several questions, which between them say what is wrong with a program.
'use strict'

const { checkOptions } = require('../arguments.js')
const { ask, askAsync } = require('./ask.js')
const { checkFilter } = require('./filter.js')
const { checkLimit, checkSampleType, toFunctionPlace } = require('./rows.js')
const { Selection } = require('../selection.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import * as T from './types.js' */
/** @typedef {T.ProfileReader} Reader */

/**
 * The parts that take long to work out.
 * @typedef {object} Parts
 * @property {T.Ranking} owners
 * @property {Rust.OwnCode} ownCode
 * @property {T.Stalls | undefined} stalls
 */

const DEFAULT_LIMIT = 5

/**
 * Checks the options, and makes the arguments for each part. The caller closes `selection`.
 * @param {Reader} reader
 * @param {T.SummaryOptions | undefined} given
 */
function plan(reader, given) {
  const { sampleType: name, limit = DEFAULT_LIMIT, filter } = checkOptions(given, ['sampleType', 'limit', 'filter'])
  const request = { sampleType: checkSampleType(name), limit: checkLimit(limit) }
  return {
    sampleType: reader.sampleTypes[ask(reader, 'column', { sampleType: request.sampleType })],
    request,
    ownersOptions: { sampleType: request.sampleType, by: 'package' },
    // A wait that blocks the event loop is a stall, whether or not idle time is shown.
    stallsOptions: ask(reader, 'hasTimeOrder', {}) ? { limit, filter: { ...filter, idle: true } } : undefined,
    selection: new Selection(reader, filter === undefined ? undefined : checkFilter(filter)),
  }
}

/**
 * @param {Rust.OwnCode} answer
 * @returns {T.OwnFunction[]}
 */
function toFunctions({ functions, texts }) {
  /** @param {[Rust.FunctionPlace, Rust.Big]} call */
  const toCall = ([place, value]) => ({ ...toFunctionPlace(texts, place), value: BigInt(value) })
  return functions.map(({ place, value, flat, lines, callers, callees }) => ({
    ...toFunctionPlace(texts, place),
    value: BigInt(value),
    flat: BigInt(flat),
    lines: lines.map(([line, value]) => ({ line, value: BigInt(value) })),
    callers: callers.map(toCall),
    callees: callees.map(toCall),
  }))
}

/**
 * The parts that are quick to work out.
 * @param {ReturnType<typeof plan>} plan
 */
function totalsOf({ sampleType, request: { sampleType: name }, selection }) {
  const { kept, all } = selection
  return {
    sampleType,
    total: kept.total(name),
    whole: all.whole(name),
    idle: selection.idle(name),
    garbageCollection: BigInt(ask(kept, 'stateTotal', { state: 'collectingGarbage', sampleType: name })),
    warnings: kept.warnings,
  }
}

/**
 * @param {ReturnType<typeof totalsOf>} totals
 * @param {Parts} parts
 * @returns {T.Summary}
 */
function assemble(totals, { owners, ownCode, stalls }) {
  const summary = { ...totals, owners: owners.rows, hasProject: ownCode.hasProject, functions: toFunctions(ownCode) }
  return stalls ? { ...summary, stalls } : summary
}

/**
 * @param {Reader} reader
 * @param {T.SummaryOptions | undefined} options
 * @returns {T.Summary}
 */
function summary(reader, options) {
  const planned = plan(reader, options)
  const { selection, request, ownersOptions, stallsOptions } = planned
  try {
    return assemble(totalsOf(planned), {
      owners: selection.kept.rank(ownersOptions),
      ownCode: ask(selection.kept, 'ownCode', request),
      stalls: stallsOptions && reader.stalls(stallsOptions),
    })
  } finally {
    selection.close()
  }
}

/**
 * @param {Reader} reader
 * @param {T.SummaryOptions | undefined} options
 * @returns {Promise<T.Summary>}
 */
async function summaryAsync(reader, options) {
  const planned = plan(reader, options)
  const { selection, request, ownersOptions, stallsOptions } = planned
  try {
    // The totals come first, since the caller may close the reader while the tasks run.
    const totals = totalsOf(planned)
    const [owners, ownCode, stalls] = await Promise.all([
      selection.kept.rankAsync(ownersOptions),
      askAsync(selection.kept, 'ownCode', request),
      stallsOptions && reader.stallsAsync(stallsOptions),
    ])
    return assemble(totals, { owners, ownCode, stalls })
  } finally {
    selection.close()
  }
}

module.exports = { summary, summaryAsync }
