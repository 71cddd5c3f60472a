// Writes results to a file or standard output, and messages to standard error.
'use strict'

const fs = require('fs')
const path = require('path')
const { UserError, reasonOf } = require('./errors.js')
const { json } = require('./json.js')
const progress = require('./progress.js')
const { printable } = require('./text.js')

/** @import { Flags } from './types.js' */
/** @import { Text } from './text.js' */

const STDOUT = 1
const CHUNK_LENGTH = 2 ** 16

/** Each write reports its own failure, and there is nowhere to report one of standard error. */
function ignoreStreamErrors() {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.listenerCount('error') === 0) stream.on('error', () => {})
  }
}

// Node.js makes the streams at their first use. That takes a while, so it is done while the first file is parsed.
setImmediate(ignoreStreamErrors)

/**
 * Prints one line on standard error.
 * @param {string} message
 */
function note(message) {
  ignoreStreamErrors()
  progress.stop()
  process.stderr.write(`pprof-format-native: ${printable(message)}\n`)
}

/**
 * @param {string | undefined} file
 * @returns {file is undefined | '-'}
 */
const isStdout = file => file === undefined || file === '-'

/**
 * @param {string | undefined} file
 * @returns {boolean}
 */
const isTerminal = file => isStdout(file) && process.stdout.isTTY === true

/**
 * Joins small pieces of text, so that there are few writes.
 * @param {Text | Uint8Array} contents
 * @returns {Generator<string | Uint8Array>}
 */
function* chunks(contents) {
  if (contents instanceof Uint8Array) return yield contents
  let chunk = ''
  for (const part of typeof contents === 'string' ? [contents] : contents) {
    for (const piece of typeof part === 'string' ? [part] : part) {
      chunk += piece
      if (chunk.length < CHUNK_LENGTH) continue
      yield chunk
      chunk = ''
    }
  }
  yield chunk
}

/**
 * @param {number} descriptor
 * @param {Text | Uint8Array} contents
 */
function writeAll(descriptor, contents) {
  for (const chunk of chunks(contents)) fs.writeFileSync(descriptor, chunk)
}

/**
 * @param {Text | Uint8Array} contents
 * @returns {Promise<void>}
 */
async function writeStdout(contents) {
  // The stream would take a short write to a nearly full disk for success.
  if (fs.fstatSync(STDOUT).isFile()) return writeAll(STDOUT, contents)
  for (const chunk of chunks(contents)) {
    await new Promise((resolve, reject) =>
      process.stdout.write(chunk, error => (error ? reject(error) : resolve(undefined))),
    )
  }
}

/**
 * Writes beside the file and renames, so that the file is never half written.
 * @param {string} file
 * @param {Text | Uint8Array} contents
 */
function writeFile(file, contents) {
  const old = fs.statSync(file, { throwIfNoEntry: false })
  // A device or a pipe must not be replaced.
  if (old && !old.isFile()) return writeAll(fs.openSync(file, 'w'), contents)
  if (old) fs.accessSync(file, fs.constants.W_OK)
  const target = old ? fs.realpathSync(file) : file
  const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`
  const temporary = path.join(path.dirname(target), `.pprof-${unique}.tmp`)
  const descriptor = fs.openSync(temporary, 'wx', old?.mode)
  try {
    try {
      // Opening has applied the umask.
      if (old) fs.fchmodSync(descriptor, old.mode)
      writeAll(descriptor, contents)
      fs.fsyncSync(descriptor)
    } finally {
      fs.closeSync(descriptor)
    }
    fs.renameSync(temporary, target)
  } catch (error) {
    fs.rmSync(temporary, { force: true })
    throw error
  }
}

/**
 * @param {Text | Uint8Array} contents
 * @param {string} [file] Standard output by default.
 * @returns {Promise<void>}
 */
async function print(contents, file) {
  ignoreStreamErrors()
  progress.stop()
  try {
    await (isStdout(file) ? writeStdout(contents) : writeFile(file, contents))
  } catch (error) {
    // The other end of a pipe has read all that it wants.
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'EPIPE') return
    throw new UserError(`cannot write ${isStdout(file) ? 'to standard output' : file}: ${reasonOf(error)}`)
  }
}

/**
 * Prints `data` as JSON, or else its text.
 * @param {Flags} flags
 * @param {unknown} data
 * @param {(colour: boolean) => Text} toText
 */
function report(flags, data, toText) {
  const colour = isTerminal(flags.output) && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
  return print(flags.json ? [json(data), '\n'] : toText(colour), flags.output)
}

module.exports = { isTerminal, note, print, report }
