// The queries that rank rows, and their answers.
'use strict'

const { checkChoice, checkInteger, checkOptions, checkString } = require('../arguments.js')

/** @import * as T from './types.js' */
/** @import { Ranking } from '../native/types.js' */

/** @param {unknown} name */
const column = name => ({ sampleType: name === undefined ? undefined : checkString(name, 'sampleType') })

/** @param {unknown} limit @returns {number} */
const checkLimit = (limit = Infinity) => Math.min(checkInteger(limit, 'limit', 0, Infinity), Number.MAX_SAFE_INTEGER)

/** @param {T.TopOptions | undefined} options */
function topQuery (options) {
  const { sampleType, by = 'function', sort = 'flat', limit } = checkOptions(options, ['sampleType', 'sort', 'limit', 'by'])
  return { ...column(sampleType), by: checkString(by, 'by'), sort: checkChoice(sort, 'sort', ['flat', 'cum']), limit: checkLimit(limit) }
}

/** @param {unknown} name @param {T.CallOptions | undefined} options */
function callQuery (name, options) {
  const { sampleType, limit } = checkOptions(options, ['sampleType', 'limit'])
  return { ...column(sampleType), name: checkString(name, 'name'), limit: checkLimit(limit) }
}

/** A line's name is joined here, where that copies no text. @param {Ranking} ranking @param {{ by: string }} query @returns {T.Ranking} */
function toRanking ({ count, rows, texts }, { by }) {
  return {
    count,
    rows: rows.map(row => {
      const [name, file, line, flat, cum] = [texts[row.name], texts[row.file], row.line, BigInt(row.flat), BigInt(row.cum)]
      if (by === 'line') return { name: name + (name && (file || line) ? ' ' : '') + file + (line ? `:${line}` : ''), flat, cum }
      return by === 'function' && file ? { name, flat, cum, file, line } : { name, flat, cum }
    }),
  }
}

/** @param {Ranking} ranking @returns {T.Call[]} */
const toCalls = ({ rows, texts }) => rows.map(({ name, cum }) => ({ name: texts[name], value: BigInt(cum) }))

module.exports = { callQuery, column, toCalls, toRanking, topQuery }
