// What runs inside a fresh process: the first call, then warm ones.
'use strict'

const { createHash } = require('node:crypto')
const { summarise } = require('./measure.js')

/** @param {Uint8Array | string} bytes */
const digestOf = bytes => createHash('sha256').update(bytes).digest('hex')

/**
 * The time that the event loop was busy: all of a synchronous call, and both ends of an asynchronous one.
 * @template Argument, Result
 * @param {(argument: Argument) => Result} run
 * @param {Argument} [argument]
 */
async function mainThreadTime(run, argument) {
  await new Promise(setImmediate)
  const before = performance.eventLoopUtilization()
  const result = await run(argument)
  return { ms: performance.eventLoopUtilization(before).active, result }
}

/**
 * Times the first call of `run`, and takes the median of warm ones. `prepare` and `digest` are not timed.
 * @template Argument, Result
 * @param {object} operation
 * @param {() => Argument} [operation.prepare] Makes the argument of each call.
 * @param {(argument: Argument) => Result} operation.run
 * @param {(result: Awaited<Result>) => unknown} [operation.digest] By default, the result is bytes to hash.
 * @param {number} [operation.warmUps]
 * @param {number} [operation.repeats]
 */
async function firstAndWarm({ prepare = () => {}, run, digest = digestOf, warmUps = 10, repeats = 9 }) {
  // The first reading of the clock loads code of its own.
  await mainThreadTime(() => {})
  const argument = prepare()
  // V8 finishes collecting the set-up's garbage in tasks, which would otherwise land in the first call.
  await new Promise(resolve => setTimeout(resolve, 100))
  const first = await mainThreadTime(run, argument)
  const times = []
  for (let call = 0; call < warmUps + repeats; call++) times.push((await mainThreadTime(run, prepare())).ms)
  return { first: first.ms, warm: summarise(times.slice(warmUps)).median, digest: digest(first.result) }
}

module.exports = { digestOf, firstAndWarm, mainThreadTime }
