// The queries that rank rows, and their answers.
'use strict'

const { checkChoice, checkInteger, checkOptions, checkString } = require('../arguments.js')

/** @import * as T from './types.js' */
/** @import { Questions, Ranking, Row } from '../native/types.js' */

/** @param {unknown} name */
const column = name => ({ sampleType: name === undefined ? undefined : checkString(name, 'sampleType') })

/**
 * @param {unknown} limit
 * @returns {number}
 */
const checkLimit = (limit = Infinity) => Math.min(checkInteger(limit, 'limit', 0, Infinity), Number.MAX_SAFE_INTEGER)

/** @param {T.TopOptions | undefined} options */
function topQuery(options) {
  const {
    sampleType,
    by = 'function',
    sort = 'flat',
    limit,
  } = checkOptions(options, ['sampleType', 'sort', 'limit', 'by'])
  return {
    ...column(sampleType),
    by: checkString(by, 'by'),
    sort: checkChoice(sort, 'sort', ['flat', 'cum']),
    limit: checkLimit(limit),
  }
}

/**
 * @param {unknown} name
 * @param {T.CallOptions | undefined} options
 */
function callQuery(name, options) {
  const { sampleType, limit } = checkOptions(options, ['sampleType', 'limit'])
  return { ...column(sampleType), name: checkString(name, 'name'), limit: checkLimit(limit) }
}

/**
 * @param {string[]} texts
 * @param {Row} row
 * @returns {T.TopRow}
 */
function toRow(texts, row) {
  const [name, file, line, flat, cum] = [texts[row.name], texts[row.file], row.line, BigInt(row.flat), BigInt(row.cum)]
  return file
    ? { name, flat, cum, file, line }
    : row.files
      ? { name, flat, cum, files: row.files }
      : { name, flat, cum }
}

/**
 * Each note starts with the file that it is about.
 * @param {string[]} notes
 * @param {string[]} files
 * @returns {string[]}
 */
function notesOn(notes, files) {
  const shown = new Set(notes.length > 0 ? files : [])
  return notes.filter(note => Array.from(note.matchAll(/ in /g)).some(({ index }) => shown.has(note.slice(0, index))))
}

/**
 * A line's name is joined here, where that copies no text.
 * @param {Ranking} ranking
 * @param {{ by: string }} query
 * @returns {T.Ranking}
 */
function toRanking({ count, rows, texts, notes }, { by }) {
  return {
    count,
    rows: rows.map(row => {
      const [name, file, line] = [texts[row.name], texts[row.file], row.line]
      if (by === 'line')
        return {
          ...toRow(texts, row),
          name: name + (name && (file || line) ? ' ' : '') + file + (line ? `:${line}` : ''),
        }
      return by === 'function' || by === 'definition'
        ? toRow(texts, row)
        : { name, flat: BigInt(row.flat), cum: BigInt(row.cum) }
    }),
    notes: notesOn(
      notes,
      rows.map(row => texts[row.file]),
    ),
  }
}

/**
 * @param {Questions['labels'][1]} keys
 * @returns {T.LabelKey[]}
 */
function toLabels(keys) {
  return keys
    .map(({ key, total, count, values }) => ({
      key,
      total: BigInt(total),
      count,
      values: values.map(([name, value]) => ({ name, value: BigInt(value) })),
    }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
}

/** @param {T.CallOptions | undefined} options */
function labelsQuery(options) {
  const { sampleType, limit } = checkOptions(options, ['sampleType', 'limit'])
  return { ...column(sampleType), limit: checkLimit(limit) }
}

/**
 * @param {Ranking} ranking
 * @returns {T.Call[]}
 */
const toCalls = ({ rows, texts }) => rows.map(({ name, cum }) => ({ name: texts[name], value: BigInt(cum) }))

module.exports = { callQuery, checkLimit, column, labelsQuery, notesOn, toCalls, toLabels, toRanking, toRow, topQuery }
