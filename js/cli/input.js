// Opens the files that a command is given.
'use strict'

const fs = require('fs')
const path = require('path')
const { checkMaxBytes } = require('../arguments.js')
const { ProfileReader, mergeAsync } = require('../reader/index.js')
const { UserError, aboutInput, aboutSum, reasonOf } = require('./errors.js')
const { sourceMapsOption } = require('./flags.js')
const progress = require('./progress.js')
const { noteDroppedTypes, noteIfEmpty, noteWarnings } = require('./warnings.js')

/** @import { Flags } from './types.js' */
/** @import { OpenOptions, SampleType } from '../reader/types.js' */
/** @typedef {InstanceType<typeof ProfileReader>} Reader */

const STDIN = 0

/** V8 writes a file of these formats for each thread. */
const ONE_THREAD_FORMATS = ['cpuprofile', 'heapprofile']

/**
 * What messages call a file.
 * @param {string} file
 */
const nameOf = file => (file === '-' ? 'standard input' : file)

/**
 * @param {Flags} flags
 * @returns {OpenOptions}
 */
function openOptions(flags) {
  const { format, root, lines, since, until, time, maxBytes, maxMemory } = flags
  const sourceMaps = sourceMapsOption(flags)
  // Splitting by line loses the times that `--since` and `--until` need. With those, `save.js` splits instead.
  const splitsLines = lines && !since && !until
  return { format, rootDir: root, sourceMaps, lines: splitsLines, timeNanos: time, maxBytes, maxMemory }
}

let isStdinRead = false

/**
 * @param {number} maxBytes
 * @returns {Promise<Buffer>}
 */
async function readStdin(maxBytes) {
  if (isStdinRead) throw new UserError('"-" is given twice, and standard input can be read only once')
  isStdinRead = true
  const chunks = []
  let size = 0
  const tooLarge = () => new Error(`it is larger than ${maxBytes} bytes; raise --max-bytes`)
  try {
    // A file that was redirected tells its size before it is read.
    if (fs.fstatSync(STDIN).size > maxBytes) throw tooLarge()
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
 * What to give the library for a file: its path, or for `-` the bytes of standard input.
 * @param {string} file
 * @param {Flags} flags
 * @returns {Promise<string | Buffer>}
 */
async function sourceOf(file, flags) {
  return file === '-' ? readStdin(checkMaxBytes(flags.maxBytes)) : file
}

/**
 * Opens what `sourceOf` gave for a file, and prints its warnings.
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
    throw aboutInput(error, nameOf(file))
  })
  noteWarnings(reader.warnings.map(warning => `${nameOf(file)}: ${warning}`))
  return reader
}

/**
 * @param {string} file
 * @param {Flags} flags
 * @param {string} [progressSuffix] Such as ` (2 of 5)`.
 * @returns {Promise<Reader>}
 */
async function openFile(file, flags, progressSuffix = '') {
  progress.update(`Reading ${nameOf(file)}${progressSuffix}`)
  return openSource(await sourceOf(file, flags), file, flags)
}

/**
 * A reader for each file. It says which of them have no samples.
 * @param {string[]} files
 * @param {Flags} flags
 * @returns {Promise<Reader[]>}
 */
async function openEach(files, flags) {
  const readers = []
  for (const file of files) {
    const reader = await openFile(file, flags)
    noteIfEmpty(reader, nameOf(file))
    readers.push(reader)
  }
  return readers
}

/**
 * The one file, or the sum of several.
 * @param {string[]} files
 * @param {Flags} flags
 * @returns {Promise<Reader>}
 */
function openSum(files, flags) {
  return files.length === 1 ? openFile(files[0], flags) : mergeFiles(files, flags)
}

/**
 * The `thread` label for each file: its name, or its path if two files have one name.
 * @param {string[]} files
 * @returns {string[]}
 */
function threadNames(files) {
  const names = files.map(file => path.basename(file))
  return new Set(names).size < new Set(files).size ? files : names
}

/**
 * Adds files up. At most two of them are open at a time.
 * @param {string[]} files
 * @param {Flags} flags
 * @returns {Promise<Reader>}
 */
async function mergeFiles(files, flags) {
  const threads = files.length > 1 && !flags.noThreads ? threadNames(files) : undefined
  /** @type {Map<string, SampleType>} */
  const givenTypes = new Map()
  /** The index of the file that is being added, which an error is about. */
  let current = 0

  /** @param {number} index */
  function startOpening(index) {
    if (index === files.length) return undefined
    const opening = openFile(files[index], flags, ` (${index + 1} of ${files.length})`)
    // It may fail before it is awaited, which must not count as an unhandled rejection.
    opening.catch(() => {})
    return opening
  }

  /** @param {Reader} reader */
  function withThreadLabel(reader) {
    if (threads === undefined || !ONE_THREAD_FORMATS.includes(reader.info().format)) return reader
    return ProfileReader.from(reader, { labels: { thread: threads[current] }, maxMemory: flags.maxMemory })
  }

  async function* readers() {
    for (let opening = startOpening(0); opening; current++) {
      const reader = await opening
      noteIfEmpty(reader, nameOf(files[current]))
      // The next file is parsed while this one is added.
      opening = startOpening(current + 1)
      for (const sampleType of reader.sampleTypes) givenTypes.set(sampleType.type, sampleType)
      const labelled = withThreadLabel(reader)
      yield labelled
      labelled.close()
      reader.close()
    }
  }

  const merged = await mergeAsync(readers(), openOptions(flags)).catch(error => {
    throw current < files.length ? aboutSum(error, nameOf(files[current])) : error
  })
  noteDroppedTypes(givenTypes.values(), merged)
  return merged
}

module.exports = { mergeFiles, nameOf, openEach, openFile, openOptions, openSource, openSum, sourceOf }
