// What OTLP/HTTP asks of a request, and what collector-contrib and Parca ask beside that.
'use strict'

const { gunzipSync } = require('node:zlib')
const otel = require('pprof-format-2.4.0/otel')
const { decodeOr, isGzip, refuseUnless, wereUtf8 } = require('./refusal.js')

/** @import { IncomingHttpHeaders } from 'node:http' */
/** @typedef {otel.ExportProfilesServiceRequest} Message */

const PROTOBUF = 'application/x-protobuf'
const JSON_TYPE = 'application/json'

const TABLES = /** @type {const} */ ([
  'mappingTable',
  'locationTable',
  'functionTable',
  'linkTable',
  'attributeTable',
  'stackTable',
])

/** The fields that OTLP/JSON writes as decimal strings. */
const WIDE_FIELDS = new Set([
  'address',
  'column',
  'durationNano',
  'fileOffset',
  'intValue',
  'line',
  'memoryLimit',
  'memoryStart',
  'period',
  'startLine',
  'timeUnixNano',
  'timestampsUnixNano',
  'values',
])

/**
 * OTLP/JSON as the plain fields that the protobuf decoder gives.
 * @param {Buffer} body
 * @param {BufferEncoding} idEncoding
 * @returns {otel.ProfilesDataInput}
 */
function parseJson(body, idEncoding) {
  /** @param {unknown} item */
  const widen = item => (typeof item === 'string' ? BigInt(item) : item)
  return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body), (key, value) => {
    if (WIDE_FIELDS.has(key)) return Array.isArray(value) ? value.map(widen) : widen(value)
    if (['traceId', 'spanId', 'profileId'].includes(key)) return Buffer.from(value, idEncoding)
    if (['bytesValue', 'originalPayload'].includes(key)) return Buffer.from(value, 'base64')
    if (key === 'doubleValue') return Number(value)
    if (key !== 'stringTable') return value
    const table = new otel.StringTable(otel.emptyTableToken)
    for (const text of value) table._decodeString(Buffer.from(text))
    return table
  })
}

/**
 * Decodes a request and checks what every receiver relies on.
 * @param {IncomingHttpHeaders} headers
 * @param {Buffer} body
 * @param {{ asPyroscope: boolean, requestBytes: number }} settings
 * @returns {Message}
 */
function readOtlp(headers, body, { asPyroscope, requestBytes }) {
  const declared = headers['content-type'] ?? ''
  const type = asPyroscope ? declared : declared.split(';')[0].trim()
  refuseUnless(type === PROTOBUF || type === JSON_TYPE, 415, `unsupported content type "${declared}"`)

  const version = headers['otlp-profiles-development-version'] ?? '1'
  refuseUnless(version === '1', 400, `unsupported version "${version}"`)

  const encoding = headers['content-encoding'] ?? 'identity'
  refuseUnless(encoding === (isGzip(body) ? 'gzip' : 'identity'), 400, `the body's encoding is not ${encoding}`)
  const bytes = isGzip(body) ? decodeOr(400, () => gunzipSync(body)) : body
  refuseUnless(bytes.length <= requestBytes, 413, `the request has ${bytes.length} bytes`)

  // Pyroscope's JSON decoder is the generic one, which takes ids in hex for base64.
  const fields = decodeOr(400, () =>
    type === JSON_TYPE
      ? parseJson(bytes, asPyroscope ? 'base64' : 'hex')
      : otel.ExportProfilesServiceRequest.decodeInput(bytes),
  )
  // Checked before the message is made, since that adds the zero entry of a table that was left out.
  const { dictionary } = fields
  const hasTables = dictionary?.stringTable && TABLES.every(name => dictionary[name]?.length)
  refuseUnless(hasTables || !fields.resourceProfiles?.length, 400, 'the dictionary or one of its tables is missing')

  const message = decodeOr(400, () => new otel.ExportProfilesServiceRequest(fields))
  if (hasTables) checkDictionary(/** @type {otel.ProfilesDictionary} */ (message.dictionary), bytes)
  for (const { profile } of profilesOf(message)) {
    checkProfile(profile, /** @type {otel.ProfilesDictionary} */ (message.dictionary))
  }
  return message
}

/**
 * Each profile, with what it is inside.
 * @param {Message} message
 */
function profilesOf(message) {
  return message.resourceProfiles.flatMap(({ resource, scopeProfiles }) => {
    return scopeProfiles.flatMap(({ scope, profiles }) => profiles.map(profile => ({ resource, scope, profile })))
  })
}

/**
 * @param {number[]} indexes
 * @param {unknown[]} table
 * @param {string} name
 */
function checkIndexes(indexes, table, name) {
  for (const index of indexes) {
    refuseUnless(index >= 0 && index < table.length, 400, `index ${index} is outside the ${name} table`)
  }
}

/**
 * A value, and all that it holds.
 * @param {otel.AnyValue | undefined} value
 * @returns {otel.AnyValue[]}
 */
function flatten(value) {
  if (value === undefined) return []
  const inner = value.arrayValue?.values ?? value.kvlistValue?.values.map(pair => pair.value) ?? []
  return [value, ...inner.flatMap(flatten)]
}

/**
 * @param {otel.ProfilesDictionary} dictionary
 * @param {Buffer} bytes
 */
