'use strict'

const { checkBoolean, checkOptions, isBinary } = require('../arguments.js')
const { within, wrongType } = require('../errors.js')
const { binding, native, nativeAsync } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { read, readAsync, release, snapshot } = require('../native/source.js')
const { OPEN_OPTIONS, argument, hold, open, openAsync, toSettings } = require('./open.js')
const { ProfileReader } = require('./reader.js')

/** @import * as T from './types.js' */
/** @import { Settings } from './open.js' */
/** @typedef {(index: number) => { role: 'add' | 'subtract' | 'subtractMarked', name: string }} Terms */

/** @param {Settings} settings @returns {Handle} */
const newMerger = settings => new Handle(native(() => binding.mergerNew(settings.maxMemory)), 'merge')

/** @param {Iterable<unknown>} sources @param {Terms} terms @param {Settings} settings @returns {ProfileReader} */
function sum (sources, terms, settings) {
  const merger = newMerger(settings)
  let index = 0
  try {
    for (const source of sources) {
      const { role, name } = terms(index++)
      let input
      try {
        const { id } = input = open(source, settings)
        native(() => binding.mergerAdd(merger.id, id, JSON.stringify(role)))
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

/** An array is taken as it is at the call. @param {Iterable<unknown> | AsyncIterable<unknown>} sources @param {Terms} terms @param {Settings} settings */
async function sumAsync (sources, terms, settings) {
  const merger = newMerger(settings)
  const taken = Array.isArray(sources) ? Array.from(sources, source => snapshot(argument(source), settings.maxBytes)) : undefined
  // Each is awaited in its turn, which may never come.
  taken?.forEach(pending => pending.catch(() => {}))
  let index = 0
  try {
    for await (const source of taken?.keys() ?? sources) {
      const { role, name } = terms(index)
      let input
      try {
        const { id } = input = await openAsync(taken ? await taken[index] : source, settings)
        await nativeAsync(() => binding.mergerAddAsync(merger.id, id, JSON.stringify(role)))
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

/** @type {Terms} */
const addend = index => ({ role: 'add', name: `sources[${index}]` })

/** @param {any} sources @param {symbol[]} protocols */
function checkList (sources, protocols) {
  if (typeof sources !== 'object' || isBinary(sources) || !protocols.some(protocol => sources?.[protocol])) {
    throw wrongType('sources', 'a list of profiles', sources)
  }
}

/** @param {Iterable<T.Source>} sources @param {T.OpenOptions} [options] @returns {ProfileReader} */
function merge (sources, options) {
  checkList(sources, [Symbol.iterator])
  return sum(sources, addend, toSettings(options))
}

/** @param {Iterable<T.Source> | AsyncIterable<T.Source>} sources @param {T.OpenOptions} [options] */
async function mergeAsync (sources, options) {
  checkList(sources, [Symbol.iterator, Symbol.asyncIterator])
  return sumAsync(sources, addend, toSettings(options))
}

/** @param {T.DiffOptions | undefined} options */
function diffPlan (options) {
  const { markBase = false, normalize = false, ...rest } = checkOptions(options, [...OPEN_OPTIONS, 'markBase', 'normalize'])
  const role = checkBoolean(markBase, 'markBase') ? 'subtractMarked' : 'subtract'
  // The newer profile goes first, so that its order of sample types is kept.
  /** @type {Terms} */
  const terms = index => index === 0 ? { role: 'add', name: 'next' } : { role, name: 'base' }
  return { terms, settings: toSettings(rest), normalizes: checkBoolean(normalize, 'normalize') }
}

/** @param {Handle} handle */
const toReader = handle => new ProfileReader(handle)

/** @param {T.Source} base @param {T.Source} next @param {T.DiffOptions} [options] @returns {ProfileReader} */
function diff (base, next, options) {
  const { terms, settings, normalizes } = diffPlan(options)
  if (!normalizes) return sum([next, base], terms, settings)
  /** @type {ProfileReader[]} */
  const readers = []
  try {
    for (const source of [next, base]) readers.push(toReader(open(source, settings)))
    readers.push(toReader(hold(read(binding.normalize, readers.map(argument), settings))))
    return sum([readers[2], readers[1]], terms, settings)
  } catch (error) {
    throw readers.length < 2 ? within(error, terms(readers.length).name) : error
  } finally {
    readers.forEach(reader => reader.close())
  }
}

/** @param {T.Source} base @param {T.Source} next @param {T.DiffOptions} [options] @returns {Promise<ProfileReader>} */
async function diffAsync (base, next, options) {
  const { terms, settings, normalizes } = diffPlan(options)
  if (!normalizes) return sumAsync([next, base], terms, settings)
  const opening = [next, base].map((source, at) => openAsync(source, settings).then(toReader, error => { throw within(error, terms(at).name) }))
  try {
    opening.push(readAsync(binding.normalizeAsync, (await Promise.all(opening)).map(argument), settings).then(hold).then(toReader))
    return await sumAsync([await opening[2], await opening[1]], terms, settings)
  } finally {
    opening.forEach(pending => pending.then(reader => reader.close(), () => {}))
  }
}

module.exports = { diff, diffAsync, merge, mergeAsync }
