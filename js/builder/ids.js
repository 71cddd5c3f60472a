// The ids that a builder gives out for frames and stacks, and the errors for wrong ones.
//
// Rust numbers frames and stacks from 1 in each period, which lasts until `reset()`. An id is that number plus a
// base. Each period's bases lie past the ids of the period before, so that a stale id is refused.
'use strict'

const { describe, failure, wrongType } = require('../errors.js')

/** After this many ids, the bases start again. */
const ID_CYCLE = 2 ** 29
/** Stack ids lie above every frame id, so that neither passes for the other. Both fit an `Int32Array`. */
const FIRST_STACK_BASE = 2 ** 30

/**
 * @typedef {object} IssuedIds The ids of one period.
 * @property {number} frameBase
 * @property {{ size: number }} frames
 * @property {number} stackBase
 * @property {{ size: number }} stacks
 */

/**
 * The bases of a new period.
 * @param {IssuedIds} [previous]
 * @returns {{ frameBase: number, stackBase: number }}
 */
function nextBases(previous) {
  if (previous === undefined) return { frameBase: 0, stackBase: FIRST_STACK_BASE }
  return {
    frameBase: (previous.frameBase + previous.frames.size) % ID_CYCLE,
    stackBase: FIRST_STACK_BASE + ((previous.stackBase + previous.stacks.size) % ID_CYCLE),
  }
}

/**
 * Whether `id` is one of the `count` ids that follow `base`.
 * @param {unknown} id
 * @param {number} base
 * @param {number} count
 * @returns {id is number}
 */
function isAmong(id, base, count) {
  return typeof id === 'number' && id > base && id <= base + count && (id | 0) === id
}

/**
 * The error for a value that is not a frame id of this period.
 * @param {IssuedIds} issued
 * @param {unknown} id
 * @param {string} path
 */
function notAFrame({ stackBase, stacks }, id, path) {
  if (!isAmong(id, stackBase, stacks.size)) return unknownId('frame', 'addFrame', id, path)
  return failure('ERR_PPROF_INVALID_ARGUMENT', `expected a frame id, got the stack id ${id}`, { path })
}

/**
 * The error for a value that is not a stack id of this period.
 * @param {IssuedIds} issued
 * @param {unknown} id
 * @param {string} path
 */
function notAStack({ frameBase, frames }, id, path) {
  if (typeof id !== 'number') return wrongType(path, 'a stack id', id)
  if (!isAmong(id, frameBase, frames.size)) return unknownId('stack', 'addStack', id, path)
  const reason = `expected a stack id, got the frame id ${id}; pass it to addStack()`
  return failure('ERR_PPROF_INVALID_ARGUMENT', reason, { path })
}

/**
 * @param {'frame' | 'stack'} kind
 * @param {string} method The one that gives out ids of this kind.
 * @param {unknown} id
 * @param {string} path
 */
function unknownId(kind, method, id, path) {
  const reason = `unknown ${kind} ${describe(id)}; ids come from ${method}() and hold until reset()`
  return failure('ERR_PPROF_NOT_FOUND', reason, { path })
}

module.exports = { isAmong, nextBases, notAFrame, notAStack }
