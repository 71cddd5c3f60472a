// Turns whatever a caller gives as a profile into a handle.
'use strict'

const { resolve } = require('path')
const { fileURLToPath } = require('url')
const { checkBoolean, checkChoice, checkMaxBytes, checkMaxMemory, checkOptions, encodesOnPool, isBinary, isUrl, toBytes } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { binding, native, requireBinding } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { toJson } = require('../native/json.js')
const { permitted, permittedAsync } = require('../native/permission.js')

/** @import * as T from './types.js' */
/** @typedef {{ format: T.Format | undefined, sourceMaps: boolean, maxBytes: number, maxMemory: number }} Settings */

/** @type {T.Format[]} */
const FORMATS = ['pprof', 'otlp', 'folded', 'cpuprofile', 'heapprofile', 'maple']
const OPEN_OPTIONS = /** @type {const} */ (['format', 'sourceMaps', 'maxBytes', 'maxMemory'])

/** The handle of each `ProfileReader`. @type {WeakMap<object, Handle>} */
const handles = new WeakMap()

/** @param {number} id @returns {Handle} */
const hold = id => new Handle(id, 'ProfileReader')

/** The number that the binary knows a reader by. It throws once that is closed. @param {object} reader @returns {number} */
function idOf (reader) {
  const handle = handles.get(reader)
  if (handle === undefined) throw wrongType('this', 'a ProfileReader', reader)
  return handle.id
}

/** @param {T.OpenOptions | undefined} options @returns {Settings} */
function toSettings (options) {
  requireBinding('pprof-format-native/reader')
  const { format, sourceMaps = true, maxBytes, maxMemory } = checkOptions(options, OPEN_OPTIONS)
  return {
    format: format === undefined ? undefined : checkChoice(format, 'format', FORMATS),
    sourceMaps: checkBoolean(sourceMaps, 'sourceMaps'),
    maxBytes: checkMaxBytes(maxBytes),
    maxMemory: checkMaxMemory(maxMemory),
  }
}

/** @param {unknown} source @returns {source is string | URL} */
function isPath (source) {
  return typeof source === 'string' || isUrl(source)
}

/** It is made absolute now, since the working folder may change before a task reads it. @param {string | URL} file */
function toPath (file) {
  if (typeof file === 'string') return resolve(file)
  try {
    return fileURLToPath(file)
  } catch {
    throw wrongType('path', 'a path or a local file: URL', String(file))
  }
}

/** A path or bytes, as the binary takes them. @param {any} source @returns {string | Uint8Array} */
function toInput (source) {
  if (isPath(source)) return toPath(source)
  if (isBinary(source)) return toBytes(source, 'source')
  if (typeof source?.encode === 'function') return toBytes(source.encode(), 'source.encode()')
  throw wrongType('source', 'a path, bytes, a Profile, a ProfileBuilder or a ProfileReader', source)
}

/**
 * Starts a task with the input as it is now. Our own objects are encoded on the pool; other libraries'
 * `encodeAsync` would see later changes.
 * @template R
 * @param {unknown} source
 * @param {Settings} settings
 * @param {(input: string | Uint8Array, settings: string) => Promise<R>} start
 * @returns {Promise<R>}
 */
async function withInput (source, settings, start) {
  const input = encodesOnPool(source) ? await source.encodeAsync() : toInput(source)
  return permittedAsync([input], settings.maxBytes, ([input], verdicts) => start(input, toJson({ ...settings, verdicts })))
}

/** @param {object} reader @returns {Handle} */
function share (reader) {
  const id = idOf(reader)
  return hold(native(() => binding.readerShare(id)))
}

/** The caller closes the result. @param {any} source @param {Settings} settings @returns {Handle} */
function open (source, settings) {
  if (handles.has(source)) return share(source)
  return hold(permitted([toInput(source)], settings.maxBytes, ([input], verdicts) => binding.readerOpen(input, toJson({ ...settings, verdicts }))))
}

/** @param {any} source @param {Settings} settings @returns {Promise<Handle>} */
async function openAsync (source, settings) {
  if (handles.has(source)) return share(source)
  return hold(await withInput(source, settings, binding.readerOpenAsync))
}

/**
 * A source that later changes by the caller do not reach, without parsing it. A reader becomes a handle, which
 * the caller closes.
 * @param {any} source
 * @returns {Handle | string | Uint8Array | Promise<Uint8Array>}
 */
function snapshot (source) {
  if (handles.has(source)) return share(source)
  if (!encodesOnPool(source)) return toInput(source).slice()
  const encoding = source.encodeAsync()
  // It is awaited in its turn, which may never come.
  encoding.catch(() => {})
  return encoding
}

module.exports = {
  FORMATS,
  OPEN_OPTIONS,
  handles,
  hold,
  idOf,
  isPath,
  open,
  openAsync,
  snapshot,
  toInput,
  toSettings,
  withInput,
}
