// Adds profiles up. Only one input is open at a time.
'use strict'

const { isBinary } = require('../arguments.js')
const { within, wrongType } = require('../errors.js')
const { binding, native, nativeAsync } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { release, snapshot } = require('../native/source.js')
const { argument, hold, open, openAsync, toSettings } = require('./open.js')
const { ProfileReader } = require('./reader.js')

/** @import * as T from './types.js' */
/** @import { Settings } from './open.js' */

/**
 * @param {Settings} settings
 * @returns {Handle}
 */
function newMerger(settings) {
  const id = native(() => binding.mergerNew(settings.limits.maxMemory))
  return new Handle(id, 'merge')
}

/**
 * @param {Iterable<unknown>} sources
 * @param {Settings} settings
 * @returns {ProfileReader}
 */
function sum(sources, settings) {
  const merger = newMerger(settings)
  let index = 0
  try {
    for (const source of sources) {
      const name = `sources[${index++}]`
      let input
      try {
        input = open(source, settings)
        const { id } = input
        native(() => binding.mergerAdd(merger.id, id))
      } catch (error) {
        throw within(error, name)
      } finally {
        input?.close()
      }
    }
    return new ProfileReader(hold(native(() => binding.mergerFinish(merger.id))))
  } finally {
    merger.close()
  }
}

/**
 * The items of an array are copied at once, so that later changes to them do not count.
 * @param {Iterable<unknown> | AsyncIterable<unknown>} sources
 * @param {Settings} settings
 * @returns {Promise<ProfileReader>}
 */
async function sumAsync(sources, settings) {
  const merger = newMerger(settings)
  const snapshots = Array.isArray(sources)
    ? Array.from(sources, source => snapshot(argument(source), settings.limits.maxBytes))
    : undefined
  // A snapshot's failure is thrown in its turn. Until then it must not count as unhandled.
  snapshots?.forEach(pending => pending.catch(() => {}))
  let index = 0
  try {
    // The loop takes the snapshots' keys, since it would await a snapshot itself outside the `try` that names it.
    for await (const source of snapshots?.keys() ?? sources) {
      const name = `sources[${index}]`
      let input
      try {
        input = await openAsync(snapshots ? await snapshots[index] : source, settings)
        const { id } = input
        await nativeAsync(() => binding.mergerAddAsync(merger.id, id))
      } catch (error) {
        throw within(error, name)
      } finally {
        input?.close()
        index++
      }
    }
    return new ProfileReader(hold(await nativeAsync(() => binding.mergerFinishAsync(merger.id))))
  } finally {
    merger.close()
    release(snapshots ?? [])
  }
}

/**
 * @param {object} sources
 * @param {symbol[]} protocols The ways of iterating that are allowed.
 */
function checkList(sources, protocols) {
  const isObject = typeof sources === 'object' && sources !== null
  if (!isObject || isBinary(sources) || !protocols.some(protocol => Reflect.get(sources, protocol))) {
    throw wrongType('sources', 'a list of profiles', sources)
  }
}

/**
 * @param {Iterable<T.Source>} sources
 * @param {T.OpenOptions} [options]
 * @returns {ProfileReader}
 */
function merge(sources, options) {
  checkList(sources, [Symbol.iterator])
  return sum(sources, toSettings(options))
}

/**
 * @param {Iterable<T.Source> | AsyncIterable<T.Source>} sources
 * @param {T.OpenOptions} [options]
 * @returns {Promise<ProfileReader>}
 */
async function mergeAsync(sources, options) {
  checkList(sources, [Symbol.iterator, Symbol.asyncIterator])
  return sumAsync(sources, toSettings(options))
}

module.exports = { merge, mergeAsync }
