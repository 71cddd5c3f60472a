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
const { failure, wrongType } = require('../errors.js')
const { FORMATS } = require('../generated/constants.js')
const { binding, requireBinding } = require('../native/binding.js')
const { Handle } = require('../native/handle.js')
const { read, readAsync, toFolder, toTimeNanos } = require('../native/source.js')
const { fromJson } = require('./ask.js')

/** @import * as T from './types.js' */
/** @typedef {ReturnType<typeof toSettings>} Settings */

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

/** @param {T.OpenOptions | undefined} options */
function toSettings(options) {
  requireBinding('pprof-format-native/reader')
  const {
    format,
    rootDir,
    sourceMaps = true,
    lines = false,
    labels = {},
    timeNanos,
    maxBytes,
    maxMemory,
  } = checkOptions(options, OPEN_OPTIONS)
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels)
    throw wrongType('labels', 'a plain object', labels)
  return {
    format: format === undefined ? undefined : checkChoice(format, 'format', FORMATS),
    rootDir: rootDir === undefined ? undefined : toFolder(rootDir),
    sourceMaps: checkBoolean(sourceMaps, 'sourceMaps'),
    lines: checkBoolean(lines, 'lines'),
    labels: Object.entries(labels).map(([key, text]) => [key, checkString(text, `labels.${key}`)]),
    timeNanos: toTimeNanos(timeNanos),
    maxBytes: checkMaxBytes(maxBytes),
    maxMemory: checkMaxMemory(maxMemory),
  }
}

const JSON_KEYS = ['nodes', 'head', 'profile', 'traceEvents', 'shared']

/**
 * @param {unknown} value
 * @returns {import('../native/source.js').Argument}
 */
function argument(value) {
  const expected = "a path, bytes, a Profile, a ProfileBuilder, a ProfileReader or an inspector's profile"
  return {
    value,
    name: 'source',
    expected,
    takes: object => JSON_KEYS.some(key => key in object) || object[0]?.ph !== undefined,
  }
}

/**
 * @param {number} id
 * @returns {Handle}
 */
const hold = id => new Handle(id, 'ProfileReader')

/**
 * The caller closes the result.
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
 * An object that cannot even be encoded has a problem too. Its path starts with its class.
 * @param {any} error
 * @returns {T.Problem[]}
 */
function problemOfSource(error) {
  if (error?.code !== 'ERR_PPROF_IO' && !/^[A-Z]/.test(error?.path ?? '')) throw error
  return [toProblem(error)]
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

module.exports = { OPEN_OPTIONS, argument, hold, open, openAsync, toSettings, validate, validateAsync }
