// The report on the functions that match a pattern, with their callers and callees.
'use strict'

const { checkChoice, checkOptions } = require('../arguments.js')
const { ask, askAsync } = require('./ask.js')
const { chooseFunctions } = require('./patterns.js')
const { checkLimit, checkSampleType, heaviestFirst, toRow } = require('./rows.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import * as T from './types.js' */

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.PeekOptions | undefined} options
 * @returns {Rust.PeekRequest}
 */
function peekRequest(reader, pattern, options) {
  const { sampleType, by = 'function', limit } = checkOptions(options, ['sampleType', 'by', 'limit'])
  return {
    sampleType: checkSampleType(sampleType),
    by: checkChoice(by, 'by', ['function', 'definition']),
    limit: checkLimit(limit),
    chosen: chooseFunctions(reader, pattern),
  }
}

/**
 * @param {Rust.Peek} answer
 * @returns {T.Peeks}
 */
function toPeeks({ rows, texts, count, matches, calls }) {
  /**
   * The other end of a call.
   * @param {number} position In `rows`.
   * @param {Rust.Big} sum
   * @returns {T.Call & { file?: string }}
   */
  function toCall(position, sum) {
    const { name, file } = toRow(texts, rows[position])
    const value = BigInt(sum)
    return file ? { name, value, file } : { name, value }
  }

  /** By position in `rows`. @type {Map<number, T.Peek>} */
  const peeks = new Map()
  for (const position of matches) peeks.set(position, { ...toRow(texts, rows[position]), callers: [], callees: [] })
  for (const [caller, callee, sum] of calls) {
    peeks.get(callee)?.callers.push(toCall(caller, sum))
    peeks.get(caller)?.callees.push(toCall(callee, sum))
  }
  for (const { callers, callees } of peeks.values()) {
    heaviestFirst(callers, call => call.value)
    heaviestFirst(callees, call => call.value)
  }
  return { count, functions: [...peeks.values()] }
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.PeekOptions | undefined} options
 * @returns {T.Peeks}
 */
function peek(reader, pattern, options) {
  return toPeeks(ask(reader, 'peek', peekRequest(reader, pattern, options)))
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.PeekOptions | undefined} options
 * @returns {Promise<T.Peeks>}
 */
async function peekAsync(reader, pattern, options) {
  return toPeeks(await askAsync(reader, 'peek', peekRequest(reader, pattern, options)))
}

module.exports = { peek, peekAsync }
