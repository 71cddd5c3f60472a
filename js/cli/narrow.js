// Applies the filter flags.
'use strict'

const { UserError } = require('./errors.js')
const { readRange } = require('./label-range.js')
const { noteNewWarnings } = require('./warnings.js')

/** @import { Flags } from './types.js' */
/** @import { Reader } from './input.js' */
/** @import { FilterOptions, LabelPattern } from '../reader/types.js' */

/** An integer in the one spelling that a label's number has. */
const INTEGER = /^(0|-?[1-9]\d*)$/

/** Two dots with a number before or after them. It also matches bad ranges, so that they are refused. */
const RANGE_LIKE = /^\s*([-+]?\.?\d.*\.\.|\.\.+\s*[-+]?\d)/s

/**
 * What the text after `KEY=` asks for. Text that the label has counts as itself, whatever it looks like.
 * @param {Reader} reader
 * @param {string} key
 * @param {string} text
 * @returns {LabelPattern}
 */
function toPattern(reader, key, text) {
  if (INTEGER.test(text)) return BigInt(text)
  if (!RANGE_LIKE.test(text)) return text
  const isValueOfLabel = reader.filter({ labels: { [key]: text } }).getSampleCount() > 0
  return isValueOfLabel ? text : readRange(text, reader.labelUnits(key))
}

/**
 * Splits `KEY=VALUE` or `KEY~REGEXP` at its first operator. A key that the profile has may itself hold a `~`.
 * @param {Reader} reader
 * @param {string} condition
 */
function splitCondition(reader, condition) {
  const equalsAt = condition.indexOf('=')
  const endsKnownKey = equalsAt >= 0 && reader.info().labelKeys.includes(condition.slice(0, equalsAt))
  // The first character belongs to the key, whatever it is.
  const operatorAt = endsKnownKey ? equalsAt : 1 + condition.slice(1).search(/[=~]/)
  return {
    key: condition.slice(0, operatorAt),
    operator: condition[operatorAt],
    value: condition.slice(operatorAt + 1),
  }
}

/**
 * @param {Reader} reader
 * @param {string[]} conditions The values of `--label`.
 * @returns {Record<string, LabelPattern[]>}
 */
function toLabels(reader, conditions) {
  /** @type {Record<string, LabelPattern[]>} */
  const labels = Object.create(null)
  for (const condition of conditions) {
    const { key, operator, value } = splitCondition(reader, condition)
    labels[key] ??= []
    try {
      labels[key].push(operator === '~' ? new RegExp(value) : toPattern(reader, key, value))
    } catch (error) {
      throw error instanceof SyntaxError ? new UserError(`--label ${condition}: ${error.message}`) : error
    }
  }
  return labels
}

/**
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {FilterOptions | undefined} Undefined if no filter flag is given.
 */
function filterOptions(reader, { focus, ignore, file, label, since, until, hide, prune, failAbove }) {
  if (![focus, ignore, file, label, since, until, hide, prune].some(Boolean)) return undefined
  const labels = toLabels(reader, label ?? [])
  // In a gate, a filter that matches nothing is an error, so that a typo cannot pass.
  const strict = failAbove !== undefined
  return { focus, ignore, file, labels, since, until, hide, prune, strict }
}

/**
 * `filterOptions` for a report, which leaves idle time out unless `--idle` is given.
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {FilterOptions | undefined}
 */
function reportFilter(reader, flags) {
  const options = filterOptions(reader, flags)
  return flags.idle ? { ...options, idle: true } : options
}

/**
 * What the filter flags leave of a profile. It prints which of them match nothing.
 * @param {Reader} reader
 * @param {Flags} flags
 * @returns {Reader}
 */
function narrow(reader, flags) {
  const options = filterOptions(reader, flags)
  if (options === undefined) return reader
  const narrowed = reader.filter(options)
  noteNewWarnings(narrowed, [reader])
  return narrowed
}

/**
 * Splits the flags for a comparison. Each profile has its own start and `dropFrames`, so the filters that depend on
 * those apply to each alone. The others can apply to the profiles together.
 * @param {Flags} flags
 * @returns {{ own: Flags, shared: Flags }}
 */
function splitFilters({ since, until, prune, ...shared }) {
  return { own: { since, until, prune, failAbove: shared.failAbove }, shared }
}

module.exports = { filterOptions, narrow, reportFilter, splitFilters }
