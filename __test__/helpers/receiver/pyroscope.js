// Pyroscope: its two ways in, and the checks that both lead to.
'use strict'

const { gunzipSync } = require('node:zlib')
const pprof = require('pprof-format-2.4.0')
const { profilesOf } = require('./otlp.js')
const { decodeOr, isGzip, refuseUnless, wereUtf8 } = require('./refusal.js')

/** @import * as otel from 'pprof-format-2.4.0/otel' */
/** @import { Limits, Request, Stored } from '../mock-receiver.js' */
/** @typedef {Record<string, string>} Labels */

/**
 * One profile on its way into the store.
 * @typedef {object} Push
 * @property {pprof.Profile} profile
 * @property {string} name The first part of its type ids.
 * @property {Labels} labels Those of all its series.
 * @property {number} bytes Its size as uncompressed pprof.
 */

const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd])
const END_OF_1970 = BigInt(Date.UTC(1971, 0)) * 1_000_000n

/**
 * Reads `app{key=value,key=value}`.
 * @param {string} name
 * @returns {Labels}
 */
function parseName(name) {
  const [, app, list = ''] = /^([\w./-]+)(?:\{([^}]*)\})?$/.exec(name) ?? []
  refuseUnless(app, 400, `ill-formed name "${name}"`)
  const pairs = list
    .split(',')
    .filter(Boolean)
    .map(pair => /^([\w.]+)=(.*)$/s.exec(pair.trim())?.slice(1) ?? [])
  refuseUnless(
    pairs.every(pair => pair.length === 2),
    400,
    `ill-formed labels in "${name}"`,
  )
  return { service_name: app, ...Object.fromEntries(pairs) }
}

/**
 * Unix time, whose unit is told by its number of digits.
 * @param {string} text
 * @returns {bigint | undefined}
 */
function parseTime(text) {
  const isTime = /^\d+$/.test(text) && [10, 13, 16, 19].includes(text.length)
  return isTime ? BigInt(text.padEnd(19, '0')) : undefined
}

/**
 * @param {Request} request
 * @returns {Promise<Buffer>}
 */
async function profileBytes({ query, headers, body }) {
  const type = headers['content-type'] ?? ''
  if (!type.startsWith('multipart/form-data')) {
    refuseUnless(query.format === 'pprof', 422, 'without format=pprof the body is read as folded text')
    return body
  }
  refuseUnless(query.format !== 'pprof', 422, 'with format=pprof the whole form is read as pprof')
  const form = await new Response(body, { headers: { 'content-type': type } }).formData().catch(() => undefined)
  refuseUnless(!form?.has('prev_profile'), 422, 'prev_profile is not supported')
  const file = form?.get('profile')
  refuseUnless(file instanceof Blob, 422, 'the form has no file named "profile"')
  return Buffer.from(await /** @type {Blob} */ (file).arrayBuffer())
}

/** @param {string[]} types The names of a profile's sample types. */
function nameOfTypes(types) {
  if (types.includes('wall')) return 'wall'
  for (const type of types) {
    if (type.includes('cpu')) return 'process_cpu'
    if (/^space$|^objects$|inuse_|alloc_/.test(type)) return 'memory'
  }
  return 'unknown'
}

/**
 * @param {Request} request
 * @param {bigint} now
 * @returns {Promise<Push[]>}
 */
async function fromIngest(request, now) {
  const labels = { ...parseName(request.query.name ?? ''), pyroscope_spy: request.query.spyName ?? 'unknown' }
  if (request.body.length === 0) return []
  const stored = await profileBytes(request)
  refuseUnless(!stored.subarray(0, 4).equals(ZSTD_MAGIC), 422, 'zstd is not unpacked')
  const bytes = isGzip(stored) ? decodeOr(422, () => gunzipSync(stored)) : stored
  const profile = decodeOr(422, () => pprof.Profile.decode(bytes))
  const { strings } = profile.stringTable
  refuseUnless(strings[0] === '' && profile.sampleType.length > 0, 422, 'the body is not a pprof profile')
  refuseUnless(wereUtf8(strings, bytes), 422, 'a string is not UTF-8')
  if (profile.timeNanos < END_OF_1970) profile.timeNanos = parseTime(request.query.from ?? '') ?? now
  const name = nameOfTypes(profile.sampleType.map(kind => strings[Number(kind.type)] ?? ''))
  return [{ profile, name, labels: { ...labels, __delta__: 'false' }, bytes: bytes.length }]
}

