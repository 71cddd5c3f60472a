// Checks the arguments of a call into the binary, and reads the columns that it gives.
'use strict'

const { checkBoolean, checkMaxBytes, checkString } = require('../arguments.js')
const { describe, wrongType } = require('../errors.js')
const { heapLimit } = require('../heap.js')
const { requireBinding } = require('../native/binding.js')
const { threadNames, toFolder, toNanos, toTimeNanos } = require('../native/source.js')

/** @import { AccountOptions, CpuConvertOptions } from './types.js' */

const SOURCE_OPTIONS = /** @type {const} */ (['rootDir', 'sourceMaps', 'maxBytes'])
const ENERGY_OPTIONS = /** @type {const} */ (['metrics', 'beginTimeNs', 'allowPartialMetrics'])
const ACCOUNT_OPTIONS = /** @type {const} */ ([...SOURCE_OPTIONS, ...ENERGY_OPTIONS, 'packages', 'workspaces'])

/** @param {unknown} packages */
function checkPackages(packages) {
  if (Object.prototype.toString.call(packages) !== '[object Object]') {
    throw wrongType('packages', 'a plain object with a package for each folder', packages)
  }
  return Object.fromEntries(
    Object.entries(/** @type {object} */ (packages)).map(([folder, entry]) => {
      const where = `packages[${describe(folder)}]`
      if (typeof entry !== 'object' || entry === null) throw wrongType(where, '{ name, version }', entry)
      const { name = '', version = '' } = entry
      return [folder, { name: checkString(name, `${where}.name`), version: checkString(version, `${where}.version`) }]
    }),
  )
}

/**
 * @param {string} root
 * @returns {Record<string, { name: string, version: string }>}
 */
function workspacePackages(root) {
  const { readManifest } = require('../project/manifest.js')
  return Object.fromEntries(
    require('../project/workspaces.js')
      .findWorkspaces(root)
      .map(folder => {
        const { name, version } = readManifest(folder) ?? {}
        return [
          folder,
          { name: typeof name === 'string' ? name : '', version: typeof version === 'string' ? version : '' },
        ]
      }),
  )
}

/**
 * A trace may be an array too, of events.
 * @param {any} source
 * @returns {source is unknown[]}
 */
const isSeveral = source =>
  Array.isArray(source) && source.length > 0 && !source.slice(0, 4).some(item => item?.ph !== undefined)

/**
 * @param {unknown} value
 * @param {string} name
 */
const argument = (value, name) => ({ value, name, expected: 'a path, bytes or an object', takes: () => true })

/**
 * @param {unknown} source
 * @param {AccountOptions & CpuConvertOptions} options What `checkOptions` returned.
 */
function toArguments(source, options) {
  requireBinding('pprof-format-native/v8')
  const {
    rootDir = '.',
    packages = {},
    sourceMaps = true,
    allowPartialMetrics = false,
    workspaces = false,
    lines = false,
    metrics,
  } = options
  const [root, sources] = [toFolder(rootDir), isSeveral(source) ? [...source] : [source]]
  return /** @type {[ReturnType<typeof argument>[], import('../native/source.js').Options]} */ ([
    [
      ...sources.map(value => argument(value, 'source')),
      ...(metrics === undefined ? [] : [argument(metrics, 'metrics')]),
    ],
    {
      rootDir: root,
      threads: isSeveral(source) ? threadNames(sources) : [],
      measured: metrics !== undefined,
      lines: checkBoolean(lines, 'lines'),
      packages: { ...(checkBoolean(workspaces, 'workspaces') && workspacePackages(root)), ...checkPackages(packages) },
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

/**
 * @template {string} K
 * @param {Record<K, ArrayBuffer>} columns
 * @returns {Record<K, Float64Array>}
 */
const view = columns =>
  /** @type {any} */ (
    Object.fromEntries(Object.entries(columns).map(([name, bytes]) => [name, new Float64Array(bytes)]))
  )

/** @param {number} owner As a table has it. */
const kindOf = owner => (owner === -1 ? 'project' : owner === -2 ? 'runtime' : 'package')

module.exports = { ACCOUNT_OPTIONS, ENERGY_OPTIONS, SOURCE_OPTIONS, kindOf, toArguments, view }
