// Opening and validating.
'use strict'

const {
  checkBoolean,
  checkChoice,
  checkMaxBytes,
  checkMaxMemory,
  checkOptions,
  checkString,
} = require('../arguments.js')
const { failure, partsOf, wrongType } = require('../errors.js')
const { FORMATS } = require('../generated/constants.js')
const { binding, requireBinding } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { read, readAsync } = require('../native/source.js')
const { toFolder, toMapOptions, toTimeNanos } = require('../native/values.js')
const { fromJson } = require('./ask.js')

/** @import * as T from './types.js' */
/** @typedef {import('../generated/rust-types.js').OpenOptions & { limits: { maxMemory: number } }} Settings */

const OPEN_OPTIONS = /** @type {const} */ ([
  'format',
  'rootDir',
  'sourceMaps',
  'lines',
  'labels',
  'timeNanos',
  'maxBytes',
  'maxMemory',
])

/**
 * @param {unknown} labels
 * @returns {Array<[string, string]>}
 */
function checkLabels(labels) {
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels) {
    throw wrongType('labels', 'a plain object', labels)
  }
  return Object.entries(labels).map(([key, text]) => [key, checkString(text, `labels.${key}`)])
}

/**
 * Checks a caller's options, and groups them as the binary takes them.
 * @param {T.OpenOptions | undefined} options
 * @returns {Settings}
 */
function toSettings(options) {
  requireBinding('pprof-format-native/reader')
  const given = checkOptions(options, OPEN_OPTIONS)
  const { format, rootDir, sourceMaps, lines = false, labels = {} } = given
  return {
    format: format === undefined ? undefined : checkChoice(format, 'format', FORMATS),
    v8: {
      rootDir: rootDir === undefined ? undefined : toFolder(rootDir),
      ...toMapOptions(sourceMaps),
    },
    amendments: {
      lines: checkBoolean(lines, 'lines'),
      labels: checkLabels(labels),
      timeNanos: toTimeNanos(given.timeNanos),
    },
    limits: { maxBytes: checkMaxBytes(given.maxBytes), maxMemory: checkMaxMemory(given.maxMemory) },
  }
}

/** The members by which an object is known as one of the JSON formats. */
const JSON_KEYS = ['nodes', 'head', 'profile', 'traceEvents', 'shared']

/**
 * Whether an object is a parsed file. A trace may be a bare list of events.
 * @param {object} object
 */
function isParsedFile(object) {
  const events = /** @type {Array<{ ph?: unknown } | undefined>} */ (object)
  return JSON_KEYS.some(key => key in object) || events[0]?.ph !== undefined
}

/**
 * A profile of any kind that the reader opens.
 * @param {unknown} value
 * @returns {import('../native/source.js').Argument}
 */
function argument(value) {
  const expected = "a path, bytes, a Profile, a ProfileBuilder, a ProfileReader or an inspector's profile"
  return { value, name: 'source', expected, takes: isParsedFile }
}

/**
 * @param {number} id
 * @returns {Handle}
 */
const hold = id => new Handle(id, 'ProfileReader')

/**
 * Reads a profile into Rust. The caller closes the result.
 * @param {unknown} source
 * @param {Settings} settings
 */
const open = (source, settings) => hold(read(binding.open, [argument(source)], settings))

/**
 * @param {unknown} source
 * @param {Settings} settings
 */
const openAsync = async (source, settings) => hold(await readAsync(binding.openAsync, [argument(source)], settings))

/**
 * @param {import('../types/common.js').ProfileError} error
 * @returns {T.Problem}
 */
const toProblem = error => ({ code: error.code, message: error.message, .../** @type {object} */ (error) })

/**
 * @param {ArrayBuffer} json
 * @returns {T.Problem[]}
 */
const toProblems = json =>
  fromJson(json).map((/** @type {import('../native/types.js').Fault} */ fault) =>
    toProblem(failure(fault.code, fault.reason, fault)),
  )

/**
 * The problem of a source that never reached the binary. A mistake in the call itself is thrown.
 * @param {unknown} error
 * @returns {T.Problem[]}
 */
function problemOfSource(error) {
  const { code, path } = partsOf(error) ?? {}
  // The path of a fault inside a message starts with its class, and that of an argument with a small letter.
  const isInMessage = /^[A-Z]/.test(path ?? '')
  if (code !== 'ERR_PPROF_IO' && !isInMessage) throw error
  return [toProblem(/** @type {import('../types/common.js').ProfileError} */ (error))]
}

/**
 * @param {T.Source} source
 * @param {T.OpenOptions} [options]
 * @returns {T.Problem[]}
 */
function validate(source, options) {
  try {
    return toProblems(read(binding?.validate, [argument(source)], toSettings(options)))
  } catch (error) {
    return problemOfSource(error)
  }
}

/**
 * @param {T.Source} source
 * @param {T.OpenOptions} [options]
 * @returns {Promise<T.Problem[]>}
 */
async function validateAsync(source, options) {
  return readAsync(binding?.validateAsync, [argument(source)], toSettings(options)).then(toProblems, problemOfSource)
}

module.exports = { OPEN_OPTIONS, argument, hold, isParsedFile, open, openAsync, toSettings, validate, validateAsync }
