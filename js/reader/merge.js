'use strict'

const { checkBoolean, checkOptions, isBinary } = require('../arguments.js')
const { within, wrongType } = require('../errors.js')
const { binding, native, nativeAsync } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { ProfileReader } = require('./reader.js')
const { OPEN_OPTIONS, hold, open, openAsync, snapshot, toSettings } = require('./source.js')

/** @import * as T from './types.js' */
/** @import { Settings } from './source.js' */
/** @typedef {{ source: unknown, role: 'add' | 'subtract' | 'subtractMarked', name: string }} Term */

/** @param {Settings} settings @returns {Handle} */
const newMerger = settings => new Handle(native(() => binding.mergerNew(settings.maxMemory)), 'merge')

/** @param {Iterable<Term>} terms @param {Settings} settings @returns {ProfileReader} */
function sum (terms, settings) {
  const merger = newMerger(settings)
  try {
    for (const { source, role, name } of terms) {
      /** @type {Handle | undefined} */
      let input
      try {
        const { id } = input = open(source, settings)
        native(() => binding.mergerAdd(merger.id, id, role))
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

/** @param {Iterable<Term> | AsyncIterable<Term>} terms @param {Settings} settings @returns {Promise<ProfileReader>} */
async function sumAsync (terms, settings) {
  const merger = newMerger(settings)
  try {
    for await (const { source, role, name } of terms) {
      /** @type {Handle | undefined} */
      let input
      try {
        const { id } = input = source instanceof Handle ? source : await openAsync(await source, settings)
        await nativeAsync(() => binding.mergerAddAsync(merger.id, id, role))
      } catch (error) {
        throw within(error, name)
      } finally {
        input?.close()
      }
    }
    return new ProfileReader(hold(await nativeAsync(() => binding.mergerFinishAsync(merger.id))))
  } finally {
    merger.close()
  }
}

/** Sums the sources as they are at the call. @param {Iterable<Term>} terms @param {Settings} settings */
async function sumSnapshots (terms, settings) {
  /** @type {Term[]} */
  const taken = []
  try {
    for (const term of terms) {
      try {
        taken.push({ ...term, source: snapshot(term.source) })
      } catch (error) {
        throw within(error, term.name)
      }
    }
    return await sumAsync(taken, settings)
  } finally {
    for (const { source } of taken) if (source instanceof Handle) source.close()
  }
}

/** @param {unknown} source @param {number} index @returns {Term} */
const addend = (source, index) => ({ source, role: 'add', name: `sources[${index}]` })

/** @param {Iterable<unknown>} sources */
function * addends (sources) {
  let index = 0
  for (const source of sources) yield addend(source, index++)
}

/** @param {Iterable<unknown> | AsyncIterable<unknown>} sources */
async function * addendsAsync (sources) {
  let index = 0
  for await (const source of sources) yield addend(source, index++)
}

/** @param {any} sources @param {symbol[]} protocols */
function checkList (sources, protocols) {
  if (typeof sources !== 'object' || isBinary(sources) || !protocols.some(protocol => sources?.[protocol])) {
    throw wrongType('sources', 'a list of profiles', sources)
  }
}

/** @param {Iterable<T.Source>} sources @param {T.OpenOptions} [options] @returns {ProfileReader} */
function merge (sources, options) {
  checkList(sources, [Symbol.iterator])
  return sum(addends(sources), toSettings(options))
}

/** @param {Iterable<T.Source> | AsyncIterable<T.Source>} sources @param {T.OpenOptions} [options] */
async function mergeAsync (sources, options) {
  checkList(sources, [Symbol.iterator, Symbol.asyncIterator])
  const settings = toSettings(options)
  return Array.isArray(sources) ? sumSnapshots(addends(sources), settings) : sumAsync(addendsAsync(sources), settings)
}

/** @param {T.Source} base @param {T.Source} next @param {T.DiffOptions | undefined} options @returns {[Term[], Settings]} */
function difference (base, next, options) {
  const { markBase = false, ...rest } = checkOptions(options, [...OPEN_OPTIONS, 'markBase'])
  const role = checkBoolean(markBase, 'markBase') ? 'subtractMarked' : 'subtract'
  // The newer profile goes first, so that its order of sample types is kept.
  return [[{ source: next, role: 'add', name: 'next' }, { source: base, role, name: 'base' }], toSettings(rest)]
}

/** @param {T.Source} base @param {T.Source} next @param {T.DiffOptions} [options] @returns {ProfileReader} */
function diff (base, next, options) {
  return sum(...difference(base, next, options))
}

/** @param {T.Source} base @param {T.Source} next @param {T.DiffOptions} [options] @returns {Promise<ProfileReader>} */
async function diffAsync (base, next, options) {
  return sumSnapshots(...difference(base, next, options))
}

module.exports = { diff, diffAsync, merge, mergeAsync }
