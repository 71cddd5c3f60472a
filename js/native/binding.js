// The binary, and the only way to call it.
'use strict'

const { LAYOUT_HASH } = require('../generated/constants.js')
const platform = require('../platform/node.js')

/** @import { Binding } from './types.js' */

// Loaded on first use, since each file adds to a cold start.
const errors = () => require('../errors.js')

/** @param {Binding} binding */
function checkLayout(binding) {
  if (binding.layoutHash() !== LAYOUT_HASH)
    throw new Error('the binary was built for another version of pprof-format-native')
}

/** @returns {{ binding?: Binding, loadError?: Error }} */
function load() {
  const requested = platform.env('PPROF_FORMAT_NATIVE_BACKEND')
  if (requested === 'js') return {}
  try {
    return { binding: platform.loadBinary(checkLayout) }
  } catch (error) {
    const loadError = /** @type {Error} */ (error)
    if (requested === 'native') throw unavailable('PPROF_FORMAT_NATIVE_BACKEND=native', loadError)
    return { loadError }
  }
}

/** `binding` is undefined on the JavaScript back end, where `requireBinding` keeps callers from reaching it. */
const { binding, loadError } = /** @type {{ binding: Binding, loadError?: Error }} */ (load())

/**
 * The error for a feature that needs the binary.
 * @param {string} feature
 * @param {Error} [cause]
 */
function unavailable(feature, cause = loadError) {
  const reason = cause
    ? `it did not load (${String(cause.message).split('\n')[0]}). Install pprof-format-native with its optional ` +
      'dependencies on the machine that runs it, and keep it out of bundles'
    : 'PPROF_FORMAT_NATIVE_BACKEND=js turned it off. Unset that variable'
  return errors().failure('ERR_PPROF_NATIVE_REQUIRED', `${feature} needs the native binary, but ${reason}`, { cause })
}

/**
 * The binary, for a feature that has no JavaScript version.
 * @param {string} feature
 * @returns {Binding}
 */
function requireBinding(feature) {
  if (binding === undefined) throw unavailable(feature)
  return binding
}

/**
 * Makes an error from Rust again in this realm.
 * @param {unknown} error
 * @returns {Error}
 */
function fromNative(error) {
  const { message } = /** @type {Error} */ (error)
  if (!String(message).startsWith('{"code":"ERR_PPROF_'))
    return errors().failure('ERR_PPROF_INTERNAL', message, { cause: error })
  const { code, reason, ...details } = JSON.parse(message)
  return errors().failure(code, reason, details)
}

/**
 * Runs a call into the binary. Do nothing else inside it: every error is taken to be the binary's.
 * @template T
 * @param {() => T} call
 * @returns {T}
 */
function native(call) {
  try {
    return call()
  } catch (error) {
    throw fromNative(error)
  }
}

/**
 * Starts a task in the binary at once, and returns a promise of this realm.
 * @template T
 * @param {() => Promise<T>} call
 * @returns {Promise<T>}
 */
async function nativeAsync(call) {
  try {
    return await call()
  } catch (error) {
    throw fromNative(error)
  }
}

/**
 * `nativeAsync` for an encode, whose meter also counts the copying of the result into V8's memory.
 * @param {() => Promise<ArrayBuffer>} call
 * @param {import('../codec/meter.js').Meter} [meter]
 * @returns {Promise<Uint8Array>}
 */
async function nativeBytes(call, meter) {
  const buffer = await nativeAsync(call)
  meter?.add(binding.lastDeliveryMs())
  return new Uint8Array(buffer)
}

module.exports = { binding, loadError, native, nativeAsync, nativeBytes, requireBinding, unavailable }
