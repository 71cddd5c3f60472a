// Opens the files that a command is given.
'use strict'

const fs = require('fs')
const path = require('path')
const { checkMaxBytes } = require('../arguments.js')
const { amend } = require('../errors.js')
const { ProfileReader, mergeAsync } = require('../reader/index.js')
const { UserError, asFlags } = require('./arguments.js')
const { note, reasonOf } = require('./output.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { OpenOptions } from '../reader/types.js' */
/** @typedef {InstanceType<typeof ProfileReader>} Reader */

/**
 * @param {string} file
 * @returns {string}
 */
const nameOf = file => (file === '-' ? 'standard input' : file)

/**
 * @param {Flags} flags
 * @returns {OpenOptions}
 */
const openOptions = ({ format, root, noSourceMaps, lines, since, until, time, maxBytes, maxMemory }) => {
  // Samples that are split by line have lost their times, so with a window that is left for the end.
  const splitsLines = lines && !since && !until
  return { format, rootDir: root, sourceMaps: !noSourceMaps, lines: splitsLines, timeNanos: time, maxBytes, maxMemory }
}

let isStdinRead = false

/**
 * A file's path, or the bytes of standard input.
 * @param {string} file
 * @param {Flags} flags
 * @returns {Promise<string | Buffer>}
 */
async function sourceOf(file, flags) {
  if (file !== '-') return file
  if (isStdinRead) throw new UserError('"-" is given twice, and standard input can be read only once')
  isStdinRead = true
  const maxBytes = checkMaxBytes(flags.maxBytes)
  const chunks = []
  let size = 0
  const tooLarge = () => new Error(`it is larger than ${maxBytes} bytes; raise --max-bytes`)
  try {
    // A file that was redirected tells its size before it is read.
    if (fs.fstatSync(0).size > maxBytes) throw tooLarge()
    for await (const chunk of process.stdin) {
      size += chunk.length
      if (size > maxBytes) throw tooLarge()
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  } catch (error) {
    throw new UserError(`cannot read standard input: ${reasonOf(error)}`)
  }
}

/**
 * Says which input one of the library's errors is about.
 * @param {any} error
 * @param {string} name
 * @returns {unknown}
 */
function about(error, name) {
  if (!String(error?.code).startsWith('ERR_PPROF_')) return error
  const { message } = asFlags(error)
  return new UserError(error.code === 'ERR_PPROF_IO' ? message : `${name}: ${message}`)
}

/**
 * When readers are merged, an error's path only counts them.
 * @param {unknown} error
 * @param {string} name
 */
const aboutSum = (error, name) =>
  about(
    amend(error, () => ({ path: undefined })),
    name,
  )

/**
 * @param {string} file
 * @param {Flags} flags
 * @param {string} [place]
 * @returns {Promise<Reader>}
 */
async function openFile(file, flags, place = '') {
  progress.update(`Reading ${nameOf(file)}${place}`)
  return openSource(await sourceOf(file, flags), file, flags)
}

/**
 * @param {string | Buffer} source
 * @param {string} file
 * @param {Flags} flags
 * @returns {Promise<Reader>}
 */
async function openSource(source, file, flags) {
  const options = openOptions(flags)
  const opening =
    typeof source === 'string' ? ProfileReader.openAsync(source, options) : ProfileReader.fromAsync(source, options)
  const reader = await opening.catch(error => {
    throw about(error, nameOf(file))
  })
  noteWarnings(reader.warnings.map(warning => `${nameOf(file)}: ${warning}`))
  return reader
}

const MAX_WARNINGS = 10

/** @param {string[]} warnings */
function noteWarnings(warnings) {
  warnings.slice(0, MAX_WARNINGS).forEach(note)
  if (warnings.length > MAX_WARNINGS) note(`${warnings.length - MAX_WARNINGS} more warnings are not shown`)
}

/**
 * What to say of a profile without samples.
 * @param {Reader} reader
 * @returns {string | undefined}
 */
function emptiness(reader) {
  if (reader.getSampleCount() > 0) return undefined
  const { format, sections } = reader.info()
  const hasCounts = sections.some(({ name, entries }) => entries > 0 && ['function', 'bbInfo', 'bbText'].includes(name))
  return format === 'maple' && !hasCounts
    ? 'this Maple file holds only hot-name lists, which have no counts; pprof-format-native/maple reads them'
    : 'the profile has no samples'
}

/**
 * @param {Reader} reader
 * @param {string} [file]
 * @returns {Reader}
 */
function noteIfEmpty(reader, file) {
  const reason = emptiness(reader)
  if (reason) note(file ? `${nameOf(file)}: ${reason}` : reason)
  return reader
}

/**
 * @param {Iterable<{ type: string }>} given
 * @param {Reader} result
 */
function noteDroppedTypes(given, result) {
  const dropped = new Set(Array.from(given, ({ type }) => type))
  for (const { type } of result.sampleTypes) dropped.delete(type)
  if (dropped.size > 0) note(`left out the sample types that some inputs lack: ${[...dropped].join(', ')}`)
}

/**
 * The one file, or the sum of several.
 * @param {string[]} files
 * @param {Flags} flags
 * @returns {Promise<Reader>}
 */
function openFiles(files, flags) {
  return files.length === 1 ? openFile(files[0], flags) : mergeFiles(files, flags)
}

/**
 * @param {string[]} files
 * @param {Flags} flags
 * @returns {Promise<Reader>}
 */
async function mergeFiles(files, flags) {
  const types = new Map()
  const isAmbiguous = new Set(files.map(file => path.basename(file))).size < new Set(files).size
  let at = 0
  async function* readers() {
    /** @param {number} index */
    const start = index =>
      index < files.length ? openFile(files[index], flags, ` (${index + 1} of ${files.length})`) : undefined
    // The next file is parsed while this one is added.
    for (let next = start(0); next; at++) {
      const reader = noteIfEmpty(await next, files[at])
      ;(next = start(at + 1))?.catch(() => {})
      for (const kind of reader.sampleTypes) types.set(kind.type, kind)
      const isThread = files.length > 1 && !flags.noThreads && /^(cpu|heap)profile$/.test(reader.info().format)
      const input = isThread
        ? ProfileReader.from(reader, {
            labels: { thread: isAmbiguous ? files[at] : path.basename(files[at]) },
            maxMemory: flags.maxMemory,
          })
        : reader
      yield input
      for (const done of [input, reader]) done.close()
    }
  }
  const merged = await mergeAsync(readers(), openOptions(flags)).catch(error => {
    throw at < files.length ? aboutSum(error, nameOf(files[at])) : error
  })
  noteDroppedTypes(types.values(), merged)
  return merged
}

module.exports = {
  about,
  aboutSum,
  emptiness,
  mergeFiles,
  nameOf,
  noteDroppedTypes,
  noteIfEmpty,
  noteWarnings,
  openFile,
  openFiles,
  openOptions,
  openSource,
  sourceOf,
}
