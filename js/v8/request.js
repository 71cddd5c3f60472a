// Checks a source and its options, and puts them in the form that the binary takes.
'use strict'

const path = require('node:path')
const { fileURLToPath } = require('node:url')
const { checkBoolean, checkMaxBytes, checkString, isBinary, isUrl, toBytes } = require('../arguments.js')
const { describe, failure, wrongType } = require('../errors.js')
const { toJson } = require('../native/json.js')
const { permitted, permittedAsync } = require('../native/permission.js')
const { heapLimit } = require('../heap.js')
const { serialize } = require('./serialize.js')
const { toTape } = require('./tape.js')

/** @import { AccountOptions } from './types.js' */

const SOURCE_OPTIONS = /** @type {const} */ (['rootDir', 'sourceMaps', 'maxBytes'])
const ENERGY_OPTIONS = /** @type {const} */ (['metrics', 'beginTimeNs', 'allowPartialMetrics'])
const ACCOUNT_OPTIONS = /** @type {const} */ ([...SOURCE_OPTIONS, ...ENERGY_OPTIONS, 'packages'])

const NO_BYTES = new Uint8Array(0)

/** @param {string | URL} value @param {string} name @returns {string} */
function toPath (value, name) {
  if (typeof value === 'string' && !value.startsWith('file://')) return value
  try {
    return fileURLToPath(value)
  } catch {
    throw wrongType(name, 'a path or a local file: URL', String(value))
  }
}

/**
 * @param {unknown} source
 * @param {string} name
 * @param {number} maxBytes
 * @returns {{ path?: string, data: unknown, words?: Int32Array }}
 */
function locate (source, name, maxBytes) {
  if (typeof source === 'string' && /^\s*(\{\s*"|\[\s*[{\]])/.test(source)) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'a string is a path; pass JSON text as Buffer.from(text)', { path: name })
  }
  if (typeof source === 'string' || isUrl(source)) return { path: path.resolve(toPath(source, name)), data: NO_BYTES }
  if (isBinary(source)) return { data: source }
  if (typeof source !== 'object' || source === null || 'then' in source) {
    throw wrongType(name, 'a path, bytes or an object', source)
  }
  return (name === 'source' && toTape(source, maxBytes)) || { data: serialize(source, name, maxBytes) }
}

/** A root from another kind of system is kept, since profiles travel. @param {unknown} rootDir @returns {string} */
function checkRoot (rootDir) {
  const folder = toPath(isUrl(rootDir) ? rootDir : checkString(rootDir, 'rootDir'), 'rootDir')
  return path.win32.isAbsolute(folder) ? folder : path.resolve(folder)
}

/** @param {unknown} packages @returns {Array<[string, { name: string, version: string }]>} */
function checkPackages (packages) {
  if (Object.prototype.toString.call(packages) !== '[object Object]') {
    throw wrongType('packages', 'a plain object with a package for each folder', packages)
  }
  return Object.entries(/** @type {object} */ (packages)).map(([folder, entry]) => {
    const where = `packages[${describe(folder)}]`
    if (typeof entry !== 'object' || entry === null) throw wrongType(where, '{ name, version }', entry)
    const { name = '', version = '' } = entry
    return [folder, { name: checkString(name, `${where}.name`), version: checkString(version, `${where}.version`) }]
  })
}

/** @param {unknown} value @returns {bigint | undefined} */
function checkBeginTime (value) {
  if (value === undefined) return undefined
  if (typeof value !== 'bigint' && !(typeof value === 'string' && /^-?\d{1,30}$/.test(value))) {
    throw wrongType('beginTimeNs', 'a bigint or a decimal string', value)
  }
  const time = BigInt(value)
  if (time !== BigInt.asIntN(64, time)) {
    throw failure('ERR_PPROF_OUT_OF_RANGE', `${time} does not fit in 64 bits`, { path: 'beginTimeNs' })
  }
  return time
}

/**
 * @template T
 * @typedef {(request: string, source: Uint8Array, metrics?: Uint8Array, words?: Int32Array) => T} Method
 */

/**
 * @template T
 * @param {Method<T>} method
 * @param {unknown} source
 * @param {AccountOptions} options What `checkOptions` returned.
 * @returns {Parameters<typeof permitted<T>>}
 */
function prepare (method, source, options) {
  const { rootDir = '.', packages = {}, sourceMaps = true, allowPartialMetrics = false } = options
  const maxBytes = checkMaxBytes(options.maxBytes)
  const settings = {
    sources: {
      rootDir: checkRoot(rootDir),
      packages: checkPackages(packages),
      sourceMaps: checkBoolean(sourceMaps, 'sourceMaps'),
    },
    beginTimeNs: checkBeginTime(options.beginTimeNs),
    allowPartialMetrics: checkBoolean(allowPartialMetrics, 'allowPartialMetrics'),
    heapLimit: heapLimit(),
    maxBytes,
  }
  const profile = locate(source, 'source', maxBytes)
  const metrics = options.metrics === undefined ? undefined : locate(options.metrics, 'metrics', maxBytes)
  const inputs = [profile.path ?? toBytes(profile.data, 'source'), metrics && (metrics.path ?? toBytes(metrics.data, 'metrics'))]
  return [inputs, maxBytes, (inputs, verdicts) => {
    const [sourcePath, metricsPath] = inputs.map(input => typeof input === 'string' ? input : undefined)
    const [sourceBytes, metricsBytes] = inputs.map(input => typeof input === 'string' ? NO_BYTES : input)
    const request = toJson({ ...settings, sources: { ...settings.sources, verdicts }, sourcePath, metricsPath })
    return method(request, sourceBytes, metricsBytes, profile.words)
  }]
}

/** @template T @param {Method<T>} method @param {unknown} source @param {AccountOptions} options @returns {T} */
const send = (method, source, options) => permitted(...prepare(method, source, options))

/** @template T @param {Method<Promise<T>>} method @param {unknown} source @param {AccountOptions} options @returns {Promise<T>} */
const sendAsync = (method, source, options) => permittedAsync(...prepare(method, source, options))

module.exports = { ACCOUNT_OPTIONS, ENERGY_OPTIONS, NO_BYTES, SOURCE_OPTIONS, send, sendAsync }
