// What is said to an inspector's profilers, and what becomes of their answers.
'use strict'

const { binding } = require('../../native/binding.js')
const { Handle } = require('../../native/handle.js')
const { read } = require('../../native/source.js')

/** @import { Source } from '../../native/types.js' */

/**
 * Copies a profile of the inspector into Rust.
 * @param {(source: Source) => number} convert
 * @param {unknown} profile
 */
function toHandle(convert, profile) {
  const argument = { value: profile, name: 'source', expected: "the inspector's profile", takes: () => true }
  /** @type {(sources: Source[]) => number} */
  const entry = ([source]) => convert(source)
  return new Handle(read(entry, [argument], { limits: { maxBytes: Number.MAX_SAFE_INTEGER } }), 'piece')
}

/** @param {unknown} profile */
const toPiece = profile => toHandle(binding.pieceOf, profile)

/** @param {unknown} profile */
const toAllocations = profile => toHandle(binding.allocationsOf, profile)

/**
 * The parameters of `HeapProfiler.startSampling`.
 * @param {number} interval
 * @param {boolean} [keepsCollected]
 */
const toSamplingParams = (interval, keepsCollected = false) => ({
  samplingInterval: interval,
  includeObjectsCollectedByMajorGC: keepsCollected,
  includeObjectsCollectedByMinorGC: keepsCollected,
})

module.exports = { toAllocations, toPiece, toSamplingParams }
