// Checks a decoder's arguments, in both their forms: `(buffer, options)` and `(buffer, start, end)`.
'use strict'

const { checkInteger, checkIntegers, checkMaxBytes, checkOptions, toBytes } = require('../arguments.js')
const { amend } = require('../errors.js')
const { heapLimit } = require('../heap.js')

/** @import { DecodeSettings, MessageType } from './types.js' */
/** @import { DecodeOptions } from '../types/common.js' */

/** Uncompressed input this small fits in any heap, so the limit is not looked up. */
const TINY_BYTES = 4096

/**
 * @typedef {object} DecodeRequest
 * @property {Uint8Array} bytes The range to decode.
 * @property {number} start Where that range starts in the caller's buffer.
 * @property {DecodeSettings} settings
 */

/**
 * @param {MessageType} type
 * @param {unknown} buffer
 * @param {number | DecodeOptions | undefined} startOrOptions
 * @param {number | undefined} end
 * @returns {DecodeRequest}
 */
function decodeArguments(type, buffer, startOrOptions, end) {
  // `buffers.map(Profile.decode)` passes an index and the list, which are no range.
  const isFromMap = Array.isArray(end) && end[Number(startOrOptions)] === buffer
  if (isFromMap) startOrOptions = end = undefined

  const given = typeof startOrOptions === 'number' ? undefined : startOrOptions
  const options = checkOptions(given ?? undefined, ['integers', 'maxBytes'])
  const integers = checkIntegers(options.integers)
  const maxBytes = checkMaxBytes(options.maxBytes)

  const all = toBytes(buffer)
  const stop = checkInteger(end ?? all.length, 'end', 0, all.length)
  const start = typeof startOrOptions === 'number' ? checkInteger(startOrOptions, 'start', 0, stop) : 0
  const bytes = stop - start === all.length ? all : all.subarray(start, stop)

  const isTiny = !type.whole && bytes.length < TINY_BYTES
  const limit = isTiny ? Infinity : heapLimit()
  return { bytes, start, settings: { integers, maxBytes, heapLimit: limit } }
}

/**
 * Makes an error's offset count from the start of the caller's buffer.
 * @param {unknown} error
 * @param {number} start
 */
function fromStart(error, start) {
  if (start === 0) return error
  return amend(error, ({ offset }) => ({ offset: offset == null ? offset : start + offset }))
}

module.exports = { decodeArguments, fromStart }
