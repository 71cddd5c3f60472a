// Writes a report as indented JSON, in pieces, so that a long one is never held as one string.
'use strict'

const { printable } = require('../printable.js')

const INDENT = '  '

/** The report and its lists are split into their members. What lies deeper, such as a row, is one piece. */
const SPLIT_LEVELS = 2

/**
 * Bigints become decimal strings, which no parser rounds.
 * @param {string} _key
 * @param {unknown} value
 */
const bigintAsText = (_key, value) => (typeof value === 'bigint' ? String(value) : value)

/**
 * @param {unknown} value
 * @returns {value is Record<string | number, unknown>}
 */
function hasMembers(value) {
  return typeof value === 'object' && value !== null && Object.values(value).some(member => member !== undefined)
}

/**
 * @param {unknown} value
 * @param {number} [depth]
 * @returns {Generator<string>}
 */
function* json(value, depth = 0) {
  const newline = `\n${INDENT.repeat(depth)}`
  if (depth === SPLIT_LEVELS || !hasMembers(value)) {
    const lines = JSON.stringify(value, bigintAsText, INDENT).split('\n')
    yield lines.map(printable).join(newline)
    return
  }
  const isList = Array.isArray(value)
  const keys = isList ? value.keys() : Object.keys(value).filter(key => value[key] !== undefined)
  let separator = isList ? '[' : '{'
  for (const key of keys) {
    yield `${separator}${newline}${INDENT}${isList ? '' : `"${key}": `}`
    yield* json(value[key], depth + 1)
    separator = ','
  }
  yield newline + (isList ? ']' : '}')
}

module.exports = { json }
