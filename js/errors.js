'use strict'

/** @import { ErrorCode, ProfileError } from './types/common.js' */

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

/** What each of our errors says without its path and offset. @type {WeakMap<object, string>} */
const reasons = new WeakMap()

/**
 * Makes an error that reads `Profile.sample[12].label[0]: varint cut short at byte 4711`.
 * @param {ErrorCode} code
 * @param {string} reason
 * @param {{ path?: string, offset?: number, cause?: unknown }} [details]
 * @returns {ProfileError}
 */
function failure (code, reason, { path, offset, cause } = {}) {
  const shown = path && path.length > 200 ? `${path.slice(0, 80)} … ${path.slice(-80)}` : path
  const message = (shown ? `${shown}: ` : '') + reason + (offset === undefined ? '' : ` at byte ${offset}`)
  /** @type {ProfileError} */
  const error = Object.assign(new (CLASSES[code] ?? Error)(message), { code })
  if (path) error.path = path
  if (offset !== undefined) error.offset = offset
  if (cause !== undefined) error.cause = cause
  reasons.set(error, reason)
  return error
}

/**
 * One of our errors with other details. Anything else, such as what a getter threw, is returned as it is.
 * @param {unknown} error
 * @param {(error: ProfileError) => { path?: string, offset?: number }} change
 * @returns {unknown}
 */
function amend (error, change) {
  const ours = /** @type {ProfileError} */ (error)
  const reason = reasons.get(ours)
  return reason === undefined ? error : failure(ours.code, reason, { ...ours, ...change(ours) })
}

/**
 * Puts a field in front of an error's path.
 * @param {unknown} error
 * @param {string} name
 * @param {number} [index]
 * @returns {unknown}
 */
function within (error, name, index) {
  const step = index === undefined ? name : `${name}[${index}]`
  return amend(error, ({ path }) => ({ path: path ? `${step}.${path}` : step }))
}

/** Names a value for a message, without running any of its code. @param {unknown} value @returns {string} */
function describe (value) {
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
function wrongType (path, expected, value) {
  return failure('ERR_PPROF_INVALID_ARGUMENT', `expected ${expected}, got ${describe(value)}`, { path })
}

module.exports = { amend, describe, failure, within, wrongType }
