// Text for a terminal.
'use strict'

const { printable } = require('../printable.js')

/** @typedef {Iterable<string | Iterable<string>>} Text In pieces, so that large output is never held whole. */

/**
 * Bigints become decimal strings, which no parser rounds.
 * @param {any} value
 * @param {string} [margin]
 * @returns {Generator<string>}
 */
function* json(value, margin = '\n') {
  const isList = Array.isArray(value)
  if (
    typeof value !== 'object' ||
    value === null ||
    margin.length > 3 ||
    Object.values(value).every(member => member === undefined)
  ) {
    const text = JSON.stringify(value, (_, member) => (typeof member === 'bigint' ? String(member) : member), 2)
    yield text.split('\n').map(printable).join(margin)
    return
  }
  let separator = isList ? '[' : '{'
  for (const key of isList ? value.keys() : Object.keys(value).filter(key => value[key] !== undefined)) {
    yield `${separator}${margin}  ${isList ? '' : `"${key}": `}`
    yield* json(value[key], `${margin}  `)
    separator = ','
  }
  yield margin + (isList ? ']' : '}')
}

const STYLES = { bold: 1, dim: 2, red: 31, blue: 34 }

/** @typedef {string | { text: string, style?: keyof typeof STYLES }} Cell */

/** A column is padded to its longest cell up to this, so that one huge name does not widen every row. */
const MAX_WIDTH = 60

/**
 * @template T
 * @param {string[]} heading
 * @param {T[]} items
 * @param {(item: T) => Cell[]} toCells
 * @param {string} alignment `l` or `r` for each column.
 * @param {boolean} [colour]
 * @returns {Generator<string>}
 */
function* table(heading, items, toCells, alignment, colour = false) {
  /** @returns {Generator<Array<Exclude<Cell, string>>>} */
  function* rows() {
    if (heading.length > 0) yield heading.map(text => ({ text: printable(text), style: 'bold' }))
    for (const item of items)
      yield toCells(item).map(cell =>
        typeof cell === 'string' ? { text: printable(cell) } : { ...cell, text: printable(cell.text) },
      )
  }
  const widths = Array(alignment.length).fill(0)
  for (const row of rows())
    row.forEach(({ text }, at) => {
      widths[at] = Math.min(Math.max(widths[at], text.length), MAX_WIDTH)
    })
  for (const row of rows()) {
    yield (
      row
        .map(({ text, style }, at) => {
          const gap = ' '.repeat(Math.max(0, widths[at] - text.length))
          const styled = colour && text && style ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text
          return alignment[at] === 'r' ? gap + styled : styled + gap
        })
        .join('  ')
        .trimEnd() + '\n'
    )
  }
}

/**
 * @param {number | bigint} part
 * @param {number | bigint} whole
 * @returns {string}
 */
function percent(part, whole) {
  return Number(whole) === 0 ? '-' : `${((100 * Number(part)) / Number(whole)).toFixed(1)}%`
}

module.exports = { json, percent, printable, table }
