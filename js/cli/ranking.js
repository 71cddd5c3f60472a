// What the reports share: ranked rows, each with the place of its source.
'use strict'

const path = require('path')
const { noteWarnings } = require('./input.js')
const { narrow } = require('./narrow.js')
const progress = require('./progress.js')
const { percent, printable } = require('./text.js')
const { formatValue } = require('../units.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */

const DEFAULT_LIMIT = 20

/**
 * @param {Reader} unfiltered
 * @param {Flags} flags
 * @param {number} [limit]
 */
async function rank(unfiltered, flags, limit = flags.limit ?? DEFAULT_LIMIT) {
  const [{ sampleType, sort, by = 'function' }, subject] = [flags, examine(unfiltered, flags)]
  const { count, rows, notes } = await subject.reader.rankAsync({ sampleType, sort, by, limit })
  noteWarnings(notes.slice(0, 3))
  return { ...subject, by, count, rows }
}

/**
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {number}
 */
function columnOf(reader, { sampleType = reader.defaultSampleType }) {
  return sampleType === undefined ? 0 : reader.getSampleValueIndex(sampleType)
}

/**
 * From the working folder if it is under that.
 * @param {string} file
 * @returns {string}
 */
function shortPath(file) {
  const folder = process.cwd() + path.sep
  const local = file.replace(/^file:\/\//, '')
  return local.startsWith(folder) ? local.slice(folder.length) : file
}

/**
 * @param {{ file?: string, line?: number, files?: number }} row
 * @returns {string}
 */
const placeOf = ({ file = '', line, files }) =>
  files ? `(in ${files} files)` : shortPath(file) + (line ? `:${line}` : '')

/**
 * A line's name holds its place already.
 * @param {Parameters<typeof placeOf>[0]} row
 * @param {string} [by]
 * @returns {import('./text.js').Cell}
 */
const placeCell = (row, by) => ({ text: by === 'line' ? '' : placeOf(row), style: 'dim' })

/**
 * What the reports on one profile share. Shares are of the whole, before any filter.
 * @param {Reader} unfiltered
 * @param {Flags} flags
 */
function examine(unfiltered, flags) {
  const [whole, reader] = [unfiltered.whole(flags.sampleType), narrow(unfiltered, flags)]
  const [sampleType, total] = [reader.sampleTypes[columnOf(reader, flags)], reader.total(flags.sampleType)]
  progress.update('Adding up')
  return {
    reader,
    sampleType,
    total,
    whole,
    heading: `Total ${printable(sampleType.type)}: ${formatValue(total, sampleType.unit)}\n`,
    /** @param {bigint} value */
    amount: value => [formatValue(value, sampleType.unit), percent(value, whole)],
  }
}

/**
 * @param {number} shown
 * @param {number} count
 * @returns {string}
 */
function remainder(shown, count) {
  return shown < count ? `… and ${count - shown} more; --limit all shows them\n` : ''
}

module.exports = { DEFAULT_LIMIT, examine, placeCell, placeOf, rank, remainder, shortPath }
