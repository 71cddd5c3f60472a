// Checks of arguments that every entry shares. The binary is given only what has passed them.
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

// `instanceof` fails across realms, as under jest. These getters do not, and cannot be overridden.
/**
 * @param {object} prototype
 * @param {PropertyKey} name
 * @returns {(this: unknown) => any}
 */
const getter = (prototype, name) => /** @type {any} */ (Object.getOwnPropertyDescriptor(prototype, name)).get
const typedArrayName = getter(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
const unsharedLength = getter(ArrayBuffer.prototype, 'byteLength')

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
 * Whether `encodeAsync` takes a snapshot. Only ours have the gzip methods; pprof-format's goes on reading.
 * @param {any} source
 * @returns {source is { encodeAsync(): Promise<Uint8Array> }}
 */
function encodesOnPool(source) {
  return typeof source?.encodeGzipAsync === 'function'
}

/**
 * A view that has lost its memory reads as empty.
 * @param {ArrayBufferView} view
 * @returns {boolean}
 */
function isGone(view) {
  try {
    if (view.byteLength === 0 && typedArrayName.call(view)) Uint8Array.prototype.keys.call(view)
    return false
  } catch {
    return true
  }
}

/** @param {string} name */
function gone(name) {
  return errors().failure('ERR_PPROF_INVALID_ARGUMENT', 'its memory was transferred or resized away', { path: name })
}

/**
 * @param {unknown} buffer
 * @returns {boolean}
 */
function isUnshared(buffer) {
  try {
    return unsharedLength.call(buffer) >= 0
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
    if (isGone(input)) throw gone(name)
    bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
  } else {
    try {
      bytes = new Uint8Array(input, 0, input.byteLength)
    } catch {
      throw gone(name)
    }
  }
  return isUnshared(bytes.buffer) ? bytes : bytes.slice()
}

/**
 * @param {unknown} target
 * @returns {asserts target is Uint8Array}
 */
function checkTarget(target) {
  if (!isUint8Array(target)) throw errors().wrongType('buffer', 'a Uint8Array', target)
  if (isGone(target)) throw gone('buffer')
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
    throw errors().failure(
      'ERR_PPROF_BUFFER_TOO_SMALL',
      `a buffer of ${target.length} bytes is too small: ${end} are needed`,
    )
  }
  target.set(bytes, offset)
  return end
}

/**
 * What `encode(buffer?)` returns.
 * @param {Uint8Array} bytes
 * @param {Uint8Array | undefined} target
 * @returns {Uint8Array}
 */
function deliver(bytes, target) {
  if (target !== undefined) fill(target, 0, bytes)
  return target ?? bytes
}

/**
 * A copy of an options object. A misspelt option is an error rather than a silent default.
 * @template {object} T
 * @param {T | undefined} options
 * @param {ReadonlyArray<keyof T>} names
 * @returns {Partial<T>}
 */
function checkOptions(options, names) {
  if (options === undefined) return {}
  if (typeof options !== 'object' || options === null || Array.isArray(options) || ArrayBuffer.isView(options)) {
    throw errors().wrongType('options', 'an object', options)
  }
  const copy = { ...options }
  for (const name of /** @type {Array<keyof T>} */ (Object.keys(copy))) {
    if (!names.includes(name)) {
      throw errors().failure(
        'ERR_PPROF_INVALID_ARGUMENT',
        `unknown option ${errors().describe(name)}; expected ${names.join(', ')}`,
      )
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
 * @param {ArrayLike<unknown>} list
 * @param {string} path
 * @returns {number}
 */
function listLength(list, path) {
  const length = list.length
  if (length <= MAX_LIST_LENGTH && length === length >>> 0 && typeof list === 'object') return length
  if (typeof list !== 'object' || !(length > MAX_LIST_LENGTH)) throw errors().wrongType(path, 'an array', list)
  throw errors().failure('ERR_PPROF_TOO_LARGE', `a list of ${length} items is past the limit of ${MAX_LIST_LENGTH}`, {
    path,
  })
}

/**
 * A constructor's list of messages. `map` would take minutes over a sparse array of billions, and makes
 * arrays of two internal kinds, which slows the packers.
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
 * @param {string} name
 * @param {unknown} value
 */
function notAMessage(name, value) {
  return errors().wrongType(undefined, `a ${name} or its fields`, value)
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
  if (choice === undefined) throw errors().wrongType(name, `one of ${choices.map(errors().describe).join(', ')}`, value)
  return choice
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
 * @param {unknown} [value]
 * @returns {NonNullable<DecodeOptions['integers']>}
 */
function checkIntegers(value = 'compat') {
  return checkChoice(value, 'integers', ['compat', 'safe', 'bigint'])
}

/**
 * @param {GzipOptions | undefined} options
 * @returns {number}
 */
function gzipLevel(options) {
  const { level = DEFAULT_GZIP_LEVEL } = checkOptions(options, ['level'])
  return checkInteger(level, 'level', 0, 9)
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
