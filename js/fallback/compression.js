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
const MAX_LAYERS = 3

/** @typedef {{ method: string, feature: string, bytes: Uint8Array, options: { level?: number, maxOutputLength?: number } }} Step */

/**
 * @param {string} method
 * @param {string} feature
 * @returns {Function}
 */
function zlibMethod(method, feature) {
  const found = platform.builtin('zlib')?.[method]
  if (!found) throw unavailable(feature)
  return found
}

/**
 * @param {Step} step
 * @returns {Uint8Array}
 */
function run({ method, feature, bytes, options }) {
  return zlibMethod(`${method}Sync`, `Synchronous ${feature}`)(bytes, options)
}

/**
 * @param {Step} step
 * @returns {Promise<Uint8Array>}
 */
async function runAsync({ method, feature, bytes, options }) {
  const { CompressionStream, DecompressionStream } = /** @type {any} */ (globalThis)
  const Stream = platform.builtin('zlib') ? undefined : { gzip: CompressionStream, gunzip: DecompressionStream }[method]
  if (Stream) return through(bytes, new Stream('gzip'), options.maxOutputLength ?? Infinity)
  return new Promise((resolve, reject) => {
    /** @type {(error: unknown, result: Uint8Array) => void} */
    const settle = (error, result) => (error ? reject(error) : resolve(result))
    zlibMethod(method, feature)(bytes, options, settle)
  })
}

/**
 * Stops once it has more than `limit`.
 * @param {Uint8Array} bytes
 * @param {any} transform
 * @param {number} limit
 */
async function through(bytes, transform, limit) {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader()
  const parts = []
  for (let size = 0, part; size <= limit && !(part = await reader.read()).done; size += part.value.length) {
    parts.push(part.value)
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
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0)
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
 * @param {any} error
 * @param {string} format
 * @param {number} maxBytes
 */
function damaged(error, format, maxBytes) {
  if (String(error.code).startsWith('ERR_PPROF_')) return error
  if (error.code === 'ERR_BUFFER_TOO_LARGE') return tooLarge(maxBytes)
  if (error.code === 'Z_BUF_ERROR') return failure('ERR_PPROF_TRUNCATED', `${format} data cut short`)
  if (error.name === 'RangeError') return failure('ERR_PPROF_OUT_OF_MEMORY', error.message)
  return failure('ERR_PPROF_COMPRESSION', `damaged ${format} data (${error.message})`)
}

/**
 * Unpacks by yielding each call to zlib, so that it serves both ways of making them.
 * @param {Uint8Array} bytes
 * @param {number} maxBytes
 * @returns {Generator<Step, Uint8Array, Uint8Array>}
 */
function* unpacking(bytes, maxBytes) {
  for (let layer = 0; ; layer++) {
    const start = skipMetadata(bytes)
    const format = FORMATS.find(({ magic, name }) =>
      magic.every((byte, at) => bytes[(name === 'gzip' ? 0 : start) + at] === byte),
    )
    if (format === undefined && bytes.length > maxBytes) throw tooLarge(maxBytes)
    if (format === undefined) return bytes
    if (layer === MAX_LAYERS) throw failure('ERR_PPROF_TOO_DEEP', `compressed more than ${MAX_LAYERS} times over`)
    const parts = []
    let left = Math.min(maxBytes, MAX_MESSAGE_BYTES)
    try {
      for (const frame of format.name === 'zstd' ? zstdFrames(bytes) : [bytes]) {
        const options = { maxOutputLength: left + 1 }
        const part = yield { method: format.method, feature: `${format.name} decoding`, bytes: frame, options }
        if ((left -= part.length) < 0) throw tooLarge(maxBytes)
        parts.push(part)
      }
      bytes = join(parts)
    } catch (error) {
      throw damaged(error, format.name, maxBytes)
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
  while (!step.done)
    step = await runAsync(step.value).then(
      part => steps.next(part),
      error => steps.throw(error),
    )
  return step.value
}

module.exports = { gzip, gzipAsync, unpack, unpackAsync }
