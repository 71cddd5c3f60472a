// Turns the paths and times that callers give into what the binary takes.
'use strict'

const { resolve, win32 } = require('path')
const { fileURLToPath } = require('url')
const { checkString, isUrl } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')

/**
 * @param {unknown} value
 * @returns {value is string | URL}
 */
const isPath = value => typeof value === 'string' || isUrl(value)

/**
 * @param {string | URL} value
 * @param {string} name
 * @returns {string}
 */
function toPath(value, name) {
  try {
    return typeof value === 'string' && !value.startsWith('file://') ? value : fileURLToPath(value)
  } catch {
    throw wrongType(name, 'a path or a local file: URL', String(value))
  }
}

/**
 * The absolute path of a folder. One of another kind of system is kept as it is, since profiles travel.
 * @param {unknown} rootDir
 * @returns {string}
 */
function toFolder(rootDir) {
  const folder = toPath(isUrl(rootDir) ? rootDir : checkString(rootDir, 'rootDir'), 'rootDir')
  return win32.isAbsolute(folder) ? folder : resolve(folder)
}

/**
 * The `sourceMaps` option, as the binary takes it.
 * @param {unknown} given Whether to use source maps, or one or more folders that hold them.
 * @returns {{ sourceMaps: boolean, mapFolders: string[] }}
 */
function toMapOptions(given = true) {
  if (typeof given === 'boolean') return { sourceMaps: given, mapFolders: [] }
  const mapFolders = Array.from(Array.isArray(given) ? given : [given], folder => {
    if (!isPath(folder) || folder === '')
      throw wrongType('sourceMaps', 'a boolean, a folder or a list of folders', folder)
    return resolve(toPath(folder, 'sourceMaps'))
  })
  return { sourceMaps: true, mapFolders }
}

/**
 * A short name for each source: its file's own where that tells it apart.
 * @param {readonly unknown[]} sources
 * @returns {string[]}
 */
function threadNames(sources) {
  const paths = sources.map((source, at) => (isPath(source) ? toPath(source, 'source') : `source ${at + 1}`))
  const names = paths.map(path => win32.basename(path))
  return new Set(names).size === new Set(paths).size ? names : paths
}

/**
 * A time in nanoseconds.
 * @param {unknown} value
 * @param {string} name
 * @returns {bigint | undefined}
 */
function toNanos(value, name) {
  if (value === undefined) return undefined
  if (typeof value !== 'bigint' && !(typeof value === 'string' && /^-?\d{1,30}$/.test(value)))
    throw wrongType(name, 'a bigint or a decimal string', value)
  const time = BigInt(value)
  if (time !== BigInt.asIntN(64, time))
    throw failure('ERR_PPROF_OUT_OF_RANGE', `${time} does not fit in 64 bits`, { path: name })
  return time
}

/**
 * The `timeNanos` option. Like a profile's own field, it may also be a number.
 * @param {unknown} value
 */
const toTimeNanos = value =>
  toNanos(Number.isInteger(value) ? BigInt(/** @type {number} */ (value)) : value, 'timeNanos')

module.exports = { isPath, threadNames, toFolder, toMapOptions, toNanos, toPath, toTimeNanos }
