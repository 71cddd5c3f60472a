// Text for a terminal.
'use strict'

/** Control characters, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

/** @param {string} character @returns {string} */
const escape = character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`

/** @param {string} text @returns {string} */
function printable (text) {
  return text.replace(UNSAFE, escape)
}

/** Bigints become decimal strings, which no parser rounds. @param {unknown} value @returns {string} */
function json (value) {
  const text = JSON.stringify(value, (_, member) => typeof member === 'bigint' ? String(member) : member, 2)
  return `${text.replace(UNSAFE, character => character === '\n' ? character : escape(character))}\n`
}

const STYLES = { bold: 1, dim: 2, red: 31, blue: 34 }

/** @typedef {string | { text: string, style?: keyof typeof STYLES }} Cell */

/** A column is padded to its longest cell up to this, so that one huge name does not widen every row. */
const MAX_WIDTH = 60

/**
 * @param {Cell[][]} rows
 * @param {string} alignment `l` or `r` for each column.
 * @param {boolean} [colour]
 * @returns {string}
 */
function table (rows, alignment, colour = false) {
  const texts = rows.map(row => row.map(cell => printable(typeof cell === 'string' ? cell : cell.text)))
  const widths = [...alignment].map((_, at) => texts.reduce((width, row) => Math.max(width, row[at]?.length ?? 0), 0))
  return texts.map((row, number) => row.map((text, at) => {
    const cell = rows[number][at]
    const gap = ' '.repeat(Math.max(0, Math.min(widths[at], MAX_WIDTH) - text.length))
    const styled = colour && text && typeof cell !== 'string' && cell.style ? `\x1b[${STYLES[cell.style]}m${text}\x1b[0m` : text
    return alignment[at] === 'r' ? gap + styled : styled + gap
  }).join('  ').trimEnd() + '\n').join('')
}

/** @param {string[]} names @returns {Cell[]} */
const heading = names => names.map(text => ({ text, style: 'bold' }))

/** @param {number | bigint} part @param {number | bigint} whole @returns {string} */
function percent (part, whole) {
  return Number(whole) === 0 ? '-' : `${(100 * Number(part) / Number(whole)).toFixed(1)}%`
}

module.exports = { heading, json, percent, printable, table }
