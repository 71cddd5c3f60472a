// Holds the binary to Node's permission model, which guards only `fs`.
//
// The binary cannot ask from the pool. It fails with the paths that it has no verdict on, and is called
// again: once each for scripts, maps, sources and manifests.
'use strict'

const { failure } = require('../errors.js')
const { binding, native, nativeAsync } = require('./binding.js')

/** @typedef {string | Uint8Array | undefined} Input A path or bytes. */
/** @typedef {Record<string, boolean>} Verdicts */

/** @param {string} path */
function checkReadable (path) {
  if (process.permission.has('fs.read', path)) return path
  throw failure('ERR_PPROF_IO', `cannot read ${path}: the permission model denies it; add it to --allow-fs-read`)
}

/** Gives the verdicts that a failure asks for, or else throws it. @param {any} error @param {Verdicts} verdicts */
function decide (error, verdicts) {
  const paths = error.code === 'ERR_PPROF_UNDECIDED' ? error.message.split('\0') : []
  if (paths.every((/** @type {string} */ path) => path in verdicts)) throw error
  for (const path of paths) verdicts[path] = process.permission.has('fs.read', path)
}

/**
 * @template T
 * @param {Input[]} inputs
 * @param {number} maxBytes
 * @param {(inputs: any[], verdicts?: Verdicts) => T} call A call into the binary.
 * @returns {T}
 */
function permitted (inputs, maxBytes, call) {
  if (!process.permission) return native(() => call(inputs))
  // Read once, since a pipe cannot be read again.
  const contents = inputs.map(input => {
    if (typeof input !== 'string') return input
    checkReadable(input)
    return new Uint8Array(native(() => binding.readFile(input, maxBytes)))
  })
  for (const verdicts = Object.create(null); ;) {
    try {
      return native(() => call(contents, verdicts))
    } catch (error) {
      decide(error, verdicts)
    }
  }
}

/**
 * @template T
 * @param {Input[]} inputs
 * @param {number} maxBytes
 * @param {(inputs: any[], verdicts?: Verdicts) => Promise<T>} call
 * @returns {Promise<T>}
 */
async function permittedAsync (inputs, maxBytes, call) {
  if (!process.permission) return nativeAsync(() => call(inputs))
  const contents = await Promise.all(inputs.map(async input => {
    if (typeof input !== 'string') return input?.slice()
    checkReadable(input)
    return new Uint8Array(await nativeAsync(() => binding.readFileAsync(input, maxBytes)))
  }))
  for (const verdicts = Object.create(null); ;) {
    try {
      return await nativeAsync(() => call(contents, verdicts))
    } catch (error) {
      decide(error, verdicts)
    }
  }
}

module.exports = { permitted, permittedAsync }
