// The one way in which a profile is given to the binary, whatever it is.
'use strict'

const { resolve, win32 } = require('path')
const { fileURLToPath } = require('url')
const { checkString, encodesOnPool, isBinary, isUrl, toBytes } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { binding, native, nativeAsync } = require('./binding.js')
const { Handle, residents } = require('./handle.js')
const { toJson } = require('./json.js')

/** @import { Source } from './types.js' */

/**
 * @typedef {object} Argument
 * @property {any} value
 * @property {string} name
 * @property {string} expected For the error.
 * @property {(object: any) => boolean} [takes] Which plain objects are profiles.
 *
 * @typedef {{ maxBytes: number, [option: string]: unknown }} Options
 */

/**
 * @param {unknown} value
 * @returns {value is string | URL}
 */
const isPath = value => typeof value === 'string' || isUrl(value)

/**
 * @param {string | URL} value
 * @param {string} name
 * @returns {string}
 */
function toPath(value, name) {
  try {
    return typeof value === 'string' && !value.startsWith('file://') ? value : fileURLToPath(value)
  } catch {
    throw wrongType(name, 'a path or a local file: URL', String(value))
  }
}

/**
 * A folder of another kind of system is kept, since profiles travel.
 * @param {unknown} rootDir
 * @returns {string}
 */
function toFolder(rootDir) {
  const folder = toPath(isUrl(rootDir) ? rootDir : checkString(rootDir, 'rootDir'), 'rootDir')
  return win32.isAbsolute(folder) ? folder : resolve(folder)
}

/**
 * A short name for each source: its file's own where that tells it apart.
 * @param {readonly unknown[]} sources
 * @returns {string[]}
 */
function threadNames(sources) {
  const paths = sources.map((source, at) => (isPath(source) ? toPath(source, 'source') : `source ${at + 1}`))
  const names = paths.map(path => win32.basename(path))
  return new Set(names).size === new Set(paths).size ? names : paths
}

/**
 * A time in nanoseconds.
 * @param {unknown} value
 * @param {string} name
 * @returns {bigint | undefined}
 */
function toNanos(value, name) {
  if (value === undefined) return undefined
  if (typeof value !== 'bigint' && !(typeof value === 'string' && /^-?\d{1,30}$/.test(value)))
    throw wrongType(name, 'a bigint or a decimal string', value)
  const time = BigInt(value)
  if (time !== BigInt.asIntN(64, time))
    throw failure('ERR_PPROF_OUT_OF_RANGE', `${time} does not fit in 64 bits`, { path: name })
  return time
}

/**
 * As a profile's own `timeNanos`, it may be a number.
 * @param {unknown} value
 */
const toTimeNanos = value =>
  toNanos(Number.isInteger(value) ? BigInt(/** @type {number} */ (value)) : value, 'timeNanos')

/**
 * Runs any code of the caller's that the value needs.
 * @param {Argument} argument
 * @param {number} maxBytes
 * @returns {Source}
 */
function describe({ value, name, expected, takes }, maxBytes) {
  if (typeof value === 'string' && /^\s*(\{\s*"|\[\s*[{\]])/.test(value)) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'a string is a path; pass JSON text as Buffer.from(text)', {
      path: name,
    })
  }
  if (isPath(value)) {
    // Made absolute now, since the working folder may change before a task reads it.
    const path = resolve(toPath(value, name))
    if (process.permission?.has('fs.read', path) !== false) return { kind: 'file', path }
    throw failure('ERR_PPROF_IO', `cannot read ${path}: the permission model denies it; add it to --allow-fs-read`)
  }
  if (isBinary(value)) return { kind: 'bytes', bytes: /** @type {Uint8Array} */ (value) }
  const resident = residents.get(value)
  if (resident) return resident()
  if (typeof value?.encode === 'function') return { kind: 'bytes', bytes: toBytes(value.encode(), `${name}.encode()`) }
  if (typeof value !== 'object' || value === null || 'then' in value || !takes?.(value))
    throw wrongType(name, expected, value)
  const inspected = name === 'source' && require('./inspected.js').toTape(value, maxBytes)
  return inspected || { kind: 'bytes', bytes: require('./serialize.js').serialize(value, name, maxBytes) }
}