function checkDictionary(dictionary, bytes) {
  const { mappingTable, locationTable, functionTable, attributeTable, stackTable } = dictionary
  const { strings } = dictionary.stringTable
  const startsWithZeros = strings[0] === '' && TABLES.every(name => dictionary[name][0].encode().length === 0)
  refuseUnless(startsWithZeros, 400, 'a table does not start with its zero entry')

  const values = attributeTable.flatMap(attribute => flatten(attribute.value))
  const texts = [...strings, ...values.map(value => value.stringValue ?? '')]
  refuseUnless(wereUtf8(texts, bytes), 400, 'a string is not UTF-8')

  checkIndexes(
    [
      ...mappingTable.map(mapping => mapping.filenameStrindex),
      ...functionTable.flatMap(entry => [entry.nameStrindex, entry.systemNameStrindex, entry.filenameStrindex]),
      ...attributeTable.flatMap(entry => [entry.keyStrindex, entry.unitStrindex]),
      ...values.map(value => value.stringValueStrindex ?? 0),
    ],
    strings,
    'string',
  )
  for (const item of [...mappingTable, ...locationTable]) {
    checkIndexes(item.attributeIndices, attributeTable, 'attribute')
  }
  for (const { mappingIndex, lines } of locationTable) {
    checkIndexes([mappingIndex], mappingTable, 'mapping')
    checkIndexes(
      lines.map(line => line.functionIndex),
      functionTable,
      'function',
    )
  }
  for (const stack of stackTable) checkIndexes(stack.locationIndices, locationTable, 'location')
}

/**
 * @param {otel.Profile} profile
 * @param {otel.ProfilesDictionary} dictionary
 */
function checkProfile(profile, { stringTable, attributeTable, stackTable, linkTable }) {
  for (const kind of [profile.sampleType, profile.periodType]) {
    if (kind) checkIndexes([kind.typeStrindex, kind.unitStrindex], stringTable.strings, 'string')
  }
  checkIndexes(profile.attributeIndices, attributeTable, 'attribute')
  const start = BigInt(profile.timeUnixNano)
  const end = start + BigInt(profile.durationNano)
  for (const { stackIndex, linkIndex, attributeIndices, values, timestampsUnixNano: times } of profile.samples) {
    checkIndexes([stackIndex], stackTable, 'stack')
    checkIndexes([linkIndex], linkTable, 'link')
    checkIndexes(attributeIndices, attributeTable, 'attribute')
    refuseUnless(values.length > 0 || times.length > 0, 400, 'a sample has neither values nor timestamps')
    const areEquallyMany = values.length === 0 || times.length === 0 || values.length === times.length
    refuseUnless(areEquallyMany, 400, 'a sample has unequally many values and timestamps')
    refuseUnless(
      times.every(time => time >= start && time < end),
      400,
      'a timestamp is outside its profile',
    )
  }
}

/**
 * What collector-contrib's translator asks, which makes one pprof profile of a request.
 * @param {Message} message
 */
function checkAsContrib(message) {
  const [first, ...others] = message.resourceProfiles
  refuseUnless(first?.scopeProfiles.length === 1 && others.length === 0, 400, 'expected one resource with one scope')

  const { profiles } = first.scopeProfiles[0]
  const lengths = new Set(profiles.map(profile => profile.samples.length))
  refuseUnless(lengths.size === 1, 400, 'the profiles hold varying numbers of samples')

  for (const { samples } of profiles) {
    const shapes = samples.map(sample => `${sample.values.length > 0} ${sample.timestampsUnixNano.length > 0}`)
    refuseUnless(new Set(shapes).size <= 1, 400, 'the samples of a profile have different shapes')
    // Its later versions take several values with as many timestamps, and its earlier ones do not.
    refuseUnless(
      samples.every(sample => sample.values.length <= 1),
      400,
      'a sample has several values',
    )
  }
}

/** @param {Message} message */
function checkAsParca(message) {
  for (const { resource, scope, profile } of profilesOf(message)) {
    refuseUnless(resource && scope, 400, 'a profile has no resource or no scope')
    refuseUnless(profile.sampleType && profile.periodType, 400, 'a profile has no sample type or no period type')
    refuseUnless(profile.period >= 0, 400, 'the period is negative')
    refuseUnless(profile.samples.length > 0, 400, 'a profile has no samples')
  }
  for (const { traceId, spanId } of message.dictionary?.linkTable.slice(1) ?? []) {
    refuseUnless(traceId.length === 16 && spanId.length === 8, 400, 'the ids of a link have the wrong lengths')
  }
  for (const { value } of message.dictionary?.attributeTable.slice(1) ?? []) {
    refuseUnless(value?.encode().length, 400, 'an attribute has no value')
  }
}

/** @param {Array<number | bigint>} values */
const sumOf = values => values.map(BigInt).reduce((sum, value) => sum + value, 0n)

/**
 * What a receiver that takes a profile as it is has stored.
 * @param {otel.Profile} profile
 * @param {otel.ProfilesDictionary} dictionary
 * @returns {import('../mock-receiver.js').Stored}
 */
function describeProfile(profile, dictionary) {
  const { strings } = dictionary.stringTable
  /** @param {otel.ValueType | undefined} kind */
  const spell = kind => `${strings[kind?.typeStrindex ?? 0]}:${strings[kind?.unitStrindex ?? 0]}`
  const sums = profile.samples.map(({ values, timestampsUnixNano }) => {
    return values.length === 0 ? BigInt(timestampsUnixNano.length) : sumOf(values)
  })
  return {
    totals: { [`${spell(profile.sampleType)}:${spell(profile.periodType)}`]: sumOf(sums) },
    samples: sums.filter(sum => sum !== 0n).length,
    timeNanos: BigInt(profile.timeUnixNano),
    durationNanos: BigInt(profile.durationNano),
    series: [],
  }
}

module.exports = { JSON_TYPE, PROTOBUF, checkAsContrib, checkAsParca, describeProfile, profilesOf, readOtlp }
