// Lays out tables and percentages for a terminal.
'use strict'

const { printable } = require('../printable.js')
const { percent } = require('../units.js')

/** @typedef {Iterable<string | Iterable<string>>} Text In pieces, so that large output is never held whole. */

/** The terminal's code for each style. */
const STYLES = { bold: 1, dim: 2, red: 31, blue: 34 }

/** @typedef {{ text: string, style?: keyof typeof STYLES }} StyledCell */
/** @typedef {string | StyledCell} Cell */

/** A column is padded to its longest cell up to this, so that one huge name does not widen every row. */
const MAX_WIDTH = 60

/**
 * @param {Cell} cell
 * @returns {StyledCell}
 */
function printableCell(cell) {
  return typeof cell === 'string' ? { text: printable(cell) } : { ...cell, text: printable(cell.text) }
}

/**
 * The lines of a table. Each row is made twice, to measure it and to print it, so that none has to be kept.
 * @template Item
 * @param {string[]} heading Empty for none.
 * @param {Item[]} items
 * @param {(item: Item) => Cell[]} toCells
 * @param {string} alignment `l` or `r` for each column.
 * @param {boolean} [colour]
 * @returns {Generator<string>}
 */
function* table(heading, items, toCells, alignment, colour = false) {
  /** @returns {Generator<StyledCell[]>} */
  function* rows() {
    if (heading.length > 0) yield heading.map(text => printableCell({ text, style: 'bold' }))
    for (const item of items) yield toCells(item).map(printableCell)
  }

  /** @type {number[]} */
  const widths = Array(alignment.length).fill(0)
  for (const row of rows()) {
    row.forEach(({ text }, column) => {
      widths[column] = Math.min(Math.max(widths[column], text.length), MAX_WIDTH)
    })
  }

  /**
   * @param {StyledCell} cell
   * @param {number} column
   */
  function pad({ text, style }, column) {
    const gap = ' '.repeat(Math.max(0, widths[column] - text.length))
    const styled = colour && text && style ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text
    return alignment[column] === 'r' ? gap + styled : styled + gap
  }
  for (const row of rows()) yield `${row.map(pad).join('  ').trimEnd()}\n`
}

module.exports = { percent, printable, table }
