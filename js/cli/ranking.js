// What the reports with ranked rows share: their totals, and how they show an amount and a place in the source.
'use strict'

const path = require('path')
const { Selection } = require('../selection.js')
const { reportFilter } = require('./narrow.js')
const { UserError, isLibraryError } = require('./errors.js')
const progress = require('./progress.js')
const { percent, printable } = require('./text.js')
const { noteNewWarnings, noteWarnings } = require('./warnings.js')
const { formatValue } = require('../units.js')

/** @import { Flags } from './types.js' */
/** @import { Reader } from './input.js' */
/** @import { SampleType } from '../reader/types.js' */

/**
 * A filtered profile, and what every report says of it.
 * @typedef {object} Subject
 * @property {Reader} reader What the filters left.
 * @property {SampleType} sampleType
 * @property {bigint} total Of what the filters left.
 * @property {bigint} whole What shares are measured against. No filter changes it.
 * @property {bigint | undefined} idle The idle time that was left out, if any was.
 * @property {string} heading
 * @property {Amount} amount
 */

/** @typedef {(value: bigint) => [quantity: string, share: string]} Amount Shows a value, such as `1.2 s` and `40%`. */

/** @typedef {{ file?: string, line?: number, files?: number }} RowPlace */

const DEFAULT_LIMIT = 20
const MAX_NOTES = 3

/**
 * The line that says how much idle time a report leaves out.
 * @param {string} quantity
 */
const describeIdle = quantity => `Idle: ${quantity}, left out; --idle shows it\n`

/**
 * Applies the filter flags, leaves out idle time unless it is asked for, and adds up what is left.
 * @param {Reader} unfiltered
 * @param {Flags} flags
 * @returns {Subject}
 */
function examine(unfiltered, flags) {
  const filter = reportFilter(unfiltered, flags)
  const selection = new Selection(unfiltered, filter)
  const reader = selection.kept
  const whole = selection.all.whole(flags.sampleType)
  const sampleType = reader.sampleTypes[columnOf(reader, flags)]
  const total = reader.total(flags.sampleType)
  const idle = selection.idle(flags.sampleType) || undefined
  // The heading says it better when only idle samples match.
  const isAllIdle = idle !== undefined && reader.getSampleCount() === 0
  if (filter && !isAllIdle) noteNewWarnings(reader, [unfiltered])
  const idleLine = idle ? describeIdle(formatValue(idle, sampleType.unit)) : ''
  progress.update('Adding up')
  return {
    reader,
    sampleType,
    total,
    whole,
    idle,
    heading: `Total ${printable(sampleType.type)}: ${formatValue(total, sampleType.unit)}\n${idleLine}`,
    amount: value => [formatValue(value, sampleType.unit), percent(value, whole)],
  }
}

/**
 * The position of the chosen sample type among a sample's values.
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {number}
 */
function columnOf(reader, { sampleType = reader.defaultSampleType }) {
  return sampleType === undefined ? 0 : reader.getSampleValueIndex(sampleType)
}

/**
 * `examine`, with the heaviest rows. `count` is their number before the limit.
 * @param {Reader} unfiltered
 * @param {Flags} flags
 */
async function rank(unfiltered, flags) {
  const { sampleType, sort, by = 'function', limit = DEFAULT_LIMIT } = flags
  const subject = examine(unfiltered, flags)
  const { count, rows, notes } = await subject.reader.rankAsync({ sampleType, sort, by, limit })
  noteWarnings(notes.slice(0, MAX_NOTES))
  return { ...subject, by, count, rows }
}

/**
 * Adds advice to the error for a pattern that matches no function, since one that only ever waited is left out.
 * @param {unknown} error
 * @param {bigint | undefined} idle
 * @returns {unknown}
 */
function withIdleHint(error, idle) {
  if (!idle || !isLibraryError(error) || error.code !== 'ERR_PPROF_NOT_FOUND') return error
  return new UserError(`${error.message} (idle time is left out; --idle shows it)`)
}

/**
 * An amount inside a sentence, such as `1.2 s (40%)`.
 * @param {ReturnType<Amount>} amount
 */
const inWords = ([quantity, share]) => `${quantity} (${share})`

/**
 * A file's path from the working folder, if it is under that.
 * @param {string} file
 * @returns {string}
 */
function shortPath(file) {
  const folder = process.cwd() + path.sep
  const local = file.replace(/^file:\/\//, '')
  return local.startsWith(folder) ? local.slice(folder.length) : file
}

/**
 * @param {RowPlace} row
 * @returns {string} Such as `src/app.js:12`.
 */
function placeOf({ file = '', line, files }) {
  if (files) return `(in ${files} files)`
  return line ? `${shortPath(file)}:${line}` : shortPath(file)
}

/**
 * The cell with a row's place. It is empty in a ranking by line, whose names hold their places already.
 * @param {RowPlace} row
 * @param {string} [by]
 * @returns {import('./text.js').Cell}
 */
const placeCell = (row, by) => ({ text: by === 'line' ? '' : placeOf(row), style: 'dim' })

/**
 * The line under a table that the limit has cut short.
 * @param {number} shown
 * @param {number} count
 * @returns {string}
 */
function remainder(shown, count) {
  return shown < count ? `… and ${count - shown} more; --limit all shows them\n` : ''
}

module.exports = {
  DEFAULT_LIMIT,
  describeIdle,
  examine,
  inWords,
  placeCell,
  placeOf,
  rank,
  remainder,
  shortPath,
  withIdleHint,
}
