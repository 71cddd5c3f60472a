// Compression by the platform: zlib on Node.js, and the asynchronous gzip streams in a browser.
'use strict'

const { failure, pastMaxBytes } = require('../errors.js')
const { MAX_MESSAGE_BYTES } = require('../generated/constants.js')
const { unavailable } = require('../native/binding.js')
const platform = require('../platform/node.js')
const { skipMetadata, zstdFrames } = require('./zstd-frames.js')

const FORMATS = [
  { name: 'gzip', magic: [0x1f, 0x8b, 0x08], method: 'gunzip' },
  { name: 'zstd', magic: [0x28, 0xb5, 0x2f, 0xfd], method: 'zstdDecompress' },
  { name: 'lz4', magic: [0x04, 0x22, 0x4d, 0x18], method: 'lz4Decompress' },
]
/** How many times over the input may be compressed. */
const MAX_LAYERS = 3

/**
 * @typedef {object} ZlibCall
 * @property {string} method The name of the asynchronous function.
 * @property {string} feature What the error calls it, where the host lacks that function.
 * @property {Uint8Array} bytes
 * @property {{ level?: number, maxOutputLength?: number }} options
 */

/**
 * @param {string} method
 * @param {string} feature
 * @returns {Function}
 */
function zlibMethod(method, feature) {
  const zlib = /** @type {Record<string, unknown> | undefined} */ (platform.builtin('zlib'))
  const found = zlib?.[method]
  if (typeof found !== 'function') throw unavailable(feature)
  return found
}

/**
 * @param {ZlibCall} call
 * @returns {Uint8Array}
 */
function run({ method, feature, bytes, options }) {
  return zlibMethod(`${method}Sync`, `Synchronous ${feature}`)(bytes, options)
}

/**
 * @param {ZlibCall} call
 * @returns {Promise<Uint8Array>}
 */
async function runAsync({ method, feature, bytes, options }) {
  const stream = platform.builtin('zlib') ? undefined : webStream(method)
  if (stream) return pipeThrough(bytes, stream, options.maxOutputLength ?? Infinity)
  return new Promise((resolve, reject) => {
    /** @type {(error: unknown, result: Uint8Array) => void} */
    const settle = (error, result) => (error ? reject(error) : resolve(result))
    zlibMethod(method, feature)(bytes, options, settle)
  })
}

/**
 * A browser's stream that does the work of one of zlib's functions, if it has one.
 * @param {string} method
 */
function webStream(method) {
  const { CompressionStream, DecompressionStream } = globalThis
  if (method === 'gzip' && CompressionStream) return new CompressionStream('gzip')
  if (method === 'gunzip' && DecompressionStream) return new DecompressionStream('gzip')
  return undefined
}

/**
 * Passes bytes through a browser's stream. It stops reading once it has more than `limit`.
 * @param {Uint8Array} bytes
 * @param {import('stream/web').ReadableWritablePair<Uint8Array>} transform
 * @param {number} limit
 */
async function pipeThrough(bytes, transform, limit) {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader()
  const parts = []
  let size = 0
  while (size <= limit) {
    const { done, value: part } = await reader.read()
    if (done) break
    parts.push(part)
    size += part.length
  }
  await reader.cancel()
  return join(parts)
}

/**
 * @param {Uint8Array[]} parts
 * @returns {Uint8Array} A plain array that owns its memory.
 */
function join(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0))
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

/**
 * @param {Uint8Array} bytes
 * @param {number} level
 * @returns {Uint8Array}
 */
function gzip(bytes, level) {
  return join([run({ method: 'gzip', feature: 'gzip', bytes, options: { level } })])
}

/**
 * @param {Uint8Array} bytes
 * @param {number} level
 * @returns {Promise<Uint8Array>}
 */
async function gzipAsync(bytes, level) {
  return join([await runAsync({ method: 'gzip', feature: 'gzip', bytes, options: { level } })])
}

/** @param {number} maxBytes */
const tooLarge = maxBytes => pastMaxBytes(`the input is larger than ${maxBytes} bytes unpacked`)

/**
 * Our error for one that unpacking threw.
 * @param {NodeJS.ErrnoException} error
 * @param {string} format
 * @param {number} maxBytes
 */
function unpackingError(error, format, maxBytes) {
  if (String(error.code).startsWith('ERR_PPROF_')) return error
  if (error.code === 'ERR_BUFFER_TOO_LARGE') return tooLarge(maxBytes)
  if (error.code === 'Z_BUF_ERROR') return failure('ERR_PPROF_TRUNCATED', `${format} data cut short`)
  if (error.name === 'RangeError') return failure('ERR_PPROF_OUT_OF_MEMORY', error.message)
  return failure('ERR_PPROF_COMPRESSION', `damaged ${format} data (${error.message})`)
}

/**
 * The format that `bytes` are compressed in, if any.
 * @param {Uint8Array} bytes
 */
function formatOf(bytes) {
  const afterMetadata = skipMetadata(bytes)
  return FORMATS.find(({ name, magic }) => {
    const start = name === 'gzip' ? 0 : afterMetadata
    return magic.every((byte, at) => bytes[start + at] === byte)
  })
}

/**
 * Takes off every layer of compression. It yields each call to zlib and is given the result, so that it serves
 * both `unpack` and `unpackAsync`.
 * @param {Uint8Array} bytes
 * @param {number} maxBytes
 * @returns {Generator<ZlibCall, Uint8Array, Uint8Array>}
 */
function* unpacking(bytes, maxBytes) {
  for (let layer = 0; ; layer++) {
    const format = formatOf(bytes)
    if (format === undefined) {
      if (bytes.length > maxBytes) throw tooLarge(maxBytes)
      return bytes
    }
    if (layer === MAX_LAYERS) throw failure('ERR_PPROF_TOO_DEEP', `compressed more than ${MAX_LAYERS} times over`)
    const parts = []
    let left = Math.min(maxBytes, MAX_MESSAGE_BYTES)
    try {
      const frames = format.name === 'zstd' ? zstdFrames(bytes) : [bytes]
      for (const frame of frames) {
        const options = { maxOutputLength: left + 1 }
        const part = yield { method: format.method, feature: `${format.name} decoding`, bytes: frame, options }
        left -= part.length
        if (left < 0) throw tooLarge(maxBytes)
        parts.push(part)
      }
      bytes = join(parts)
    } catch (error) {
      throw unpackingError(/** @type {NodeJS.ErrnoException} */ (error), format.name, maxBytes)
    }
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {number} maxBytes
 * @returns {Uint8Array}
 */
function unpack(bytes, maxBytes) {
  const steps = unpacking(bytes, maxBytes)
  let step = steps.next()
  while (!step.done) {
    try {
      step = steps.next(run(step.value))
    } catch (error) {
      step = steps.throw(error)
    }
  }
  return step.value
}

/**
 * @param {Uint8Array} bytes
 * @param {number} maxBytes
 * @returns {Promise<Uint8Array>}
 */
async function unpackAsync(bytes, maxBytes) {
  const steps = unpacking(bytes, maxBytes)
  let step = steps.next()
  while (!step.done) {
    step = await runAsync(step.value).then(
      part => steps.next(part),
      error => steps.throw(error),
    )
  }
  return step.value
}

module.exports = { gzip, gzipAsync, unpack, unpackAsync }
