// What `top` and `diff` share: ranked rows, each with the place of its source.
'use strict'

const path = require('path')
const { ask, columnOf, topAsync } = require('../reader/reports.js')
const { narrow } = require('./input.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */
/** @typedef {{ name: string, flat: bigint, cum: bigint, file?: string, line?: number }} Row */

const DEFAULT_LIMIT = 20

/** Shares are of the `whole` before any filter. @param {Reader} unfiltered @param {Flags} flags @param {number} [limit] */
async function rank (unfiltered, flags, limit = flags.limit ?? DEFAULT_LIMIT) {
  const { sampleType, sort, by = 'function' } = flags
  const column = columnOf(unfiltered, sampleType)
  const reader = narrow(unfiltered, flags)
  progress.update('Adding up')
  const { count, rows } = await topAsync(reader, { sampleType, sort, by, limit })
  const files = new Map(Array.from(new Set(rows.map(row => row.fileIndex)), index => [index, reader.getStringByIndex(index)]))
  return {
    reader,
    by,
    sampleType: reader.sampleTypes[column],
    total: reader.total(sampleType),
    whole: BigInt(ask(unfiltered, 'readerWhole', column)),
    count,
    /** @type {Row[]} */
    rows: rows.map(({ name, flat, cum, fileIndex, line }) => {
      const file = by === 'function' && files.get(fileIndex)
      return { name, flat, cum, ...file && { file, line } }
    }),
  }
}

/** `file:line`, from the working folder if the file is under it. @param {{ file?: string, line?: number }} row @returns {string} */
function placeOf ({ file = '', line }) {
  const folder = process.cwd() + path.sep
  const local = file.replace(/^file:\/\//, '')
  return (local.startsWith(folder) ? local.slice(folder.length) : file) + (line ? `:${line}` : '')
}

/** @param {number} shown @param {number} count @returns {string} */
function remainder (shown, count) {
  return shown < count ? `… and ${count - shown} more; --limit all shows them\n` : ''
}

module.exports = { DEFAULT_LIMIT, placeOf, rank, remainder }
