// Conversion between pprof and OTLP.
'use strict'

const {
  checkBoolean,
  checkChoice,
  checkIntegers,
  checkMaxBytes,
  checkMaxMemory,
  checkOptions,
  isBinary,
} = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { heapLimit } = require('../heap.js')
const { binding, requireBinding } = require('../native/binding.js')
const { conversion } = require('../native/conversion.js')
const { toKeyValues } = require('./attributes.js')

/** @import * as T from './types.js' */

// The generated classes get their methods at run time, so their declared types are used.
/** @type {typeof T} */
const otel = /** @type {any} */ (require('../generated/otel.js'))
const { Profile } = require('../../index.js')

/**
 * Not loaded in a browser, which has the classes alone.
 * @param {string} feature
 */
const sources = feature => requireBinding(feature) && require('../native/source.js')

/**
 * The profiles to convert, each as the reader would take it.
 * @param {unknown} source One profile or a list of them. A list of a trace's events is one profile.
 */
function toSources(source) {
  requireBinding('fromPprof')
  const { argument } = require('../reader/open.js')
  const isList = Array.isArray(source) && !argument(source).takes?.(source)
  return Array.from(isList ? source : [source], value => {
    if (typeof value?.encode === 'function' && Array.isArray(value.samples)) {
      throw wrongType('source', 'a whole OTLP request, since a profile means nothing without its dictionary', value)
    }
    return argument(value)
  })
}

const SHARED = /** @type {const} */ (['datadog', 'maxBytes', 'maxMemory'])

/** @param {T.ToPprofOptions} options */
function settings({ datadog = false, maxBytes, maxMemory }) {
  return {
    datadog: checkBoolean(datadog, 'datadog'),
    maxBytes: checkMaxBytes(maxBytes),
    maxMemory: checkMaxMemory(maxMemory),
  }
}

/**
 * @param {unknown} source
 * @param {T.FromPprofToBytesOptions} options
 */
function fromArguments(source, options) {
  const { name, version, attributes = {} } = checkOptions(options.scope, ['name', 'version', 'attributes'])
  const resource = new otel.Resource({
    attributes: toKeyValues(options.resourceAttributes ?? {}, 'resourceAttributes'),
  }).encode()
  const scope = new otel.InstrumentationScope({
    name,
    version,
    attributes: toKeyValues(attributes, 'scope.attributes'),
  }).encode()
  const { encoding = 'protobuf', timeNanos } = options
  return /** @type {const} */ ([
    toSources(source),
    {
      ...settings(options),
      json: checkChoice(encoding, 'encoding', ['protobuf', 'json']) === 'json',
      timeNanos: sources('fromPprof').toTimeNanos(timeNanos),
      resource: [...resource],
      scope: [...scope],
    },
  ])
}

const {
  toBytes: fromPprofToBytes,
  toBytesAsync: fromPprofToBytesAsync,
  toMessage: fromPprof,
  toMessageAsync: fromPprofAsync,
} = conversion(
  otel.ExportProfilesServiceRequest,
  [...SHARED, 'resourceAttributes', 'scope', 'timeNanos'],
  (source, options) => sources('fromPprof').read(binding.toOtlp, ...fromArguments(source, options)),
  (source, options) => sources('fromPprof').readAsync(binding.toOtlpAsync, ...fromArguments(source, options)),
  ['encoding'],
)

/**
 * @param {any} request
 * @param {T.ToPprofOptions | undefined} options
 */
function toArguments(request, options) {
  const checked = checkOptions(options, [...SHARED, 'integers'])
  const expected = 'a path, OTLP bytes or an ExportProfilesServiceRequest'
  const isMessage = request?.resourceProfiles || Array.isArray(request?.sampleType)
  if (!isMessage && !isBinary(request) && !sources('toPprof').isPath(request))
    throw wrongType('request', expected, request)
  const { maxMemory, ...rest } = settings(checked)
  return {
    all: [{ value: isMessage ? otel.ProfilesData.create(request) : request, name: 'request', expected }],
    reading: { ...rest, maxMemory: Math.min(maxMemory, heapLimit()), heapLimit: heapLimit() },
    decoding: { integers: checkIntegers(checked.integers), maxBytes: Infinity },
  }
}

/** @type {typeof T.toPprof} */
function toPprof(request, options) {
  const { all, reading, decoding } = toArguments(request, options)
  return Array.from(sources('toPprof').read(binding.fromOtlp, all, reading), bytes => Profile.decode(bytes, decoding))
}

/** @type {typeof T.toPprofAsync} */
async function toPprofAsync(request, options) {
  const { all, reading, decoding } = toArguments(request, options)
  const profiles = []
  for (const bytes of await sources('toPprof').readAsync(binding.fromOtlpAsync, all, reading))
    profiles.push(await Profile.decodeAsync(bytes, decoding))
  return profiles
}

module.exports = { fromPprof, fromPprofAsync, fromPprofToBytes, fromPprofToBytesAsync, toPprof, toPprofAsync }
