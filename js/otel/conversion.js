// Conversion between pprof and OTLP. Both directions cross to Rust as encoded bytes.
'use strict'

const { checkBoolean, checkIntegers, checkMaxBytes, checkMaxMemory, checkOptions, encodesOnPool, isBinary, toBytes } = require('../arguments.js')
const { heapLimit } = require('../heap.js')
const { wrongType } = require('../errors.js')
const { native, nativeAsync, requireBinding } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { toKeyValues } = require('./attributes.js')

/** @import * as T from './types.js' */

// The generated classes get their methods at run time, so their declared types are used.
/** @type {typeof T} */
const otel = /** @type {any} */ (require('../generated/otel.js'))
/** @type {typeof import('../../index.js')} */
const pprof = /** @type {any} */ (require('../generated/pprof.js'))

const SHARED = /** @type {const} */ (['datadog', 'maxBytes', 'maxMemory'])
const TO_BYTES = /** @type {const} */ ([...SHARED, 'resourceAttributes', 'scope'])

/** @param {T.ToPprofOptions} options @param {number} [ceiling] @returns {string} */
function settings ({ datadog = false, maxBytes, maxMemory }, ceiling = Infinity) {
  return toJson({
    datadog: checkBoolean(datadog, 'datadog'),
    maxBytes: checkMaxBytes(maxBytes),
    maxMemory: Math.min(checkMaxMemory(maxMemory), Math.floor(ceiling)),
  })
}

/** The arguments that follow the sources. @param {T.FromPprofOptions} options */
function requestArguments (options) {
  const { name, version, attributes = {} } = checkOptions(options.scope, ['name', 'version', 'attributes'])
  return [
    new otel.Resource({ attributes: toKeyValues(options.resourceAttributes ?? {}, 'resourceAttributes') }).encode(),
    new otel.InstrumentationScope({ name, version, attributes: toKeyValues(attributes, 'scope.attributes') }).encode(),
    settings(options),
  ]
}

/** @param {unknown} source @returns {any[]} */
function sourceList (source) {
  return Array.from(Array.isArray(source) ? source : [source], item => {
    const isEncoder = typeof item?.encode === 'function' && !('resourceProfiles' in item) && !Array.isArray(item.samples)
    if (isEncoder || isBinary(item)) return item
    throw wrongType('source', 'pprof bytes, a pprof Profile, a reader, a builder or a list of them', item)
  })
}

/** @param {T.ToPprofOptions} options @returns {T.DecodeOptions} */
function resultOptions ({ integers }) {
  return { integers: checkIntegers(integers), maxBytes: Infinity }
}

/** @type {typeof T.fromPprofToBytes} */
function fromPprofToBytes (source, options) {
  const binding = requireBinding('fromPprof')
  const rest = requestArguments(checkOptions(options, TO_BYTES))
  const sources = sourceList(source).map(item => isBinary(item) ? item : item.encode()).map(item => toBytes(item, 'source'))
  return new Uint8Array(native(() => binding.otelFromPprof(sources, ...rest)))
}

/** @type {typeof T.fromPprofToBytesAsync} */
async function fromPprofToBytesAsync (source, options) {
  const binding = requireBinding('fromPprof')
  const rest = requestArguments(checkOptions(options, TO_BYTES))
  const sources = await Promise.all(sourceList(source).map(snapshot))
  return new Uint8Array(await nativeAsync(() => binding.otelFromPprofAsync(sources, ...rest)))
}

/** The bytes of the moment of the call. @param {any} source @returns {Promise<Uint8Array>} */
async function snapshot (source) {
  if (isBinary(source)) return toBytes(source, 'source').slice()
  return toBytes(await (encodesOnPool(source) ? source.encodeAsync() : source.encode()), 'source')
}

/** @type {typeof T.fromPprof} */
function fromPprof (source, options) {
  const { integers, ...rest } = checkOptions(options, [...TO_BYTES, 'integers'])
  const decoding = resultOptions({ integers })
  return otel.ExportProfilesServiceRequest.decode(fromPprofToBytes(source, rest), decoding)
}

/** @type {typeof T.fromPprofAsync} */
async function fromPprofAsync (source, options) {
  const { integers, ...rest } = checkOptions(options, [...TO_BYTES, 'integers'])
  const decoding = resultOptions({ integers })
  return otel.ExportProfilesServiceRequest.decodeAsync(await fromPprofToBytesAsync(source, rest), decoding)
}

/** @param {any} request @param {T.ToPprofOptions | undefined} options */
function toPprofArguments (request, options) {
  const binding = requireBinding('toPprof')
  const checked = checkOptions(options, [...SHARED, 'integers'])
  if (!isBinary(request) && !request?.resourceProfiles && !Array.isArray(request?.sampleType)) {
    throw wrongType('request', 'OTLP bytes or an ExportProfilesServiceRequest', request)
  }
  const source = isBinary(request) ? request : otel.ProfilesData.create(request)
  // All the profiles must fit in the heap together, which no single decode can tell.
  return { binding, source, json: settings(checked, heapLimit()), decoding: resultOptions(checked) }
}

/** @type {typeof T.toPprof} */
function toPprof (request, options) {
  const { binding, source, json, decoding } = toPprofArguments(request, options)
  const bytes = toBytes(isBinary(source) ? source : source.encode(), 'request')
  /** @type {ArrayBuffer[]} */
  const encoded = native(() => binding.otelToPprof(bytes, json))
  return Array.from(encoded, profile => pprof.Profile.decode(profile, decoding))
}

/** @type {typeof T.toPprofAsync} */
async function toPprofAsync (request, options) {
  const { binding, source, json, decoding } = toPprofArguments(request, options)
  const bytes = await snapshot(source)
  const profiles = []
  for (const profile of await nativeAsync(() => binding.otelToPprofAsync(bytes, json))) {
    profiles.push(await pprof.Profile.decodeAsync(profile, decoding))
  }
  return profiles
}

module.exports = { fromPprof, fromPprofAsync, fromPprofToBytes, fromPprofToBytesAsync, toPprof, toPprofAsync }
