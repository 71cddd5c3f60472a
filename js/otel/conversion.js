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

/** @import { ToOtlpRequest } from '../generated/rust-types.js' */
/** @import { Argument } from '../native/source.js' */
/** @import * as T from './types.js' */

// The generated classes get their methods at run time, so their declared types are used.
const otel = /** @type {typeof T} */ (/** @type {unknown} */ (require('../generated/otel.js')))
const { Profile } = require('../../index.js')

/** The options that both directions have. */
const SHARED_OPTIONS = /** @type {const} */ (['datadog', 'maxBytes', 'maxMemory'])

/**
 * The module that gives profiles to the binary. It is loaded late, since a browser has the classes alone.
 * @param {string} feature
 */
function sources(feature) {
  requireBinding(feature)
  return { ...require('../native/source.js'), ...require('../native/values.js') }
}

/**
 * The profiles to convert, each as the reader would take it.
 * @param {unknown} source One profile or a list of them. A list of a trace's events is one profile.
 */
function toInputs(source) {
  const { isMessage } = sources('fromPprof')
  const { argument, isParsedFile } = require('../reader/open.js')
  const isList = Array.isArray(source) && !isParsedFile(source)
  return Array.from(isList ? source : [source], value => {
    const isOtlpProfile = isMessage(value) && 'samples' in value && Array.isArray(value.samples)
    if (isOtlpProfile) {
      throw wrongType('source', 'a whole OTLP request, since a profile means nothing without its dictionary', value)
    }
    return argument(value)
  })
}

/** @param {T.ToPprofOptions} options */
function checkShared({ datadog = false, maxBytes, maxMemory }) {
  return {
    datadog: checkBoolean(datadog, 'datadog'),
    limits: { maxBytes: checkMaxBytes(maxBytes), maxMemory: checkMaxMemory(maxMemory) },
  }
}

/**
 * The inputs and the request of a conversion to OTLP.
 * @param {unknown} source
 * @param {T.FromPprofToBytesOptions} options
 * @returns {[Argument[], ToOtlpRequest]}
 */
function toOtlpCall(source, options) {
  const { resourceAttributes, encoding = 'protobuf' } = options
  const { name, version, attributes = {} } = checkOptions(options.scope, ['name', 'version', 'attributes'])
  const resource = new otel.Resource({ attributes: toKeyValues(resourceAttributes ?? {}, 'resourceAttributes') })
  const scope = new otel.InstrumentationScope({
    name,
    version,
    attributes: toKeyValues(attributes, 'scope.attributes'),
  })
  const encoded = { resource: [...resource.encode()], scope: [...scope.encode()] }
  const inputs = toInputs(source)
  const { datadog, limits } = checkShared(options)
  const json = checkChoice(encoding, 'encoding', ['protobuf', 'json']) === 'json'
  const timeNanos = sources('fromPprof').toTimeNanos(options.timeNanos)
  // A time that the caller gives is always the start.
  const output = { ...encoded, json, timeIsEnd: datadog && timeNanos === undefined }
  return [inputs, { limits, amendments: { timeNanos }, otlp: { datadog }, output }]
}

const toOtlp = conversion({
  Result: otel.ExportProfilesServiceRequest,
  names: [...SHARED_OPTIONS, 'resourceAttributes', 'scope', 'timeNanos'],
  bytesNames: ['encoding'],
  convert: (source, options) => sources('fromPprof').read(binding.toOtlp, ...toOtlpCall(source, options)),
  convertAsync: (source, options) =>
    sources('fromPprof').readAsync(binding.toOtlpAsync, ...toOtlpCall(source, options)),
})

/**
 * The input of a conversion to pprof.
 * @param {unknown} request
 * @returns {Argument}
 */
function otlpInput(request) {
  const expected = 'a path, OTLP bytes or an ExportProfilesServiceRequest'
  const fields = /** @type {{ resourceProfiles?: unknown, sampleType?: unknown } | undefined} */ (request)
  // A pprof profile is let through too, so that the binary can say what it is.
  if (fields?.resourceProfiles || Array.isArray(fields?.sampleType)) {
    return { value: otel.ProfilesData.create(/** @type {T.ProfilesData} */ (request)), name: 'request', expected }
  }
  if (!isBinary(request) && !sources('toPprof').isPath(request)) throw wrongType('request', expected, request)
  return { value: request, name: 'request', expected }
}

/**
 * The inputs and the request of a conversion to pprof, and the options for decoding its results.
 * @param {unknown} source
 * @param {T.ToPprofOptions | undefined} options
 */
function toPprofCall(source, options) {
  const checked = checkOptions(options, [...SHARED_OPTIONS, 'integers'])
  const inputs = [otlpInput(source)]
  const { datadog, limits } = checkShared(checked)
  const maxMemory = Math.min(limits.maxMemory, heapLimit())
  return {
    inputs,
    request: { limits: { ...limits, maxMemory }, options: { datadog }, heapLimit: heapLimit() },
    decoding: { integers: checkIntegers(checked.integers), maxBytes: Infinity },
  }
}

/** @type {typeof T.toPprof} */
function toPprof(source, options) {
  const { inputs, request, decoding } = toPprofCall(source, options)
  const encoded = sources('toPprof').read(binding.fromOtlp, inputs, request)
  return Array.from(encoded, bytes => Profile.decode(bytes, decoding))
}

/** @type {typeof T.toPprofAsync} */
async function toPprofAsync(source, options) {
  const { inputs, request, decoding } = toPprofCall(source, options)
  const encoded = await sources('toPprof').readAsync(binding.fromOtlpAsync, inputs, request)
  const profiles = []
  for (const bytes of encoded) profiles.push(await Profile.decodeAsync(bytes, decoding))
  return profiles
}

module.exports = {
  fromPprof: toOtlp.toMessage,
  fromPprofAsync: toOtlp.toMessageAsync,
  fromPprofToBytes: toOtlp.toBytes,
  fromPprofToBytesAsync: toOtlp.toBytesAsync,
  toPprof,
  toPprofAsync,
}
