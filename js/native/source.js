// The one way in which a profile is given to the binary, whatever it is.
'use strict'

const { resolve } = require('path')
const { encodesOnPool, isBinary, toBytes } = require('../arguments.js')
const { failure, partsOf, wrongType } = require('../errors.js')
const { binding, native, nativeAsync } = require('./binding.js')
const { Handle, residents } = require('./handle.js')
const { toJson } = require('./json.js')
const { isPath, toPath } = require('./values.js')

/** @import { Limits } from '../generated/rust-types.js' */
/** @import { JsonOf, Source } from './types.js' */

/**
 * A profile as a caller gave it.
 * @typedef {object} Argument
 * @property {unknown} value
 * @property {string} name The argument's name, for errors.
 * @property {string} expected What it may be, for errors.
 * @property {(object: object) => boolean} [takes] Whether a plain object is a profile.
 */

/**
 * Whether the permission model lets each path be read.
 * @typedef {Record<string, boolean>} Verdicts
 */

const STARTS_LIKE_JSON = /^\s*(\{\s*"|\[\s*[{\]])/

/**
 * @param {string | URL} value
 * @param {string} name
 * @returns {Source}
 */
function fileSource(value, name) {
  if (typeof value === 'string' && STARTS_LIKE_JSON.test(value)) {
    const reason = 'a string is a path; pass JSON text as Buffer.from(text)'
    throw failure('ERR_PPROF_INVALID_ARGUMENT', reason, { path: name })
  }
  // Made absolute now, since the working folder may change before a task reads it.
  const path = resolve(toPath(value, name))
  if (process.permission?.has('fs.read', path) === false) {
    throw failure('ERR_PPROF_IO', `cannot read ${path}: the permission model denies it; add it to --allow-fs-read`)
  }
  return { kind: 'file', path }
}

/**
 * @param {unknown} value
 * @returns {value is { encode(): unknown }}
 */
const isMessage = value => typeof (/** @type {{ encode?: unknown } | undefined} */ (value)?.encode) === 'function'

/**
 * Turns an argument into a source. That may run the caller's code, such as a getter.
 * @param {Argument} argument
 * @param {number} maxBytes
 * @returns {Source}
 */
function toSource({ value, name, expected, takes }, maxBytes) {
  if (isPath(value)) return fileSource(value, name)
  if (isBinary(value)) return { kind: 'bytes', bytes: /** @type {Uint8Array} */ (value) }
  const resident = residents.get(/** @type {object} */ (value))
  if (resident) return resident()
  if (isMessage(value)) return { kind: 'bytes', bytes: toBytes(value.encode(), `${name}.encode()`) }
  if (typeof value !== 'object' || value === null || 'then' in value || !takes?.(value)) {
    throw wrongType(name, expected, value)
  }
  const inspected = name === 'source' && require('./inspected.js').toTape(value, maxBytes)
  return inspected || { kind: 'bytes', bytes: require('./serialize.js').serialize(value, name, maxBytes) }
}

/**
 * Turns arguments into sources. Bytes are checked last, so that no getter can detach them before they are used.
 * @param {Argument[]} inputs
 * @param {number} maxBytes
 * @returns {Source[]}
 */
function toSources(inputs, maxBytes) {
  const sources = inputs.map(input => toSource(input, maxBytes))
  return sources.map((source, index) =>
    source.kind === 'bytes' ? { ...source, bytes: toBytes(source.bytes, inputs[index].name) } : source,
  )
}

/**
 * Copies a source into Rust.
 * @param {Source} source
 * @returns {Handle}
 */
function hold(source) {
  const id = native(() => binding.hold(source))
  return new Handle(id, 'source')
}

/**
 * Copies an argument into Rust as it is now. The caller closes the result.
 * @param {Argument} argument
 * @param {number} maxBytes
 * @returns {Promise<Handle>}
 */
async function snapshot(argument, maxBytes) {
  const { value } = argument
  if (value instanceof Handle) return value
  // Only our own messages are encoded on the pool. Another library's `encodeAsync` would see later changes.
  if (encodesOnPool(value) && !residents.has(value)) return hold({ kind: 'bytes', bytes: await value.encodeAsync() })
  return hold(toSources([argument], maxBytes)[0])
}

/**
 * Closes each snapshot once it has been taken.
 * @param {Array<Promise<Handle>>} snapshots
 */
function release(snapshots) {
  for (const pending of snapshots) pending.then(handle => handle.close()).catch(() => {})
}

/**
 * Adds the verdicts that an error asks for, or throws the error if it asks for none.
 *
 * Node's permission model guards only `fs`, and the binary cannot ask it from the pool. So the binary fails with the
 * paths that it has no verdict on, and is called again.
 * @param {unknown} error
 * @param {Verdicts | undefined} verdicts
 */
function decide(error, verdicts) {
  const paths = partsOf(error)?.undecidedPaths ?? []
  if (!verdicts || paths.every(path => path in verdicts)) throw error
  for (const path of paths) verdicts[path] = process.permission.has('fs.read', path)
}

/** @returns {Verdicts | undefined} Nothing unless the permission model is on. */
const newVerdicts = () => process.permission && Object.create(null)

/**
 * @template {{ limits: Limits }} Request
 * @param {Request} request
 * @param {Verdicts | undefined} verdicts
 * @returns {JsonOf<Request>}
 */
const withVerdicts = (request, verdicts) => toJson({ ...request, limits: { ...request.limits, verdicts } })

/**
 * Calls an entry of the binary on some profiles.
 * @template {{ limits: Limits }} Request
 * @template Result
 * @param {(sources: Source[], request: JsonOf<Request>) => Result} entry
 * @param {Argument[]} inputs
 * @param {NoInfer<Request>} request
 * @returns {Result}
 */
function read(entry, inputs, request) {
  const verdicts = newVerdicts()
  const given = toSources(inputs, request.limits.maxBytes)
  // Where the call may be repeated, the sources are held, so that a pipe is read only once.
  const held = verdicts ? given.map(hold) : []
  /** @type {Source[]} */
  const sources = verdicts ? held.map(({ id }) => ({ kind: 'held', id })) : given
  try {
    for (;;) {
      try {
        return native(() => entry(sources, withVerdicts(request, verdicts)))
      } catch (error) {
        decide(error, verdicts)
      }
    }
  } finally {
    for (const handle of held) handle.close()
  }
}

/**
 * `read`, on the pool.
 * @template {{ limits: Limits }} Request
 * @template Result
 * @param {(held: number[], request: JsonOf<Request>) => Promise<Result>} entry
 * @param {Argument[]} inputs
 * @param {NoInfer<Request>} request
 * @returns {Promise<Result>}
 */
async function readAsync(entry, inputs, request) {
  const verdicts = newVerdicts()
  const snapshots = inputs.map(input => snapshot(input, request.limits.maxBytes))
  try {
    const ids = (await Promise.all(snapshots)).map(({ id }) => id)
    for (;;) {
      const running = nativeAsync(() => entry(ids, withVerdicts(request, verdicts)))
      // The task is then the copies' last owner, and frees them on the pool.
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

module.exports = { isMessage, read, readAsync, release, snapshot }
