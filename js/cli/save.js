// Writes a profile in one of the formats that can be read back.
'use strict'

const { UserError } = require('./arguments.js')
const { oneOf } = require('./flags.js')
const { isTerminal, print } = require('./output.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */
/** @typedef {{ extension: RegExp, isText?: boolean, encode: (reader: Reader, flags: Flags) => Promise<Uint8Array> }} Writer */

/** The first whose extension matches is used. @type {Record<string, Writer>} */
const WRITERS = {
  folded: {
    extension: /\.(folded|collapsed|txt)(\.gz)?$/i,
    isText: true,
    encode: (reader, { sampleType }) => reader.encodeFoldedAsync({ sampleType }),
  },
  otlp: {
    extension: /\.otlp(\.pb)?(\.gz)?$/i,
    encode: (reader, { maxMemory }) => require('../otel/index.js').fromPprofToBytesAsync(reader, { maxBytes: Infinity, maxMemory }),
  },
  pprof: { extension: /\.(pb|pprof|prof|gz)$/i, encode: reader => reader.encodeAsync() },
}

/** Names that promise something that is not written. */
const MISLEADING = /\.(zst|lz4|zip|json|html|svg|cpuprofile|heapprofile)(\.gz)?$/i

const NAMES = Object.keys(WRITERS).sort()

const TO = { to: { value: 'FORMAT', read: oneOf(NAMES), help: `${NAMES.join(', ')} (default: by the output's name, or pprof)` } }

/**
 * Checks the flags before any work is done.
 * @param {Flags} flags
 * @returns {(reader: Reader) => Promise<void>}
 */
function saver (flags) {
  const { output = '-', to } = flags
  if (to === undefined && MISLEADING.test(output)) {
    throw new UserError(`cannot write the format that the name ${output} suggests; choose one of ${NAMES.join(', ')} with --to`)
  }
  const format = to ?? Object.keys(WRITERS).find(name => WRITERS[name].extension.test(output)) ?? 'pprof'
  const { isText, encode } = WRITERS[format]
  if (!isText && isTerminal(output)) throw new UserError(`${format} is binary; give -o FILE, or redirect the output`)
  return async reader => {
    progress.update(`Writing ${format}`)
    if (format === 'pprof' && !/\.pb$/i.test(output)) return print(await reader.encodeGzipAsync(), output)
    const bytes = await encode(reader, flags)
    return print(/\.gz$/i.test(output) ? require('zlib').gzipSync(bytes) : bytes, output)
  }
}

module.exports = { TO, saver }