/**
 * Bytes are checked last, so that no getter runs before they are used.
 * @param {Argument[]} all
 * @param {number} maxBytes
 * @returns {Source[]}
 */
function describeAll(all, maxBytes) {
  return all
    .map(argument => describe(argument, maxBytes))
    .map((source, at) => (source.kind === 'bytes' ? { ...source, bytes: toBytes(source.bytes, all[at].name) } : source))
}

/** @param {Source} source */
const hold = source =>
  new Handle(
    native(() => binding.hold(source)),
    'source',
  )

/**
 * The value as it is now, in Rust. Our own messages are encoded on the pool; other libraries' `encodeAsync`
 * would see later changes. The caller closes the result.
 * @param {Argument} argument
 * @param {number} maxBytes
 * @returns {Promise<Handle>}
 */
async function snapshot(argument, maxBytes) {
  const { value } = argument
  if (value instanceof Handle) return value
  return hold(
    encodesOnPool(value) && !residents.has(value)
      ? { kind: 'bytes', bytes: await value.encodeAsync() }
      : describeAll([argument], maxBytes)[0],
  )
}

/**
 * Node's permission model guards only `fs`, and the binary cannot ask it from the pool. So the binary fails
 * with the paths that it has no verdict on, and is called again. Any other failure is thrown.
 * @param {any} error
 * @param {Record<string, boolean> | undefined} verdicts
 */
function decide(error, verdicts) {
  /** @type {string[]} */
  const paths = error.code === 'ERR_PPROF_UNDECIDED' ? error.message.split('\0') : []
  if (!verdicts || paths.every(path => path in verdicts)) throw error
  for (const path of paths) verdicts[path] = process.permission.has('fs.read', path)
}

/**
 * @template T
 * @param {(sources: Source[], options: string) => T} entry
 * @param {Argument[]} all
 * @param {Options} options
 * @returns {T}
 */
function read(entry, all, options) {
  const verdicts = process.permission && Object.create(null)
  const sources = describeAll(all, options.maxBytes)
  // A file that is held is read only once.
  const held = verdicts ? sources.map(hold) : []
  try {
    for (;;) {
      try {
        return native(() =>
          entry(verdicts ? held.map(({ id }) => ({ kind: 'held', id })) : sources, toJson({ ...options, verdicts })),
        )
      } catch (error) {
        decide(error, verdicts)
      }
    }
  } finally {
    held.forEach(handle => handle.close())
  }
}

/**
 * @template T
 * @param {(held: number[], options: string) => Promise<T>} entry
 * @param {Argument[]} all
 * @param {Options} options
 * @returns {Promise<T>}
 */
async function readAsync(entry, all, options) {
  const verdicts = process.permission && Object.create(null)
  const snapshots = all.map(argument => snapshot(argument, options.maxBytes))
  try {
    for (const ids = (await Promise.all(snapshots)).map(({ id }) => id); ;) {
      const running = nativeAsync(() => entry(ids, toJson({ ...options, verdicts })))
      // The task then frees the copies, on the pool.
      if (!verdicts) release(snapshots)
      try {
        return await running
      } catch (error) {
        decide(error, verdicts)
      }
    }
  } finally {
    release(snapshots)
  }
}

/** @param {Array<Promise<Handle>>} snapshots */
const release = snapshots =>
  snapshots.forEach(pending =>
    pending.then(
      handle => handle.close(),
      () => {},
    ),
  )

module.exports = { isPath, read, readAsync, release, snapshot, threadNames, toFolder, toNanos, toTimeNanos }
