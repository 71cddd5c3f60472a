// What `top` and `diff` share: ranked rows, each with the place of its source.
'use strict'

const path = require('path')
const { narrow } = require('./input.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */

const DEFAULT_LIMIT = 20

/** Shares are of the `whole` before any filter. @param {Reader} unfiltered @param {Flags} flags @param {number} [limit] */
async function rank (unfiltered, flags, limit = flags.limit ?? DEFAULT_LIMIT) {
  const { sampleType, sort, by = 'function' } = flags
  const whole = unfiltered.whole(sampleType)
  const reader = narrow(unfiltered, flags)
  progress.update('Adding up')
  const { count, rows } = await reader.rankAsync({ sampleType, sort, by, limit })
  return { reader, by, sampleType: reader.sampleTypes[columnOf(reader, flags)], total: reader.total(sampleType), whole, count, rows }
}

/** @param {Reader} reader @param {Flags} flags @returns {number} */
function columnOf (reader, { sampleType = reader.defaultSampleType }) {
  return sampleType === undefined ? 0 : reader.getSampleValueIndex(sampleType)
}

/** `file:line`, from the working folder if the file is under it. @param {{ file?: string, line?: number }} row @returns {import('./text.js').Cell} */
function placeCell ({ file = '', line }) {
  const folder = process.cwd() + path.sep
  const local = file.replace(/^file:\/\//, '')
  return { text: (local.startsWith(folder) ? local.slice(folder.length) : file) + (line ? `:${line}` : ''), style: 'dim' }
}

/** @param {number} shown @param {number} count @returns {string} */
function remainder (shown, count) {
  return shown < count ? `… and ${count - shown} more; --limit all shows them\n` : ''
}

module.exports = { DEFAULT_LIMIT, columnOf, placeCell, rank, remainder }
