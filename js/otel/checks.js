// What the generated OTLP classes refuse.
'use strict'

const { failure } = require('../errors.js')

/**
 * @param {string} name
 * @param {any} data
 * @param {string[]} members
 */
function onlyOne(name, data, members) {
  const given = members.filter(member => data[member] != null)
  if (given.length > 1) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', `${name} holds one value, got ${given.join(' and ')}`)
  }
}

/**
 * A pprof profile shares a few field names with OTLP, and would encode as almost nothing.
 * @param {any} data
 */
function refusePprof(data) {
  if (Array.isArray(data.sampleType) || Array.isArray(data.sample)) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'this is a pprof Profile, not OTLP; convert it with fromPprof()')
  }
}

/**
 * Values may nest until the stack is full.
 * @template T
 * @param {(data: object) => T} create
 * @param {object} data
 * @returns {T}
 */
function nested(create, data) {
  try {
    return create(data)
  } catch (error) {
    const { name, code, message } = /** @type {NodeJS.ErrnoException} */ (error) ?? {}
    throw name === 'RangeError' && !code && message.includes('call stack')
      ? failure('ERR_PPROF_TOO_DEEP', 'nested too deep, or in a cycle')
      : error
  }
}

module.exports = { nested, onlyOne, refusePprof }
