// Tells the user, on standard error, what is odd about a profile.
'use strict'

const { note } = require('./output.js')

/** @import { Reader } from './input.js' */

const MAX_WARNINGS = 10

/** The sections of a Maple file that have counts. */
const COUNTED_SECTIONS = ['function', 'bbInfo', 'bbText']

/** @param {string[]} warnings */
function noteWarnings(warnings) {
  warnings.slice(0, MAX_WARNINGS).forEach(note)
  if (warnings.length > MAX_WARNINGS) note(`${warnings.length - MAX_WARNINGS} more warnings are not shown`)
}

/**
 * Prints the warnings that a reader did not inherit from those it was made from.
 * @param {Reader} reader
 * @param {Reader[]} parents
 */
function noteNewWarnings(reader, parents) {
  const inherited = new Set(parents.flatMap(parent => parent.warnings))
  noteWarnings(reader.warnings.filter(warning => !inherited.has(warning)))
}

/**
 * What to say of a profile without samples.
 * @param {Reader} reader
 * @returns {string | undefined} Undefined if it has some.
 */
function whyEmpty(reader) {
  if (reader.getSampleCount() > 0) return undefined
  const { format, sections } = reader.info()
  const hasCounts = sections.some(({ name, entries }) => entries > 0 && COUNTED_SECTIONS.includes(name))
  return format === 'maple' && !hasCounts
    ? 'this Maple file holds only hot-name lists, which have no counts; pprof-format-native/maple reads them'
    : 'the profile has no samples'
}

/**
 * @param {Reader} reader
 * @param {string} [name] What to call the input.
 */
function noteIfEmpty(reader, name) {
  const reason = whyEmpty(reader)
  if (reason) note(name ? `${name}: ${reason}` : reason)
}

/**
 * Names the sample types that a sum or a difference has lost.
 * @param {Iterable<{ type: string }>} given Those of the inputs.
 * @param {Reader} result
 */
function noteDroppedTypes(given, result) {
  const dropped = new Set(Array.from(given, ({ type }) => type))
  for (const { type } of result.sampleTypes) dropped.delete(type)
  if (dropped.size > 0) note(`left out the sample types that some inputs lack: ${[...dropped].join(', ')}`)
}

module.exports = { noteDroppedTypes, noteIfEmpty, noteNewWarnings, noteWarnings, whyEmpty }
