// Checks the arguments that every entry shares. The binary is given only what has passed these checks.
//
// Bytes, lists and options are in one file because the message classes need all three, and each file that they load
// adds to a cold start.
'use strict'

const {
  DEFAULT_GZIP_LEVEL,
  DEFAULT_MAX_BYTES,
  DEFAULT_MAX_MEMORY,
  MAX_LIST_LENGTH,
} = require('./generated/constants.js')

/** @import { DecodeOptions, GzipOptions } from './types/common.js' */

// Loaded on first use, since each file adds to a cold start.
const errors = () => require('./errors.js')

const MAX_GZIP_LEVEL = 9

// Kinds of value. `instanceof` would fail for a value from another realm, as under jest.

/**
 * A built-in getter. It works across realms, and the value that it is called on cannot override it.
 * @param {object} prototype
 * @param {PropertyKey} name
 * @returns {(this: unknown) => unknown}
 */
function builtinGetter(prototype, name) {
  return /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get)
}

/** Gives undefined for anything but a typed array. */
const typedArrayName = builtinGetter(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
/** Throws for anything but an `ArrayBuffer`, even for a `SharedArrayBuffer`. */
const unsharedLength = builtinGetter(ArrayBuffer.prototype, 'byteLength')

/**
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
function isUint8Array(value) {
  return typedArrayName.call(value) === 'Uint8Array'
}

/**
 * @param {unknown} value
 * @returns {value is ArrayBufferView | ArrayBufferLike}
 */
function isBinary(value) {
  return ArrayBuffer.isView(value) || /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value))
}

/**
 * @param {unknown} value
 * @returns {value is URL}
 */
function isUrl(value) {
  return Object.prototype.toString.call(value) === '[object URL]'
}

/**
 * Whether `source` is ours, so that its `encodeAsync` takes a snapshot and encodes it on the thread pool.
 * pprof-format's `encodeAsync` goes on reading the message after it returns. Only ours have the gzip methods.
 * @param {unknown} source
 * @returns {source is { encodeAsync(): Promise<Uint8Array> }}
 */
function encodesOnPool(source) {
  return typeof (/** @type {{ encodeGzipAsync?: unknown } | undefined} */ (source)?.encodeGzipAsync) === 'function'
}

// Bytes

/**
 * Whether a view's buffer has been transferred, or resized so that the view no longer fits.
 * @param {ArrayBufferView} view
 * @returns {boolean}
 */
function hasLostMemory(view) {
  try {
    // Such a view reads as empty. Unlike one that is really empty, it throws when it is iterated.
    if (view.byteLength === 0 && typedArrayName.call(view)) Uint8Array.prototype.keys.call(view)
    return false
  } catch {
    return true
  }
}

/** @param {string} name */
function lostMemory(name) {
  return errors().failure('ERR_PPROF_INVALID_ARGUMENT', 'its memory was transferred or resized away', { path: name })
}

/**
 * @param {unknown} buffer
 * @returns {boolean}
 */
function isUnshared(buffer) {
  try {
    unsharedLength.call(buffer)
    return true
  } catch {
    return false
  }
}

/**
 * The bytes of any buffer or view, safe for Rust to borrow: shared memory is copied, since another thread
 * could change it mid-read. Call it after every other check, so that no getter runs before the bytes are used.
 * @param {unknown} input
 * @param {string} [name]
 * @returns {Uint8Array}
 */
function toBytes(input, name = 'buffer') {
  if (!isBinary(input)) throw errors().wrongType(name, 'a Uint8Array, ArrayBuffer or DataView', input)
  let bytes
  if (ArrayBuffer.isView(input)) {
    if (hasLostMemory(input)) throw lostMemory(name)
    bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
  } else {
    try {
      bytes = new Uint8Array(input, 0, input.byteLength)
    } catch {
      throw lostMemory(name)
    }
  }
  return isUnshared(bytes.buffer) ? bytes : bytes.slice()
}

/**
 * Checks a buffer that the caller wants filled.
 * @param {unknown} target
 * @returns {asserts target is Uint8Array}
 */
function checkTarget(target) {
  if (!isUint8Array(target)) throw errors().wrongType('buffer', 'a Uint8Array', target)
  if (hasLostMemory(target)) throw lostMemory('buffer')
}

/**
 * Copies `bytes` into a caller's buffer, or changes nothing.
 * @param {unknown} target
 * @param {number} offset
 * @param {Uint8Array} bytes
 * @returns {number} The offset after them.
 */
function fill(target, offset, bytes) {
  checkTarget(target)
  const end = checkInteger(offset ?? 0, 'offset', 0) + bytes.length
  if (end > target.length) {
    const reason = `a buffer of ${target.length} bytes is too small: ${end} are needed`
    throw errors().failure('ERR_PPROF_BUFFER_TOO_SMALL', reason)
  }
  target.set(bytes, offset)
  return end
}

/**
 * The result of `encode(buffer?)`: the bytes, or the caller's buffer with the bytes copied to its start.
 * @param {Uint8Array} bytes
 * @param {Uint8Array | undefined} target
 * @returns {Uint8Array}
 */
