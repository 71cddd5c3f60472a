// The checks that the generated OTLP classes make of their input.
'use strict'

const { failure } = require('../errors.js')

/**
 * Refuses the fields of the message `name` if they set several members of its oneof.
 * @param {string} name
 * @param {object} data
 * @param {string[]} members
 */
function onlyOne(name, data, members) {
  const fields = /** @type {Record<string, unknown>} */ (data)
  const given = members.filter(member => fields[member] != null)
  if (given.length > 1) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', `${name} holds one value, got ${given.join(' and ')}`)
  }
}

/**
 * Refuses a pprof profile. It shares a few field names with OTLP, and would encode as almost nothing.
 * @param {object} data
 */
function refusePprof(data) {
  const fields = /** @type {{ sampleType?: unknown, sample?: unknown }} */ (data)
  if (Array.isArray(fields.sampleType) || Array.isArray(fields.sample)) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'this is a pprof Profile, not OTLP; convert it with fromPprof()')
  }
}

/**
 * Creates a value inside another. They may nest until the stack is full, which then becomes an error of ours.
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
    const isStackOverflow = name === 'RangeError' && !code && message.includes('call stack')
    throw isStackOverflow ? failure('ERR_PPROF_TOO_DEEP', 'nested too deep, or in a cycle') : error
  }
}

module.exports = { nested, onlyOne, refusePprof }
