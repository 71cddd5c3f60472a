// Checks the 64-bit integers that a builder is given.
'use strict'

const { failure, wrongType } = require('../errors.js')

const MIN_INT64 = -(2n ** 63n)
const MAX_INT64 = 2n ** 63n - 1n

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {bigint}
 */
function toInt64(value, path) {
  if (typeof value !== 'number' && typeof value !== 'bigint') throw wrongType(path, 'a number or a bigint', value)
  if (typeof value === 'bigint' || Number.isInteger(value)) {
    const exact = BigInt(value)
    if (exact >= MIN_INT64 && exact <= MAX_INT64) return exact
  }
  throw failure('ERR_PPROF_OUT_OF_RANGE', `expected a signed 64-bit integer, got ${value}`, { path })
}

module.exports = { toInt64 }
