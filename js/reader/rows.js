// What the reports have in common: two of their options, their rows and their notes.
'use strict'

const { checkInteger, checkString } = require('../arguments.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import * as T from './types.js' */

/**
 * @param {unknown} name
 * @returns {string | undefined} Undefined stands for the default sample type.
 */
function checkSampleType(name) {
  return name === undefined ? undefined : checkString(name, 'sampleType')
}

/**
 * @param {unknown} limit
 * @returns {number} Finite, so that it survives JSON.
 */
function checkLimit(limit = Infinity) {
  return Math.min(checkInteger(limit, 'limit', 0, Infinity), Number.MAX_SAFE_INTEGER)
}

/**
 * A function's row, with its place if it has just one.
 * @param {string[]} texts
 * @param {Rust.Row} row
 * @returns {T.TopRow}
 */
function toRow(texts, row) {
  const name = texts[row.name]
  const file = texts[row.file]
  const flat = BigInt(row.flat)
  const cum = BigInt(row.cum)
  if (file) return { name, flat, cum, file, line: row.line }
  if (row.files) return { name, flat, cum, files: row.files }
  return { name, flat, cum }
}

/**
 * @param {string[]} texts
 * @param {Rust.FunctionPlace} place
 * @returns {T.FunctionPlace}
 */
function toFunctionPlace(texts, { name, file, line, owner }) {
  return { name: texts[name], file: texts[file], line, owner: texts[owner] }
}

/**
 * Sorts rows in place by their weight without its sign, and then by name.
 * @template {{ name: string }} Row
 * @param {Row[]} rows
 * @param {(row: Row) => bigint} weight
 * @returns {Row[]}
 */
function heaviestFirst(rows, weight) {
  /** @param {Row} row */
  const size = row => Math.abs(Number(weight(row)))
  return rows.sort((a, b) => size(b) - size(a) || Number(a.name > b.name) - Number(a.name < b.name))
}

/**
 * The messages of the notes that are about one of some files.
 * @param {import('../generated/rust-types.js').LineNote[]} notes
 * @param {string[]} files
 * @returns {string[]}
 */
function notesOn(notes, files) {
  const shown = new Set(files)
  return notes.filter(({ file }) => file !== null && shown.has(file)).map(({ message }) => message)
}

module.exports = { checkLimit, checkSampleType, heaviestFirst, notesOn, toFunctionPlace, toRow }
