// Writes a profile in one of the formats that can be read back.
'use strict'

const { ProfileReader } = require('../reader/index.js')
const { UserError } = require('./arguments.js')
const { oneOf } = require('./flags.js')
const { isTerminal, print } = require('./output.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */
/** @typedef {{ extension: RegExp, isText?: boolean, encode: (reader: Reader, flags: Flags) => Promise<Uint8Array> }} Writer */

/**
 * @param {Reader} reader
 * @param {Flags} flags
 * @param {'protobuf' | 'json'} encoding
 */
function toOtlp(reader, { service, maxMemory }, encoding) {
  const { fromPprofToBytesAsync } = require('../otel/index.js')
  const resourceAttributes = { 'service.name': service }
  return fromPprofToBytesAsync(reader, { encoding, resourceAttributes, maxBytes: Infinity, maxMemory })
}

/**
 * Whether the text starts with a day of the calendar. `Date.parse` alone takes February 30 for a day in March.
 * @param {string} text
 */
function startsWithDay(text) {
  const day = /^\d{4}-\d\d-\d\d(?!\d)/.exec(text)?.[0]
  return day !== undefined && new Date(day).toJSON()?.startsWith(day)
}

/**
 * @param {string} text
 * @returns {bigint}
 */
function readTime(text) {
  if (/^\d{16,19}$/.test(text)) return BigInt(text)
  const milliseconds = text === 'now' ? Date.now() : startsWithDay(text) ? Date.parse(text) : NaN
  if (!(milliseconds >= 0 && milliseconds < 9e12))
    throw new Error('expected "now", a date such as 2026-05-01T12:00:00Z, or nanoseconds since 1970')
  return BigInt(milliseconds) * 1_000_000n
}

/** The first whose extension matches is used. @type {Record<string, Writer>} */
const WRITERS = {
  folded: {
    extension: /\.(folded|collapsed|txt)(\.gz)?$/i,
    isText: true,
    encode: (reader, { sampleType }) => reader.encodeFoldedAsync({ sampleType }),
  },
  otlp: { extension: /\.otlp(\.pb)?(\.gz)?$/i, encode: (reader, flags) => toOtlp(reader, flags, 'protobuf') },
  'otlp-json': {
    extension: /\.otlp\.json(\.gz)?$/i,
    isText: true,
    encode: (reader, flags) => toOtlp(reader, flags, 'json'),
  },
  pprof: { extension: /\.(pb|pprof|prof|gz)$/i, encode: reader => reader.encodeAsync() },
}

/** Names that promise something that is not written. */
const MISLEADING = /\.(zst|lz4|zip|json|html|svg|cpuprofile|heapprofile)(\.gz)?$/i

const NAMES = Object.keys(WRITERS).sort()

const TO = {
  to: { value: 'FORMAT', read: oneOf(NAMES), help: `${NAMES.join(', ')} (default: by the output's name, or pprof)` },
  lines: { help: "split a V8 profile's samples by the lines that they were taken on" },
  service: { value: 'NAME', help: 'the service.name of OTLP output' },
  time: { value: 'TIME', read: readTime, help: 'when the profile began: "now", a date, or nanoseconds since 1970' },
}

/**
 * Checks the flags before any work is done.
 * @param {Flags} flags
 * @returns {(reader: Reader) => Promise<void>}
 */
function saver(flags) {
  const { output = '-', to } = flags
  const named = to ?? Object.keys(WRITERS).find(name => WRITERS[name].extension.test(output))
  if (to === undefined && named !== 'otlp-json' && MISLEADING.test(output)) {
    throw new UserError(
      `cannot write the format that the name ${output} suggests; choose one of ${NAMES.join(', ')} with --to`,
    )
  }
  const format = named ?? 'pprof'
  const { isText, encode } = WRITERS[format]
  if (flags.service !== undefined && !format.startsWith('otlp')) {
    throw new UserError(`--service is for OTLP, and the output is ${format}; add --to otlp`)
  }
  if (!isText && isTerminal(output)) throw new UserError(`${format} is binary; give -o FILE, or redirect the output`)
  return async given => {
    const reader = flags.lines ? await ProfileReader.fromAsync(given, { lines: true }) : given
    progress.update(`Writing ${format}`)
    if (format === 'pprof' && !/\.pb$/i.test(output)) return print(await reader.encodeGzipAsync(), output)
    const bytes = await encode(reader, flags)
    return print(/\.gz$/i.test(output) ? require('zlib').gzipSync(bytes) : bytes, output)
  }
}

module.exports = { TO, saver }
