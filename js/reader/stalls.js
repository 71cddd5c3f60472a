// The report on the stretches in which an event loop did not turn. `src/report/stalls` finds them.
'use strict'

const { checkOptions } = require('../arguments.js')
const { ask, askAsync } = require('./ask.js')
const { toNanoseconds, withFilterRequest } = require('./filter.js')
const { checkLimit, toFunctionPlace } = require('./rows.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import * as T from './types.js' */
/** @typedef {Pick<T.ProfileReader, 'filter' | 'close'>} Reader */

const DEFAULT_MIN_DURATION = '20ms'
const NANOSECONDS_PER_MILLISECOND = 1e6

/** @param {number} nanoseconds */
const toMilliseconds = nanoseconds => nanoseconds / NANOSECONDS_PER_MILLISECOND

/**
 * Checks the options, and passes the reader to ask and the request to `put`.
 * @template Result
 * @param {Reader} reader
 * @param {T.StallOptions | undefined} given
 * @param {(reader: Reader, request: Rust.StallsRequest) => Result} put
 * @returns {Result}
 */
function withRequest(reader, given, put) {
  const { limit, minDuration = DEFAULT_MIN_DURATION, filter } = checkOptions(given, ['limit', 'minDuration', 'filter'])
  const bounds = { limit: checkLimit(limit), minDuration: toNanoseconds(minDuration, 'minDuration') }
  return withFilterRequest(reader, filter, (input, request) => put(input, { ...bounds, filter: request }))
}

/**
 * @param {Rust.Stalls} answer
 * @returns {T.Stalls}
 */
function toStalls({ count, doubtful, total, stalls, texts, warnings }) {
  /**
   * @param {Rust.Stall} stall
   * @returns {T.Stall}
   */
  function toStall({ thread, start, end, waiting, garbageCollection, stack, ...marks }) {
    return {
      ...(thread && { thread: { key: texts[thread[0]], name: texts[thread[1]] } }),
      since: toMilliseconds(start),
      until: toMilliseconds(end),
      duration: toMilliseconds(end - start),
      waiting: toMilliseconds(waiting),
      garbageCollection: toMilliseconds(garbageCollection),
      ...marks,
      stack: stack.map(([place, time]) => ({ ...toFunctionPlace(texts, place), duration: toMilliseconds(time) })),
    }
  }
  return { count, doubtful, duration: toMilliseconds(total), stalls: stalls.map(toStall), warnings }
}

/**
 * @param {Reader} reader
 * @param {T.StallOptions | undefined} options
 * @returns {T.Stalls}
 */
function stalls(reader, options) {
  return toStalls(withRequest(reader, options, (input, request) => ask(input, 'stalls', request)))
}

/**
 * @param {Reader} reader
 * @param {T.StallOptions | undefined} options
 * @returns {Promise<T.Stalls>}
 */
async function stallsAsync(reader, options) {
  return toStalls(await withRequest(reader, options, (input, request) => askAsync(input, 'stalls', request)))
}

module.exports = { stalls, stallsAsync }
