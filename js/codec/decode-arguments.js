// The two forms of a decoder's arguments: `(buffer, options)` and `(buffer, start, end)`.
'use strict'

const { checkInteger, checkIntegers, checkMaxBytes, checkOptions, toBytes } = require('../arguments.js')
const { amend } = require('../errors.js')
const { heapLimit } = require('../heap.js')

/** @import { DecodeSettings, MessageType } from './backend.js' */
/** @import { DecodeOptions } from '../types/common.js' */

/** Uncompressed input this small fits in any heap, so the limit is not looked up. */
const TINY = 4096

/**
 * @param {MessageType} type
 * @param {unknown} buffer
 * @param {number | DecodeOptions | undefined} startOrOptions
 * @param {number | undefined} end
 * @returns {{ bytes: Uint8Array, start: number, settings: DecodeSettings }}
 */
function decodeArguments(type, buffer, startOrOptions, end) {
  // `map` passes an index and the list.
  if (Array.isArray(end) && end[Number(startOrOptions)] === buffer) startOrOptions = end = undefined
  const hasStart = typeof startOrOptions === 'number'
  const options = checkOptions(typeof startOrOptions === 'number' ? undefined : (startOrOptions ?? undefined), [
    'integers',
    'maxBytes',
  ])
  const integers = checkIntegers(options.integers)
  const maxBytes = checkMaxBytes(options.maxBytes)
  const all = toBytes(buffer)
  const stop = checkInteger(end ?? all.length, 'end', 0, all.length)
  const start = hasStart ? checkInteger(startOrOptions, 'start', 0, stop) : 0
  const bytes = stop - start === all.length ? all : all.subarray(start, stop)
  const limit = !type.whole && bytes.length < TINY ? Infinity : heapLimit()
  return { bytes, start, settings: { integers, maxBytes, heapLimit: limit } }
}

/**
 * Makes an error's offset count from the start of the caller's buffer.
 * @param {unknown} error
 * @param {number} start
 */
function fromStart(error, start) {
  return start === 0 ? error : amend(error, ({ offset }) => ({ offset: offset == null ? offset : start + offset }))
}

module.exports = { decodeArguments, fromStart }
