// Checks the arguments of a call into the binary, and reads the columns that it gives.
'use strict'

const { checkBoolean, checkMaxBytes, checkString } = require('../arguments.js')
const { describe, failure, wrongType } = require('../errors.js')
const { heapLimit } = require('../heap.js')
const { requireBinding } = require('../native/binding.js')
const { threadNames, toFolder, toMapOptions, toNanos, toTimeNanos } = require('../native/values.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import { Argument } from '../native/source.js' */
/** @import { CallTree } from './call-tree.js' */
/** @import { AccountOptions, CpuConvertOptions } from './types.js' */

const FEATURE = 'pprof-format-native/v8'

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
 * The packages of a project's workspaces, by folder.
 * @param {string} root
 */
function workspacePackages(root) {
  const { readManifest } = require('../project/manifest.js')
  const { findWorkspaces } = require('../project/workspaces.js')
  /** @param {unknown} value */
  const textOrEmpty = value => (typeof value === 'string' ? value : '')
  const entries = findWorkspaces(root).map(folder => {
    const { name, version } = readManifest(folder) ?? {}
    return [folder, { name: textOrEmpty(name), version: textOrEmpty(version) }]
  })
  return Object.fromEntries(entries)
}

/**
 * Whether a source is a list of profiles. A trace may be a list too, of events.
 * @param {unknown} source
 * @returns {source is unknown[]}
 */
const isSeveral = source =>
  Array.isArray(source) && source.length > 0 && !source.slice(0, 4).some(item => item?.ph !== undefined)

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {Argument}
 */
const argument = (value, name) => ({ value, name, expected: 'a path, bytes or an object', takes: () => true })

/**
 * @param {AccountOptions} options
 * @returns {Rust.Limits}
 */
const toLimits = ({ maxBytes }) => ({ maxBytes: checkMaxBytes(maxBytes), maxMemory: Number.MAX_SAFE_INTEGER })

/**
 * @param {AccountOptions} options
 * @returns {Rust.V8ReadOptions}
 */
function toReadOptions({ rootDir = '.', packages = {}, sourceMaps, workspaces = false }) {
  const root = toFolder(rootDir)
  const ofWorkspaces = checkBoolean(workspaces, 'workspaces') ? workspacePackages(root) : {}
  return {
    rootDir: root,
    packages: { ...ofWorkspaces, ...checkPackages(packages) },
    ...toMapOptions(sourceMaps),
  }
}

/**
 * @param {AccountOptions} options
 * @returns {Rust.Alignment}
 */
function toAlignment({ beginTimeNs, allowPartialMetrics = false }) {
  return {
    beginTimeNs: toNanos(beginTimeNs, 'beginTimeNs'),
    allowPartialMetrics: checkBoolean(allowPartialMetrics, 'allowPartialMetrics'),
  }
}

/**
 * The profiles of one run with their measurements, and how to read them.
 * @param {unknown} source
 * @param {AccountOptions} options
 * @returns {[Argument[], Omit<Rust.CpuAnalysis, 'heapLimit'>]}
 */
function cpuInput(source, options) {
  requireBinding(FEATURE)
  const profiles = isSeveral(source) ? [...source] : [source]
  const inputs = profiles.map(profile => argument(profile, 'source'))
  const isMeasured = options.metrics !== undefined
  if (isMeasured) inputs.push(argument(options.metrics, 'metrics'))
  const alignment = toAlignment(options)
  const request = {
    options: toReadOptions(options),
    threads: isSeveral(source) ? threadNames(profiles) : [],
    energy: isMeasured ? alignment : undefined,
    limits: toLimits(options),
  }
  return [inputs, request]
}

// Each of the next four makes the inputs and the request of one entry, from what `checkOptions` returned.

/** @type {(source: unknown, options: AccountOptions) => [Argument[], Rust.CpuAnalysis]} */
function analysisCall(source, options) {
  const [inputs, request] = cpuInput(source, options)
  return [inputs, { ...request, heapLimit: heapLimit() }]
}

/** @type {(source: unknown, options: CpuConvertOptions) => [Argument[], Rust.CpuConversion]} */
function cpuConversionCall(source, options) {
  const [inputs, request] = cpuInput(source, options)
  const { lines = false, timeNanos } = options
  const amendments = { lines: checkBoolean(lines, 'lines'), timeNanos: toTimeNanos(timeNanos) }
  return [inputs, { ...request, amendments }]
}

/** @type {(source: unknown, options: CpuConvertOptions) => [Argument[], Rust.HeapConversion]} */
function heapConversionCall(source, options) {
  requireBinding(FEATURE)
  if (isSeveral(source)) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'expected one heap profile, got a list; merge() adds them up')
  }
  const timeNanos = toTimeNanos(options.timeNanos)
  return [[argument(source, 'source')], { options: toReadOptions(options), timeNanos, limits: toLimits(options) }]
}

/** @type {(metrics: unknown, options: AccountOptions, tree: CallTree) => [Argument[], Rust.SpreadRequest]} */
function spreadCall(metrics, options, tree) {
  const model = { startTime: tree.table.startTime, nodeCount: tree.size }
  return [[argument(metrics, 'metrics')], { ...model, alignment: toAlignment(options), limits: toLimits(options) }]
}

/**
 * Makes the columns that the binary gave readable as numbers.
 * @template {string} Name
 * @param {Record<Name, ArrayBuffer>} columns
 * @returns {Record<Name, Float64Array>}
 */
function view(columns) {
  const entries = Object.entries(columns).map(([name, bytes]) => [name, new Float64Array(bytes)])
  return Object.fromEntries(entries)
}

/**
 * The kind of an owner, which a table gives as a position in its packages or as a negative number.
 * @param {number} owner
 */
function kindOf(owner) {
  if (owner >= 0) return 'package'
  return owner === -1 ? 'project' : 'runtime'
}

module.exports = {
  ACCOUNT_OPTIONS,
  ENERGY_OPTIONS,
  SOURCE_OPTIONS,
  analysisCall,
  cpuConversionCall,
  heapConversionCall,
  kindOf,
  spreadCall,
  view,
}
