// Writes a profile in one of the formats that can be read back.
'use strict'

const { WRITERS } = require('../generated/writers.js')
const { ProfileReader } = require('../reader/index.js')
const { UserError } = require('./errors.js')
const { oneOf } = require('./flags.js')
const { isTerminal, print } = require('./output.js')
const progress = require('./progress.js')

/** @import { Flags } from './types.js' */
/** @import { Reader } from './input.js' */

/** In the year 2255, shortly before nanoseconds since 1970 outgrow 63 bits. */
const LATEST_TIME_MS = 9e12
const NANOS_PER_MS = 1_000_000n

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
 * @returns {bigint} Nanoseconds since 1970.
 */
function readTime(text) {
  if (/^\d{16,19}$/.test(text)) return BigInt(text)
  if (text === 'now') return BigInt(Date.now()) * NANOS_PER_MS
  const milliseconds = startsWithDay(text) ? Date.parse(text) : NaN
  if (milliseconds >= 0 && milliseconds < LATEST_TIME_MS) return BigInt(milliseconds) * NANOS_PER_MS
  throw new Error('expected "now", a date such as 2026-05-01T12:00:00Z, or nanoseconds since 1970')
}

/** The extensions of formats that we do not write. */
const MISLEADING = /\.(zst|lz4|zip|json|html|svg|cpuprofile|heapprofile)(\.gz)?$/i

const NAMES = Object.keys(WRITERS).sort()

/** The flags of the commands that write a profile. @type {import('./types.js').FlagGroup} */
const TO = {
  to: { value: 'FORMAT', read: oneOf(NAMES), help: `${NAMES.join(', ')} (default: by the output's name, or pprof)` },
  lines: { help: "split a V8 profile's samples by the lines that they were taken on" },
  service: { value: 'NAME', help: 'the service.name of OTLP output' },
  time: { value: 'TIME', read: readTime, help: 'when the profile began: "now", a date, or nanoseconds since 1970' },
}

/**
 * The format that the name of the output suggests.
 * @param {string} output
 * @returns {string}
 */
function formatByName(output) {
  const unzipped = output.toLowerCase().replace(/\.gz$/, '')
  const endings = NAMES.flatMap(name => WRITERS[name].extensions.map(extension => ({ name, extension })))
  // The longest counts, so that `.otlp.pb` is not taken for `.pb`.
  endings.sort((a, b) => b.extension.length - a.extension.length)
  const format = endings.find(({ extension }) => unzipped.endsWith(extension))?.name
  if (format !== undefined) return format
  if (!MISLEADING.test(output)) return 'pprof'
  const advice = `choose one of ${NAMES.join(', ')} with --to`
  throw new UserError(`cannot write the format that the name ${output} suggests; ${advice}`)
}

/**
 * Makes the function that writes a profile where the flags say. Bad flags are refused at once, before any work.
 * @param {Flags} flags
 * @returns {(reader: Reader) => Promise<void>}
 */
function saver(flags) {
  const { output = '-' } = flags
  const format = flags.to ?? formatByName(output)
  const { isText, options: optionNames } = WRITERS[format]
  if (flags.service !== undefined && !optionNames.includes('service')) {
    throw new UserError(`--service is for OTLP, and the output is ${format}; add --to otlp`)
  }
  if (!isText && isTerminal(output)) throw new UserError(`${format} is binary; give -o FILE, or redirect the output`)
  return async given => {
    const reader = flags.lines ? await ProfileReader.fromAsync(given, { lines: true }) : given
    progress.update(`Writing ${format}`)
    // pprof is gzipped unless the name says otherwise, and the other formats only if it says so.
    if (format === 'pprof' && !/\.pb$/i.test(output)) return print(await reader.encodeGzipAsync(), output)
    // Each option of a writer is the flag of the same name.
    const options = Object.entries(flags).filter(([name]) => optionNames.includes(name))
    const bytes = await reader.encodeAsAsync(format, Object.fromEntries(options))
    return print(/\.gz$/i.test(output) ? require('zlib').gzipSync(bytes) : bytes, output)
  }
}

module.exports = { TO, saver }
