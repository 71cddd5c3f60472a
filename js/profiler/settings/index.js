// Checks the options of `start`, and fills in what they leave out from the environment.
'use strict'

const { resolve } = require('path')
const { isMainThread, threadId } = require('worker_threads')
const { checkBoolean, checkInteger, checkOptions, checkString } = require('../../arguments.js')
const { failure, wrongType } = require('../../errors.js')
const { toText } = require('../labels.js')
const { toOtlp, toPyroscope } = require('./endpoints.js')
const environment = require('./environment.js')

/** @import { Settings } from '../internals.js' */
/** @import { Folder, StartOptions } from '../types.js' */

const DESTINATIONS = /** @type {const} */ (['pyroscope', 'otlp', 'dir', 'onProfile'])
const OPTIONS = /** @type {const} */ ([...DESTINATIONS, 'service', 'period', 'hertz', 'labels', 'heap', 'sourceMaps'])

const DEFAULT_PERIOD_MS = 60_000
const SHORTEST_PERIOD_MS = 10
/** Pyroscope refuses a profile that began more than an hour ago. */
const LONGEST_PERIOD_MS = 3_000_000
const DEFAULT_HERTZ = 100
const MOST_HERTZ = 10_000
const DEFAULT_FOLDER_BYTES = 100 * 2 ** 20

// The defaults of Pyroscope's and Datadog's own profilers.
const DEFAULT_HEAP_INTERVAL = 512 * 1024
const DEFAULT_HEAP_DEPTH = 64

/** The switches of Pyroscope's own client that do nothing here, and why. */
const UNSUPPORTED_SWITCHES = {
  PYROSCOPE_WALL_COLLECT_CPU_TIME: 'it measures wall time alone',
  PYROSCOPE_SHORTEN_PATHS: 'it keeps paths whole, unless PYROSCOPE_STRIP_FILENAMES is set',
}

/**
 * @param {unknown} labels
 * @returns {Array<[string, string]>}
 */
function toLabels(labels) {
  if (Object.prototype.toString.call(labels) !== '[object Object]') throw wrongType('labels', 'a plain object', labels)
  const given = Object.entries(/** @type {object} */ (labels))
  for (const [key, value] of given) {
    if (value != null && value !== '' && toText(value) === '')
      throw wrongType(`labels.${key}`, 'text or a number', value)
  }
  const all = [['thread', isMainThread ? 'main' : `worker ${threadId}`], ...given]
  return all.map(([key, value]) => [key, toText(value)])
}

/**
 * @param {string | Folder | undefined} option
 * @returns {Settings['dir']}
 */
function toFolder(option) {
  if (option === undefined) return undefined
  const folder = typeof option === 'object' ? checkOptions(option, ['path', 'maxBytes']) : { path: option }
  const { path, maxBytes = DEFAULT_FOLDER_BYTES } = folder
  if (typeof path !== 'string' || path === '') throw wrongType('dir', "a folder's path", path)
  return { path: resolve(path), maxBytes: checkInteger(maxBytes, 'dir.maxBytes', 1) }
}

/** @param {unknown} option */
function toPeriod(option) {
  if (option !== undefined) return checkInteger(option, 'period', SHORTEST_PERIOD_MS, LONGEST_PERIOD_MS)
  const names = ['PPROF_FORMAT_NATIVE_PERIOD', 'PYROSCOPE_FLUSH_INTERVAL_MS', 'PYROSCOPE_WALL_SAMPLING_DURATION_MS']
  return environment.integer(names, SHORTEST_PERIOD_MS, LONGEST_PERIOD_MS) ?? DEFAULT_PERIOD_MS
}

/** @param {unknown} option */
function toHertz(option) {
  if (option !== undefined) return checkInteger(option, 'hertz', 1, MOST_HERTZ)
  const interval = environment.integer(['PYROSCOPE_WALL_SAMPLING_INTERVAL_MICROS'], 1e6 / MOST_HERTZ, 1e6)
  return interval === undefined ? DEFAULT_HERTZ : 1e6 / interval
}

/**
 * The service's name, and the attributes of its OTLP resource.
 * @param {unknown} option
 */
function toService(option) {
  const attributes = new Map(environment.pairs('OTEL_RESOURCE_ATTRIBUTES'))
  const service =
    checkString(option ?? '', 'service') ||
    environment.text('OTEL_SERVICE_NAME') ||
    attributes.get('service.name') ||
    environment.text('PYROSCOPE_APPLICATION_NAME') ||
    'unknown_service'
  return { service, resource: [...attributes.set('service.name', service)] }
}

/**
 * @param {StartOptions | undefined} given
 * @returns {Settings}
 */
function toSettings(given) {
  // The usual error would quote the text, which is likely to be a URL with its password.
  if (typeof given === 'string') {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'expected an object, such as { otlp: url }', { path: 'options' })
  }
  const options = checkOptions(given, OPTIONS)
  const { labels = {}, heap, sourceMaps = true, onProfile } = options
  if (onProfile !== undefined && typeof onProfile !== 'function') throw wrongType('onProfile', 'a function', onProfile)
  const { service, resource } = toService(options.service)
  // An endpoint in the environment may be meant for traces alone, so it is used only if the code names no destination.
  const asksEnvironment = DESTINATIONS.every(name => options[name] === undefined)
  const isDisabled =
    environment.text('OTEL_SDK_DISABLED')?.toLowerCase() === 'true' ||
    environment.text('OTEL_PROFILES_EXPORTER') === 'none'
  for (const [name, why] of Object.entries(UNSUPPORTED_SWITCHES)) {
    if (/^(true|1)$/.test(environment.text(name) ?? '')) environment.ignore(name, why)
  }
  const pyroscope = toPyroscope(options.pyroscope, asksEnvironment)
  const dir = toFolder(asksEnvironment ? environment.text('PPROF_FORMAT_NATIVE_DIR') : options.dir)
  return {
    service,
    period: toPeriod(options.period),
    hertz: toHertz(options.hertz),
    labels: toLabels(labels),
    heap: heap === undefined ? undefined : checkBoolean(heap, 'heap'),
    heapSampling: {
      interval: environment.integer(['PYROSCOPE_HEAP_SAMPLING_INTERVAL_BYTES'], 1024, 2 ** 30) ?? DEFAULT_HEAP_INTERVAL,
      depth: environment.integer(['PYROSCOPE_HEAP_STACK_DEPTH'], 1, 1000) ?? DEFAULT_HEAP_DEPTH,
    },
    sourceMaps: checkBoolean(sourceMaps, 'sourceMaps'),
    stripPaths: environment.choice(['PYROSCOPE_STRIP_FILENAMES'], /** @type {const} */ (['all', 'dependencies'])),
    pyroscope,
    otlp: isDisabled ? undefined : toOtlp(options.otlp, asksEnvironment, resource, Boolean(pyroscope ?? dir)),
    dir,
    onProfile,
    isDisabled,
  }
}

module.exports = { toSettings }