function deliver(bytes, target) {
  if (target !== undefined) fill(target, 0, bytes)
  return target ?? bytes
}

// Lists of messages

/**
 * The length of an array or of anything like one, once it is known to be valid and within our limit.
 * @param {ArrayLike<unknown>} list
 * @param {string} path
 * @returns {number}
 */
function listLength(list, path) {
  const length = list.length
  if (length <= MAX_LIST_LENGTH && length === length >>> 0 && typeof list === 'object') return length
  if (typeof list !== 'object' || !(length > MAX_LIST_LENGTH)) throw errors().wrongType(path, 'an array', list)
  const reason = `a list of ${length} items is past the limit of ${MAX_LIST_LENGTH}`
  throw errors().failure('ERR_PPROF_TOO_LARGE', reason, { path })
}

/**
 * Makes a message of each item of a list that a constructor was given. `map` would take minutes over a sparse array of
 * billions, and makes arrays of two internal kinds, which slows the packers.
 * @template T
 * @param {object[]} list
 * @param {(data: object) => T} create
 * @param {string} path
 * @returns {T[]}
 */
function createAll(list, create, path) {
  const length = listLength(list, path)
  const messages = new Array(length)
  for (let index = 0; index < length; index++) messages[index] = create(list[index])
  return messages
}

/**
 * The error for a value that stands where a message of the class `name` belongs.
 * @param {string} name
 * @param {unknown} value
 */
function notAMessage(name, value) {
  return errors().wrongType(undefined, `a ${name} or its fields`, value)
}

// Options

/**
 * A copy of an options object. A misspelt option is an error rather than a silent default.
 * @template {object} T
 * @param {T | undefined} options
 * @param {ReadonlyArray<keyof T>} names
 * @returns {Partial<T>}
 */
function checkOptions(options, names) {
  if (options === undefined) return {}
  const isList = Array.isArray(options) || ArrayBuffer.isView(options)
  if (typeof options !== 'object' || options === null || isList) {
    throw errors().wrongType('options', 'an object', options)
  }
  const copy = { ...options }
  for (const name of /** @type {Array<keyof T>} */ (Object.keys(copy))) {
    if (!names.includes(name)) {
      const reason = `unknown option ${errors().describe(name)}; expected ${names.join(', ')}`
      throw errors().failure('ERR_PPROF_INVALID_ARGUMENT', reason)
    }
  }
  return copy
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} min
 * @param {number} [max] Pass `Infinity` to allow that value too.
 * @returns {number}
 */
function checkInteger(value, name, min, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw errors().wrongType(name, 'a number', value)
  if (!(value >= min && value <= max && Math.floor(value) === value)) {
    const range = max >= Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`
    throw errors().failure('ERR_PPROF_OUT_OF_RANGE', `expected an integer ${range}, got ${value}`, { path: name })
  }
  return value
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {string}
 */
function checkString(value, name) {
  if (typeof value !== 'string') throw errors().wrongType(name, 'a string', value)
  return value
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {boolean}
 */
function checkBoolean(value, name) {
  if (typeof value !== 'boolean') throw errors().wrongType(name, 'true or false', value)
  return value
}

/**
 * @template {string} T
 * @param {unknown} value
 * @param {string} name
 * @param {readonly T[]} choices
 * @returns {T}
 */
function checkChoice(value, name, choices) {
  const choice = choices.find(choice => choice === value)
  if (choice !== undefined) return choice
  const listed = choices.map(errors().describe).join(', ')
  throw errors().wrongType(name, `one of ${listed}`, value)
}

/**
 * @param {unknown} [value]
 * @returns {number} Finite, so that it survives JSON.
 */
function checkMaxBytes(value = DEFAULT_MAX_BYTES) {
  return Math.min(checkInteger(value, 'maxBytes', 0, Infinity), Number.MAX_SAFE_INTEGER)
}

/**
 * @param {unknown} [value]
 * @returns {number} Finite, so that it survives JSON.
 */
function checkMaxMemory(value = DEFAULT_MAX_MEMORY) {
  return Math.min(checkInteger(value, 'maxMemory', 0, Infinity), Number.MAX_SAFE_INTEGER)
}

/**
 * Checks the option `integers`, which says whether 64-bit fields decode to numbers or to bigints.
 * @param {unknown} [value]
 * @returns {NonNullable<DecodeOptions['integers']>}
 */
function checkIntegers(value = 'compat') {
  return checkChoice(value, 'integers', ['compat', 'safe', 'bigint'])
}

/**
 * Checks the options of a gzip method, and returns the level.
 * @param {GzipOptions | undefined} options
 * @returns {number}
 */
function gzipLevel(options) {
  const { level = DEFAULT_GZIP_LEVEL } = checkOptions(options, ['level'])
  return checkInteger(level, 'level', 0, MAX_GZIP_LEVEL)
}

module.exports = {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkIntegers,
  checkMaxBytes,
  checkMaxMemory,
  checkOptions,
  checkString,
  checkTarget,
  createAll,
  deliver,
  encodesOnPool,
  fill,
  gzipLevel,
  isBinary,
  isUint8Array,
  isUrl,
  listLength,
  notAMessage,
  toBytes,
}
