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
const newMerger = settings =>
  new Handle(
    native(() => binding.mergerNew(settings.maxMemory)),
    'merge',
  )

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
        const { id } = (input = open(source, settings))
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
 * An array is taken as it is at the call.
 * @param {Iterable<unknown> | AsyncIterable<unknown>} sources
 * @param {Settings} settings
 */
async function sumAsync(sources, settings) {
  const merger = newMerger(settings)
  const taken = Array.isArray(sources)
    ? Array.from(sources, source => snapshot(argument(source), settings.maxBytes))
    : undefined
  // Each is awaited in its turn, which may never come.
  taken?.forEach(pending => pending.catch(() => {}))
  let index = 0
  try {
    for await (const source of taken?.keys() ?? sources) {
      const name = `sources[${index}]`
      let input
      try {
        const { id } = (input = await openAsync(taken ? await taken[index] : source, settings))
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
    release(taken ?? [])
  }
}

/**
 * @param {any} sources
 * @param {symbol[]} protocols
 */
function checkList(sources, protocols) {
  if (typeof sources !== 'object' || isBinary(sources) || !protocols.some(protocol => sources?.[protocol])) {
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
 */
async function mergeAsync(sources, options) {
  checkList(sources, [Symbol.iterator, Symbol.asyncIterator])
  return sumAsync(sources, toSettings(options))
}

module.exports = { merge, mergeAsync }
