'use strict'

/** @import { ErrorCode, ProfileError } from './types/common.js' */

/**
 * @typedef {object} Details
 * @property {string | null} [path]
 * @property {number | null} [offset]
 * @property {unknown} [cause]
 * @property {Array<{ verb: string, option: string }>} [advice] What to do about which option.
 */

/** @type {Partial<Record<ErrorCode, ErrorConstructor>>} */
const CLASSES = {
  ERR_PPROF_INVALID_ARGUMENT: TypeError,
  ERR_PPROF_OUT_OF_RANGE: RangeError,
  ERR_PPROF_BUFFER_TOO_SMALL: RangeError,
  ERR_PPROF_TOO_LARGE: RangeError,
  ERR_PPROF_TOO_DEEP: RangeError,
  ERR_PPROF_OVERFLOW: RangeError,
  ERR_PPROF_OUT_OF_MEMORY: RangeError,
}

/** What each of our errors was made from. @type {WeakMap<object, Details & { reason: string }>} */
const parts = new WeakMap()

/**
 * Makes an error that reads `Profile.sample[12].label[0]: varint cut short at byte 4711`.
 * @param {ErrorCode} code
 * @param {string} reason
 * @param {Details} [details]
 * @returns {ProfileError}
 */
function failure(code, reason, details = {}) {
  const { path, offset, cause, advice = [] } = details
  const shown = path && path.length > 200 ? `${path.slice(0, 80)} … ${path.slice(-80)}` : path
  const cure = advice.map(({ verb, option }, at) => `${at ? ', or' : ';'} ${verb} ${option}`).join('')
  const message = (shown ? `${shown}: ` : '') + reason + cure + (offset == null ? '' : ` at byte ${offset}`)
  const error = Object.assign(
    new (CLASSES[code] ?? Error)(message),
    { code },
    path && { path },
    offset != null && { offset },
  )
  parts.set(error, { ...details, reason })
  return Object.assign(error, cause !== undefined && { cause })
}

/**
 * One of our errors with other details. Anything else, such as what a getter threw, is returned as it is.
 * @param {any} error
 * @param {(details: Details) => Details} change
 * @returns {any}
 */
function amend(error, change) {
  const old = parts.get(error)
  return old ? failure(error.code, old.reason, { ...old, ...change(old) }) : error
}

/**
 * Puts a field in front of an error's path.
 * @param {unknown} error
 * @param {string} name
 * @param {number} [index]
 * @returns {unknown}
 */
function within(error, name, index) {
  const step = index === undefined ? name : `${name}[${index}]`
  return amend(error, ({ path }) => ({ path: path ? `${step}.${path}` : step }))
}

/**
 * Names a value for a message, without running any of its code.
 * @param {unknown} value
 * @returns {string}
 */
function describe(value) {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value)
  if (typeof value === 'function') return 'a function'
  if (typeof value !== 'object' || value === null) return String(value)
  if (value instanceof Promise) return 'a promise; await it first'
  return Array.isArray(value) ? 'an array' : 'an object'
}

/**
 * @param {string | undefined} path
 * @param {string} expected
 * @param {unknown} value
 * @returns {ProfileError}
 */
function wrongType(path, expected, value) {
  return failure('ERR_PPROF_INVALID_ARGUMENT', `expected ${expected}, got ${describe(value)}`, { path })
}

/**
 * @param {string} reason
 * @param {string} [path]
 */
const pastMaxBytes = (reason, path) =>
  failure('ERR_PPROF_TOO_LARGE', reason, { path, advice: [{ verb: 'raise', option: 'maxBytes' }] })

module.exports = { amend, describe, failure, pastMaxBytes, within, wrongType }
