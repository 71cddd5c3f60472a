// The reports that rank rows: `top`, `callers`, `callees` and `labels`. Each turns options into a request, and
// the answer into what users get.
'use strict'

const { checkChoice, checkOptions, checkString } = require('../arguments.js')
const { checkLimit, checkSampleType, notesOn, toRow } = require('./rows.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import * as T from './types.js' */

/**
 * @param {T.TopOptions | undefined} given
 * @returns {Rust.TopRequest}
 */
function topRequest(given) {
  const {
    sampleType,
    by = 'function',
    sort = 'flat',
    limit,
  } = checkOptions(given, ['sampleType', 'sort', 'limit', 'by'])
  return {
    sampleType: checkSampleType(sampleType),
    by: checkString(by, 'by'),
    sort: checkChoice(sort, 'sort', ['flat', 'cum']),
    limit: checkLimit(limit),
  }
}

/**
 * Names a line as `function file:line`, without the parts that are unknown. This is done here and not in Rust,
 * since V8 joins strings without copying them.
 * @param {string[]} texts
 * @param {Rust.Row} row
 * @returns {string}
 */
function nameOfLine(texts, row) {
  const name = texts[row.name]
  const place = row.line ? `${texts[row.file]}:${row.line}` : texts[row.file]
  return name && place ? `${name} ${place}` : name + place
}

/**
 * @param {Rust.Ranking} ranking
 * @param {Rust.TopRequest} request
 * @returns {T.Ranking}
 */
function toRanking({ count, rows, texts, notes }, { by }) {
  /**
   * @param {Rust.Row} row
   * @returns {T.TopRow}
   */
  function toTopRow(row) {
    if (by === 'line') return { ...toRow(texts, row), name: nameOfLine(texts, row) }
    if (by === 'function' || by === 'definition') return toRow(texts, row)
    return { name: texts[row.name], flat: BigInt(row.flat), cum: BigInt(row.cum) }
  }
  const files = rows.map(row => texts[row.file])
  return { count, rows: rows.map(toTopRow), notes: notesOn(notes, files) }
}

/**
 * @param {unknown} name
 * @param {T.CallOptions | undefined} options
 * @returns {Rust.CallersRequest & Rust.CalleesRequest}
 */
function callsRequest(name, options) {
  const { sampleType, limit } = checkOptions(options, ['sampleType', 'limit'])
  return { sampleType: checkSampleType(sampleType), name: checkString(name, 'name'), limit: checkLimit(limit) }
}

/**
 * @param {Rust.Ranking} ranking
 * @returns {T.Call[]}
 */
function toCalls({ rows, texts }) {
  return rows.map(({ name, cum }) => ({ name: texts[name], value: BigInt(cum) }))
}

/**
 * @param {T.CallOptions | undefined} options
 * @returns {Rust.LabelsRequest}
 */
function labelsRequest(options) {
  const { sampleType, limit } = checkOptions(options, ['sampleType', 'limit'])
  return { sampleType: checkSampleType(sampleType), limit: checkLimit(limit) }
}

/**
 * @param {Rust.LabelKey[]} answer
 * @returns {T.LabelKey[]} In the order of their keys.
 */
function toLabels(answer) {
  const keys = answer.map(({ key, total, count, values }) => ({
    key,
    total: BigInt(total),
    count,
    values: values.map(([name, value]) => ({ name, value: BigInt(value) })),
  }))
  return keys.sort((a, b) => (a.key < b.key ? -1 : 1))
}

module.exports = { callsRequest, labelsRequest, toCalls, toLabels, toRanking, topRequest }
