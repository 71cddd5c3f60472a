// Turns plain JavaScript values into OTLP attributes.
'use strict'

const { isUint8Array } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { MAX_DEPTH } = require('../generated/constants.js')

/** @import { AnyValueInput, KeyValueInput } from './types.js' */

/**
 * The properties of a plain object as attributes. Those that are undefined are left out.
 * @param {unknown} attributes
 * @param {string} path
 * @param {number} [depth]
 * @returns {KeyValueInput[]}
 */
function toKeyValues(attributes, path, depth = 0) {
  const isPlain = Object.prototype.toString.call(attributes) === '[object Object]'
  if (!isPlain) throw wrongType(path, 'a plain object', attributes)
  return Object.entries(/** @type {object} */ (attributes))
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: toAnyValue(value, `${path}.${key}`, depth + 1) }))
}

/**
 * @param {unknown} value
 * @param {string} path
 * @param {number} depth
 * @returns {AnyValueInput}
 */
function toAnyValue(value, path, depth) {
  if (depth > MAX_DEPTH) {
    throw failure('ERR_PPROF_TOO_DEEP', `nested more than ${MAX_DEPTH} levels deep, or in a cycle`, { path })
  }
  if (typeof value === 'string') return { stringValue: value }
  if (typeof value === 'boolean') return { boolValue: value }
  if (typeof value === 'number') return Number.isSafeInteger(value) ? { intValue: value } : { doubleValue: value }
  if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) return { intValue: value }
  if (isUint8Array(value)) return { bytesValue: value }
  if (Array.isArray(value)) {
    const values = Array.from(value, (item, index) => toAnyValue(item, `${path}[${index}]`, depth + 1))
    return { arrayValue: { values } }
  }
  if (typeof value === 'object' && value !== null) return { kvlistValue: { values: toKeyValues(value, path, depth) } }
  throw wrongType(path, 'a string, number, 64-bit bigint, boolean, Uint8Array, array or object', value)
}

module.exports = { toKeyValues }
