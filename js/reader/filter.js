// Filters a reader. Patterns are matched here, and the binary is given the positions of what they chose.
'use strict'

const { checkBoolean, checkOptions } = require('../arguments.js')
const { describe, failure, wrongType } = require('../errors.js')
const { binding, native } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { parseQuantity } = require('../quantities.js')
const { ask, idOf } = require('./ask.js')
const { chooseFrames, chooseValues } = require('./patterns.js')

/** @import { Filter, FrameNames } from '../generated/rust-types.js' */
/** @import { Chosen } from './patterns.js' */
/** @import { FilterOptions } from './types.js' */

const OPTIONS = /** @type {const} */ ([
  'focus',
  'ignore',
  'file',
  'labels',
  'since',
  'until',
  'hide',
  'idle',
  'prune',
  'strict',
])
const NOTHING_LEFT = 'no sample matches the filters'
const NANOSECONDS_PER_MILLISECOND = 1e6
/** Stands for any later time, `Infinity` included. It leaves room for sums in 64 bits. */
const MAX_NANOSECONDS = 2 ** 62

/**
 * Checks the names of the options, and those of them that are switches.
 * @param {FilterOptions | undefined} given
 * @returns {FilterOptions}
 */
function checkFilter(given) {
  const options = checkOptions(given, OPTIONS)
  for (const name of /** @type {const} */ (['idle', 'prune', 'strict'])) checkBoolean(options[name] ?? false, name)
  return options
}

/**
 * @param {unknown} value Milliseconds, or text such as `1.5s`.
 * @param {string} option Its name, for an error.
 * @returns {bigint}
 */
function toNanoseconds(value, option) {
  let time = NaN
  if (typeof value === 'number') {
    time = value * NANOSECONDS_PER_MILLISECOND
  } else if (typeof value === 'string') {
    const quantity = parseQuantity(value)
    if (quantity?.kind === 'time' || quantity?.amount === 0n) time = Number(quantity.amount)
  }
  if (time >= 0) return BigInt(Math.min(Math.round(time), MAX_NANOSECONDS))
  const reason = `expected a time such as "2s" or "150ms", got ${describe(value)}`
  throw failure('ERR_PPROF_INVALID_ARGUMENT', reason, { path: option })
}

/**
 * @param {FilterOptions} options
 * @returns {[bigint, bigint] | undefined}
 */
function toWindow({ since, until }) {
  if (since === undefined && until === undefined) return undefined
  const start = toNanoseconds(since ?? 0, 'since')
  const end = toNanoseconds(until ?? Infinity, 'until')
  if (start >= end) {
    throw failure('ERR_PPROF_OUT_OF_RANGE', 'the window is empty: it must end after it begins', { path: 'until' })
  }
  return [start, end]
}

/**
 * Matches the options' patterns. Each one that matches nothing becomes a warning, or with `strict` an error.
 * @param {object} reader
 * @param {FilterOptions} options
 * @returns {Filter}
 */
function toRequest(reader, options) {
  const { labels = {} } = options
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels) {
    throw wrongType('labels', 'a plain object', labels)
  }
  /** @type {string[]} */
  const warnings = []

  /** @param {Chosen} chosen */
  function positionsOf({ positions, misses }) {
    warnings.push(...misses)
    return positions
  }

  /**
   * @param {'focus' | 'ignore' | 'file' | 'hide'} option
   * @param {FrameNames} by
   */
  function frames(option, by) {
    const pattern = options[option]
    return pattern === undefined ? undefined : positionsOf(chooseFrames(reader, by, pattern, option))
  }

  const request = {
    focus: frames('focus', 'function'),
    ignore: frames('ignore', 'function'),
    file: frames('file', 'file'),
    hide: frames('hide', 'definition'),
    labels: Object.entries(labels).map(([key, patterns]) => ({
      key,
      values: positionsOf(chooseValues(reader, key, [patterns].flat())),
    })),
    window: toWindow(options),
    dropsIdle: options.idle === false,
    warnings,
  }
  if (options.strict && warnings.length > 0) throw failure('ERR_PPROF_NOT_FOUND', warnings[0])
  return request
}

/**
 * @param {object} reader
 * @param {Filter} request
 * @returns {number} The id of a new reader.
 */
function apply(reader, request) {
  const id = idOf(reader)
  const json = toJson(request)
  return native(() => binding.filter(id, json))
}

/** @param {object} reader */
const isEmpty = reader => ask(reader, 'sampleCount', {}) === 0

/**
 * @template {{ close(): void }} Reader
 * @param {NoInfer<Reader>} reader
 * @param {FilterOptions} given
 * @param {(id: number) => Reader} toReader
 * @returns {Reader}
 */
function filter(reader, given, toReader) {
  const options = checkFilter(given)
  const { strict: isStrict, prune: prunes } = options
  // Pruning changes the names that patterns choose among, so it is a step of its own.
  const input = prunes ? toReader(apply(reader, { prune: true, warnings: [] })) : reader
  try {
    const request = toRequest(input, options)
    const result = toReader(apply(input, request))
    if (!isEmpty(result) || isEmpty(reader)) return result

    result.close()
    if (isStrict) throw failure('ERR_PPROF_NOT_FOUND', NOTHING_LEFT)
    // A reader never changes, so it is made again to carry the warning.
    const [first, ...others] = request.warnings
    const warnings = [first ? `${NOTHING_LEFT}: ${first}` : NOTHING_LEFT, ...others]
    return toReader(apply(input, { ...request, warnings }))
  } finally {
    if (prunes) input.close()
  }
}

/**
 * For a question that applies a filter itself. It passes the reader to ask, and the filter's request, to `put`.
 * @template {{ filter(options: FilterOptions): Reader, close(): void }} Reader
 * @template Result
 * @param {Reader} reader
 * @param {FilterOptions | undefined} given
 * @param {(reader: Reader, request: Filter) => Result} put
 * @returns {Result}
 */
function withFilterRequest(reader, given, put) {
  const options = checkFilter(given)
  const input = options.prune ? reader.filter({ prune: true }) : reader
  try {
    return put(input, toRequest(input, options))
  } finally {
    // A task that has started still finishes.
    if (input !== reader) input.close()
  }
}

module.exports = { checkFilter, filter, toNanoseconds, withFilterRequest }
