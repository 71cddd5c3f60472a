// Applies the filter flags.
'use strict'

const { unitsOfLabel } = require('../reader/patterns.js')
const { UserError } = require('./arguments.js')
const { noteWarnings } = require('./input.js')
const { readRange } = require('./label-range.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */
/** @import { FilterOptions, LabelPattern } from '../reader/types.js' */

/**
 * What the text after `KEY=` asks for. Text that the label has counts as itself, whatever it looks like.
 * @param {Reader} reader
 * @param {string} key
 * @param {string} text
 * @returns {LabelPattern}
 */
function toPattern(reader, key, text) {
  if (/^(0|-?[1-9]\d*)$/.test(text)) return BigInt(text)
  const looksLikeRange = /^\s*([-+]?\.?\d.*\.\.|\.\.+\s*[-+]?\d)/s.test(text)
  if (!looksLikeRange || reader.filter({ labels: { [key]: text } }).getSampleCount() > 0) return text
  return readRange(text, unitsOfLabel(reader, key))
}

/**
 * @param {Reader} reader
 * @param {string[]} conditions
 * @returns {Record<string, LabelPattern[]>}
 */
function toLabels(reader, conditions) {
  const labels = Object.create(null)
  for (const text of conditions) {
    const isKey = text.includes('=') && reader.info().labelKeys.includes(text.slice(0, text.indexOf('=')))
    const at = isKey ? text.indexOf('=') : 1 + text.slice(1).search(/[=~]/)
    const [key, value] = [text.slice(0, at), text.slice(at + 1)]
    try {
      ;(labels[key] ??= []).push(text[at] === '~' ? new RegExp(value) : toPattern(reader, key, value))
    } catch (error) {
      throw error instanceof SyntaxError ? new UserError(`--label ${text}: ${error.message}`) : error
    }
  }
  return labels
}

/**
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {FilterOptions | undefined}
 */
function filterOptions(reader, { focus, ignore, file, label, since, until, hide, prune, failAbove }) {
  if (![focus, ignore, file, label, since, until, hide, prune].some(Boolean)) return undefined
  // A typo must not pass a gate.
  return {
    focus,
    ignore,
    file,
    labels: toLabels(reader, label ?? []),
    since,
    until,
    hide,
    prune,
    strict: failAbove !== undefined,
  }
}

/**
 * Prints what a reader says that the one it was made from did not.
 * @param {Reader} reader
 * @param {Reader[]} parents
 * @returns {Reader}
 */
function noteNews(reader, ...parents) {
  const known = new Set(parents.flatMap(parent => parent.warnings))
  noteWarnings(reader.warnings.filter(warning => !known.has(warning)))
  return reader
}

/**
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {Reader}
 */
function narrow(reader, flags) {
  const options = filterOptions(reader, flags)
  return options ? noteNews(reader.filter(options), reader) : reader
}

/**
 * Where profiles are compared, each has its own start and `dropFrames`.
 * @param {Flags} flags
 * @returns {[own: Flags, shared: Flags]}
 */
function splitFilters({ since, until, prune, ...shared }) {
  return [{ since, until, prune, failAbove: shared.failAbove }, shared]
}

module.exports = { filterOptions, narrow, noteNews, splitFilters }
