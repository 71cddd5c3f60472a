// Turns a filter's options into the positions that the binary takes.
'use strict'

const { checkBoolean, checkOptions } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { binding, native } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { ask, idOf } = require('./ask.js')
const { chooseFrames, chooseValues, toNanoseconds } = require('./patterns.js')

/** @import { FilterOptions } from './types.js' */
/** @typedef {(id: number) => import('./types.js').ProfileReader} Wrap */

const NAMES = /** @type {const} */ ([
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

/**
 * @param {object} reader
 * @param {object} request
 * @returns {number}
 */
function apply(reader, request) {
  const [id, json] = [idOf(reader), toJson(request)]
  return native(() => binding.filter(id, json))
}

/**
 * @param {FilterOptions} options
 * @returns {[bigint, bigint] | undefined}
 */
function toWindow({ since, until }) {
  if (since === undefined && until === undefined) return undefined
  const [start, end] = [toNanoseconds(since ?? 0, 'since'), toNanoseconds(until ?? Infinity, 'until')]
  if (start >= end)
    throw failure('ERR_PPROF_OUT_OF_RANGE', 'the window is empty: it must end after it begins', { path: 'until' })
  return [start, end]
}

/**
 * @param {object} reader
 * @param {FilterOptions} options
 */
function toRequest(reader, options) {
  const { labels = {} } = options
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels)
    throw wrongType('labels', 'a plain object', labels)
  /** @type {string[]} */
  const warnings = []
  /** @param {import('./patterns.js').Chosen} chosen */
  const take = ({ positions, misses }) => {
    warnings.push(...misses)
    return positions
  }
  /**
   * @param {'focus' | 'ignore' | 'file' | 'hide'} name
   * @param {Parameters<typeof chooseFrames>[1]} by
   */
  const frames = (name, by) =>
    options[name] === undefined ? null : take(chooseFrames(reader, by, options[name], name))
  return {
    focus: frames('focus', 'function'),
    ignore: frames('ignore', 'function'),
    file: frames('file', 'file'),
    hide: frames('hide', 'definition'),
    labels: Object.entries(labels).map(([key, values]) => ({
      key,
      values: take(chooseValues(reader, key, [values].flat())),
    })),
    window: toWindow(options),
    dropsIdle: !checkBoolean(options.idle ?? true, 'idle'),
    warnings,
  }
}

/**
 * @param {object} reader
 * @param {FilterOptions} given
 * @param {Wrap} wrap
 */
function filter(reader, given, wrap) {
  const options = checkOptions(given, NAMES)
  const isStrict = checkBoolean(options.strict ?? false, 'strict')
  const pruned = checkBoolean(options.prune ?? false, 'prune') ? wrap(apply(reader, { prune: true })) : undefined
  try {
    const request = toRequest(pruned ?? reader, options)
    if (isStrict && request.warnings.length > 0) throw failure('ERR_PPROF_NOT_FOUND', request.warnings[0])
    const result = wrap(apply(pruned ?? reader, request))
    if (result.getSampleCount() > 0 || ask(reader, 'sampleCount', {}) === 0) return result
    try {
      if (isStrict) throw failure('ERR_PPROF_NOT_FOUND', NOTHING_LEFT)
      const [first, ...others] = request.warnings
      return wrap(
        apply(pruned ?? reader, {
          ...request,
          warnings: [first ? `${NOTHING_LEFT}: ${first}` : NOTHING_LEFT, ...others],
        }),
      )
    } finally {
      result.close()
    }
  } finally {
    pruned?.close()
  }
}

module.exports = { filter }
