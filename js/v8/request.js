// Checks the arguments of a call into the binary, and reads the columns that it gives.
'use strict'

const path = require('node:path')
const { checkBoolean, checkMaxBytes, checkString, isUrl } = require('../arguments.js')
const { describe, wrongType } = require('../errors.js')
const { heapLimit } = require('../heap.js')
const { requireBinding } = require('../native/binding.js')
const { toNanos, toPath, toTimeNanos } = require('../native/source.js')

/** @import { AccountOptions, ConvertOptions } from './types.js' */

const SOURCE_OPTIONS = /** @type {const} */ (['rootDir', 'sourceMaps', 'maxBytes'])
const ENERGY_OPTIONS = /** @type {const} */ (['metrics', 'beginTimeNs', 'allowPartialMetrics'])
const ACCOUNT_OPTIONS = /** @type {const} */ ([...SOURCE_OPTIONS, ...ENERGY_OPTIONS, 'packages'])

/** A root from another kind of system is kept, since profiles travel. @param {unknown} rootDir @returns {string} */
function checkRoot (rootDir) {
  const folder = toPath(isUrl(rootDir) ? rootDir : checkString(rootDir, 'rootDir'), 'rootDir')
  return path.win32.isAbsolute(folder) ? folder : path.resolve(folder)
}

/** @param {unknown} packages */
function checkPackages (packages) {
  if (Object.prototype.toString.call(packages) !== '[object Object]') {
    throw wrongType('packages', 'a plain object with a package for each folder', packages)
  }
  return Object.fromEntries(Object.entries(/** @type {object} */ (packages)).map(([folder, entry]) => {
    const where = `packages[${describe(folder)}]`
    if (typeof entry !== 'object' || entry === null) throw wrongType(where, '{ name, version }', entry)
    const { name = '', version = '' } = entry
    return [folder, { name: checkString(name, `${where}.name`), version: checkString(version, `${where}.version`) }]
  }))
}

/** @param {unknown} value @param {string} name */
const argument = (value, name) => ({ value, name, expected: 'a path, bytes or an object', takes: () => true })

/** @param {unknown} source @param {AccountOptions & ConvertOptions} options What `checkOptions` returned. */
function toArguments (source, options) {
  requireBinding('pprof-format-native/v8')
  const { rootDir = '.', packages = {}, sourceMaps = true, allowPartialMetrics = false, metrics } = options
  return /** @type {[ReturnType<typeof argument>[], import('../native/source.js').Options]} */ ([
    [argument(source, 'source'), ...metrics === undefined ? [] : [argument(metrics, 'metrics')]],
    {
      rootDir: checkRoot(rootDir),
      packages: checkPackages(packages),
      sourceMaps: checkBoolean(sourceMaps, 'sourceMaps'),
      beginTimeNs: toNanos(options.beginTimeNs, 'beginTimeNs'),
      timeNanos: toTimeNanos(options.timeNanos),
      allowPartialMetrics: checkBoolean(allowPartialMetrics, 'allowPartialMetrics'),
      maxBytes: checkMaxBytes(options.maxBytes),
      maxMemory: Number.MAX_SAFE_INTEGER,
      heapLimit: heapLimit(),
    },
  ])
}

/** @template {string} K @param {Record<K, ArrayBuffer>} columns @returns {Record<K, Float64Array>} */
const view = columns => /** @type {any} */ (Object.fromEntries(Object.entries(columns).map(([name, bytes]) => [name, new Float64Array(bytes)])))

/** @param {number} owner As a table has it. */
const kindOf = owner => owner === -1 ? 'project' : owner === -2 ? 'runtime' : 'package'

module.exports = { ACCOUNT_OPTIONS, ENERGY_OPTIONS, SOURCE_OPTIONS, kindOf, toArguments, view }