/** Makes pprof of one OTLP profile, as Pyroscope does before it applies its limits. */
class Converter {
  stringTable = new pprof.StringTable()
  /** By index in the dictionary. @type {Map<number, pprof.LocationInput>} */
  #locations = new Map()
  /** @type {Map<number, pprof.FunctionInput>} */
  #functions = new Map()
  /** @type {Map<number, pprof.MappingInput>} */
  #mappings = new Map()
  /** @type {pprof.SampleInput[]} */
  #samples = []
  #dictionary

  /** @param {otel.ProfilesDictionary} dictionary */
  constructor(dictionary) {
    this.#dictionary = dictionary
  }

  /** @param {number} index */
  #string(index) {
    return this.stringTable.dedup(this.#dictionary.stringTable.strings[index])
  }

  /**
   * The id of an item, which is made at its first use.
   * @template {{ id?: number | bigint }} T
   * @param {Map<number, T>} table
   * @param {number} index
   * @param {() => T} make
   */
  #idOf(table, index, make) {
    if (!table.has(index)) table.set(index, { ...make(), id: table.size + 1 })
    return table.get(index)?.id ?? 0
  }

  /** @param {number} index */
  #location(index) {
    return this.#idOf(this.#locations, index, () => {
      const { address, mappingIndex, lines } = this.#dictionary.locationTable[index]
      const line = lines.map(({ functionIndex, line }) => ({ functionId: this.#function(functionIndex), line }))
      return { address, line, mappingId: this.#mapping(mappingIndex) }
    })
  }

  /** @param {number} index */
  #function(index) {
    return this.#idOf(this.#functions, index, () => {
      const { nameStrindex, systemNameStrindex, filenameStrindex, startLine } = this.#dictionary.functionTable[index]
      return {
        name: this.#string(nameStrindex),
        systemName: this.#string(systemNameStrindex),
        filename: this.#string(filenameStrindex),
        startLine,
      }
    })
  }

  /** @param {number} index */
  #mapping(index) {
    return this.#idOf(this.#mappings, index, () => {
      const { memoryStart, memoryLimit, fileOffset, filenameStrindex } = this.#dictionary.mappingTable[index]
      return { memoryStart, memoryLimit, fileOffset, filename: this.#string(filenameStrindex), hasFunctions: true }
    })
  }

  /**
   * @param {number} stackIndex
   * @param {bigint} value
   * @param {Array<[string, string | bigint]>} labels
   */
  addSample(stackIndex, value, labels) {
    const { stringTable } = this
    this.#samples.push({
      locationId: this.#dictionary.stackTable[stackIndex].locationIndices.map(index => this.#location(index)),
      value: [value],
      label: labels.map(([key, item]) => ({
        key: stringTable.dedup(key),
        ...(typeof item === 'string' ? { str: stringTable.dedup(item) } : { num: item }),
      })),
    })
  }

  /**
   * @param {string[]} sampleType
   * @param {string[]} periodType
   * @param {pprof.ProfileInput} header
   */
  finish(sampleType, periodType, header) {
    const { stringTable } = this
    /** @param {string[]} kind */
    const valueType = ([type, unit]) => ({ type: stringTable.dedup(type), unit: stringTable.dedup(unit) })
    return new pprof.Profile({
      ...header,
      sampleType: [valueType(sampleType)],
      periodType: valueType(periodType),
      sample: this.#samples,
      location: [...this.#locations.values()],
      function: [...this.#functions.values()],
      mapping: [...this.#mappings.values()],
      stringTable,
    })
  }
}

/**
 * @param {otel.AnyValue | undefined} value
 * @param {string[]} strings
 */
const textOf = (value, strings) => value?.stringValue ?? strings[value?.stringValueStrindex ?? 0]

/**
 * Texts become labels. Whether numbers do is not known, so here they count too.
 * @param {otel.Sample} sample
 * @param {otel.ProfilesDictionary} dictionary
 */
function labelsOf({ attributeIndices, linkIndex }, { attributeTable, linkTable, stringTable: { strings } }) {
  /** @type {Map<string, string | bigint>} */
  const labels = new Map()
  for (const { keyStrindex, value } of attributeIndices.map(index => attributeTable[index])) {
    if (textOf(value, strings)) labels.set(strings[keyStrindex], textOf(value, strings))
    if (value?.intValue !== undefined) labels.set(strings[keyStrindex], BigInt(value.intValue))
  }
  if (linkIndex !== 0) {
    labels.set('span_id', Buffer.from(linkTable[linkIndex].spanId).toString('hex'))
    labels.set('trace_id', Buffer.from(linkTable[linkIndex].traceId).toString('hex'))
  }
  return labels
}

/**
 * One push for each service that the samples name.
 * @param {ReturnType<typeof profilesOf>[number]} placed
 * @param {otel.ProfilesDictionary} dictionary
 * @param {bigint} now
 * @returns {Push[]}
 */
function convertProfile({ resource, scope, profile }, dictionary, now) {
  const { strings } = dictionary.stringTable
  /** @param {otel.ValueType | undefined} kind */
  const spell = kind => [strings[kind?.typeStrindex ?? 0], strings[kind?.unitStrindex ?? 0]]
  const sampleType = spell(profile.sampleType)
  const periodType = spell(profile.period ? profile.periodType : undefined)
  refuseUnless(sampleType[0], 400, 'the sample type is missing')
  const isCpu = [...sampleType, ...periodType].join(':') === 'samples:count:cpu:nanoseconds'
  const name = isCpu ? 'process_cpu' : sampleType[0] === 'off_cpu' ? 'off_cpu' : periodType[0]

  const attributes = [...(scope?.attributes ?? []), ...(resource?.attributes ?? [])]
  const pairs = attributes.map(({ key, keyStrindex, value }) => [key || strings[keyStrindex], textOf(value, strings)])
  /** @type {Labels} */
  const shared = Object.fromEntries(pairs.filter(([, text]) => text))

  /** @type {Map<string, Converter>} */
  const services = new Map()
  for (const sample of profile.samples) {
    refuseUnless(sample.values.length <= 1, 400, 'a sample has several values')
    const labels = labelsOf(sample, dictionary)
    const service = String(labels.get('service.name') ?? shared['service.name'] ?? 'unknown_service')
    labels.delete('service.name')
    const value = BigInt(sample.values[0] ?? sample.timestampsUnixNano.length)
    const converter = services.get(service) ?? new Converter(dictionary)
    converter.addSample(sample.stackIndex, isCpu ? value * BigInt(profile.period) : value, [...labels])
    services.set(service, converter)
  }
  return Array.from(services, ([service, converter]) => {
    const converted = converter.finish(isCpu ? periodType : sampleType, periodType, {
      period: profile.period,
      timeNanos: profile.timeUnixNano || now,
      durationNanos: profile.durationNano || 10e9,
    })
    const labels = { ...shared, service_name: service, __delta__: 'false', __otel__: 'true' }
    return { profile: converted, name, labels, bytes: converted.length }
  })
}

/**
 * The profiles are converted one by one, so those before a fault are stored.
 * @param {otel.ExportProfilesServiceRequest} message
 * @param {bigint} now
 * @returns {Iterable<Push>}
 */
function* fromOtlp(message, now) {
  const { dictionary, resourceProfiles } = message
  refuseUnless(dictionary && resourceProfiles.length > 0, 400, 'the dictionary or the resource is missing')
  for (const placed of profilesOf(message)) {
    yield* convertProfile(placed, /** @type {otel.ProfilesDictionary} */ (dictionary), now)
  }
}

/** What Pyroscope keeps for one tenant, and the checks on the way in. */
class Tenant {
  #limits
  #series = new Set()
  /** How many bytes the limit on the rate lets in now. */
  #allowance
  #refilledAt = performance.now()

  /** @param {Limits} limits */
  constructor(limits) {
    this.#limits = limits
    this.#allowance = limits.burstBytes
  }

  /**
   * @param {Push} push
   * @param {bigint} now
   * @param {number} status The answer to an invalid profile.
   * @returns {Stored}
   */
  store(push, now, status) {
    const { profile, name } = push
    /**
     * @param {unknown} condition
     * @param {string} message
     */
    const expect = (condition, message) => refuseUnless(condition, status, message)
    /** @param {number | bigint | undefined} index */
    const text = index => {
      const found = profile.stringTable.strings[Number(index ?? 0)]
      expect(found !== undefined, `string ${index} is outside the table`)
      return found
    }
    this.#checkProfile(push, now, expect, text)
    const series = this.#seriesOf(push, expect, text)
    this.#admit(push.bytes, series)

    const period = `${text(profile.periodType?.type)}:${text(profile.periodType?.unit)}`
    const totals = profile.sampleType.map(({ type, unit }, column) => [
      `${name}:${text(type)}:${text(unit)}:${period}`,
      profile.sample.reduce((sum, sample) => sum + BigInt(sample.value[column]), 0n),
    ])
    return {
      totals: Object.fromEntries(totals),
      samples: profile.sample.filter(sample => sample.value.some(value => BigInt(value) !== 0n)).length,
      timeNanos: BigInt(profile.timeNanos),
      durationNanos: BigInt(profile.durationNanos),
      series,
      pprof: profile,
    }
  }

  /**
   * @param {Push} push
   * @param {bigint} now
   * @param {(condition: unknown, message: string) => void} expect
   * @param {(index: number | bigint) => string} text
   */
  #checkProfile({ profile, name, bytes }, now, expect, text) {
    const limits = this.#limits
    expect(/^[a-z_:][\w:]*$/i.test(name), `invalid metric name "${name}"; is there a period type, and a period?`)
    const ageMs = Number(now - BigInt(profile.timeNanos)) / 1e6
    expect(ageMs <= limits.ageMs, 'the profile is too old')
    expect(-ageMs <= limits.aheadMs, 'the profile is too far in the future')
    expect(bytes <= limits.profileBytes, `the profile has ${bytes} bytes`)
    expect(profile.sample.length <= limits.samples, `the profile has ${profile.sample.length} samples`)
    expect(
      profile.sampleType.every(kind => !text(kind.type).includes('-')),
      'a sample type contains "-"',
    )
    expect(
      [...profile.location, ...profile.function].every(item => item.id),
      'a location or function has the id 0',
    )
    const locations = new Set(profile.location.map(location => location.id))
    for (const { locationId, value, label } of profile.sample) {
      expect(value.length === profile.sampleType.length, 'a sample has the wrong number of values')
      expect(
        locationId.every(id => locations.has(id)),
        'a sample has an unknown location',
      )
      expect(label.length <= limits.sampleLabels, `a sample has ${label.length} labels`)
    }
  }

  /**
   * The distinct sets of labels that the samples are stored under.
   * @param {Push} push
   * @param {(condition: unknown, message: string) => void} expect
   * @param {(index: number | bigint) => string} text
   * @returns {Labels[]}
   */
  #seriesOf({ profile, name, labels: shared }, expect, text) {
    const limits = this.#limits
    /** @type {Map<string, Labels>} */
    const series = new Map()
    for (const { label } of profile.sample) {
      const own = label.map(({ key, str }) => [text(key), text(str)])
      for (const [key, value] of [...own, ...Object.entries(shared)]) {
        expect(/^[a-z_.][\w.]*$/i.test(key), `invalid label name "${key}"`)
        expect(Buffer.byteLength(key) <= limits.keyBytes, "a label's name is too long")
        expect(Buffer.byteLength(value) <= limits.valueBytes, `the value of the label "${key}" is too long`)
      }
      // Numbers and span ids stay with their samples, and make no series.
      const splitting = own.filter(([key, value]) => value !== '' && key !== 'span_id')
      const labels = { ...Object.fromEntries(splitting), ...shared, __name__: name }
      const sorted = Object.entries(labels).sort()
      expect(sorted.length <= limits.seriesLabels, `a series has ${sorted.length} labels`)
      series.set(JSON.stringify(sorted), Object.fromEntries(sorted))
    }
    return [...series.values()]
  }

  /**
   * @param {number} bytes
   * @param {Labels[]} series
   */
  #admit(bytes, series) {
    const { burstBytes, bytesPerSecond } = this.#limits
    const seconds = (performance.now() - this.#refilledAt) / 1000
    const refill = bytesPerSecond === Infinity ? Infinity : seconds * bytesPerSecond
    this.#allowance = Math.min(burstBytes, this.#allowance + refill)
    this.#refilledAt = performance.now()
    refuseUnless(bytes <= this.#allowance, 429, `${bytes} bytes are over the rate`)
    this.#allowance -= bytes

    const active = new Set([...this.#series, ...series.map(labels => JSON.stringify(labels))])
    refuseUnless(active.size <= this.#limits.series, 429, `there would be ${active.size} active series`)
    this.#series = active
  }
}

module.exports = { Tenant, fromIngest, fromOtlp }
