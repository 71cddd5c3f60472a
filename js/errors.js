// Makes our errors. Each has a `code`, and says what was found and where.
'use strict'

/** @import { ErrorCode, ProfileError } from './types/common.js' */

/**
 * @typedef {object} Details
 * @property {string | null} [path]
 * @property {[name: string, index?: number | null] | null} [firstStep] Of the path. It tells which input is at fault.
 * @property {number | null} [offset]
 * @property {unknown} [cause]
 * @property {Array<{ verb: string, option: string }>} [advice] What to do about which option.
 * @property {string[]} [undecidedPaths] The files that the binary needs a verdict of the permission model on.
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

/** A longer path is shown without its middle. */
const MAX_SHOWN_PATH = 200

/**
 * What each of our errors was made from.
 * @type {WeakMap<object, Details & { code: ErrorCode, reason: string }>}
 */
const parts = new WeakMap()

/**
 * The parts of one of our errors, or undefined for anything else that was thrown.
 * @param {unknown} error
 */
const partsOf = error => parts.get(/** @type {object} */ (error))

/**
 * Makes an error that reads `Profile.sample[12].label[0]: varint cut short at byte 4711`.
 * @param {ErrorCode} code
 * @param {string} reason
 * @param {Details} [details]
 * @returns {ProfileError}
 */
function failure(code, reason, details = {}) {
  const { path, offset, cause, advice = [] } = details
  const shownPath = path && path.length > MAX_SHOWN_PATH ? `${path.slice(0, 80)} … ${path.slice(-80)}` : path
  const place = shownPath ? `${shownPath}: ` : ''
  const cures = advice.map(({ verb, option }) => `${verb} ${option}`)
  const cure = cures.length > 0 ? `; ${cures.join(', or ')}` : ''
  const position = offset == null ? '' : ` at byte ${offset}`

  /** @type {ProfileError} */
  const error = Object.assign(new (CLASSES[code] ?? Error)(place + reason + cure + position), { code })
  Object.assign(error, path && { path }, offset != null && { offset }, cause !== undefined && { cause })
  parts.set(error, { ...details, code, reason })
  return error
}

/**
 * One of our errors with other details. Anything else, such as what a getter threw, is returned as it is.
 * @template E
 * @param {E} error
 * @param {(details: Details) => Details} change
 * @returns {E | ProfileError}
 */
function amend(error, change) {
  const old = partsOf(error)
  return old ? failure(old.code, old.reason, { ...old, ...change(old) }) : error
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
  return amend(error, ({ path }) => ({ path: path ? `${step}.${path}` : step, firstStep: [name, index] }))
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
 * The error for an argument of the wrong type.
 * @param {string | undefined} path
 * @param {string} expected
 * @param {unknown} value
 * @returns {ProfileError}
 */
function wrongType(path, expected, value) {
  return failure('ERR_PPROF_INVALID_ARGUMENT', `expected ${expected}, got ${describe(value)}`, { path })
}

/**
 * The error for an input that is larger than `maxBytes`.
 * @param {string} reason
 * @param {string} [path]
 */
const pastMaxBytes = (reason, path) =>
  failure('ERR_PPROF_TOO_LARGE', reason, { path, advice: [{ verb: 'raise', option: 'maxBytes' }] })

module.exports = { amend, describe, failure, partsOf, pastMaxBytes, within, wrongType }
