// The options that both ways of recording take.
'use strict'

const { checkBoolean, checkInteger } = require('../arguments.js')
const { NO_INLINING } = require('../generated/constants.js')
const { toSettings } = require('../reader/open.js')

/** @import { Plan } from './internals.js' */
/** @import { RecordOptions } from './types.js' */

const SHARED_OPTIONS = /** @type {const} */ (['heap', 'delay', 'duration', 'sourceMaps', 'maxMemory'])

/** Ten days. A delay and a duration together must fit in one timer. */
const LONGEST_MS = 10 * 24 * 3600 * 1000

/**
 * @param {unknown} heap
 * @returns {Plan['heap']}
 */
function toHeapValue(heap) {
  if (heap === 'allocations') return 'allocated'
  return checkBoolean(heap, 'heap') ? 'inUse' : undefined
}

/**
 * @param {RecordOptions} options
 * @returns {Plan}
 */
function toPlan({ heap = false, delay = 0, duration, inlining = true, sourceMaps, maxMemory }) {
  const openOptions = toSettings({ sourceMaps, maxMemory, lines: true })
  // The profile is made here and now, so its source maps may lie outside the project.
  Object.assign(openOptions.v8 ?? {}, { isOwnRecording: true })
  if (!checkBoolean(inlining, 'inlining')) Object.assign(openOptions.amendments ?? {}, { comments: [NO_INLINING] })
  return {
    heap: toHeapValue(heap),
    delayMicros: 1000 * checkInteger(delay, 'delay', 0, LONGEST_MS),
    durationMicros: duration === undefined ? undefined : 1000 * checkInteger(duration, 'duration', 1, LONGEST_MS),
    inlining,
    openOptions,
  }
}

module.exports = { SHARED_OPTIONS, toPlan }
