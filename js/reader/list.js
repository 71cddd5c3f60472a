// The report on the functions that match a pattern, line by line. It takes two calls: one for the values, and
// one for the source of the lines that have some.
'use strict'

const { checkBoolean, checkOptions } = require('../arguments.js')
const { binding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { ask, askAsync } = require('./ask.js')
const { around, sourceRequest, toSourceFolders } = require('./functions.js')
const { chooseFunctions } = require('./patterns.js')
const { checkSampleType, heaviestFirst, notesOn } = require('./rows.js')

/** @import * as Rust from '../generated/rust-types.js' */
/** @import { SourceFolders, SourceText, Wish } from './functions.js' */
/** @import * as T from './types.js' */

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.ListOptions | undefined} options
 * @returns {{ request: Rust.ListingRequest, readsSource: boolean, folders: SourceFolders }}
 */
function listPlan(reader, pattern, options) {
  const given = checkOptions(options, ['sampleType', 'rootDir', 'sourceMaps', 'source'])
  const { sampleType, source = true } = given
  const readsSource = checkBoolean(source, 'source')
  const request = { sampleType: checkSampleType(sampleType), chosen: chooseFunctions(reader, pattern) }
  return { request, readsSource, folders: toSourceFolders(given) }
}

/**
 * The lines to show of each definition: those around its start and its values, but none before the first of these.
 * @param {Rust.Listing} answer
 * @returns {Wish[]}
 */
function linesToShow({ definitions, texts }) {
  return definitions.map(({ file, origin, lines }) => {
    const marked = [origin.line, ...lines.map(([line]) => line)].filter(Boolean)
    const first = marked.reduce((a, b) => Math.min(a, b), Infinity)
    return { file: texts[file], script: texts[origin.script], lines: around(marked).filter(line => line >= first) }
  })
}

/**
 * @param {Rust.ListedDefinition} definition
 * @param {number[]} shown The lines to add if their text is known.
 * @param {SourceText | undefined} source
 * @returns {T.ListedLine[]} In order.
 */
function toListedLines(definition, shown, source) {
  /** @type {Map<number, T.ListedLine>} */
  const rows = new Map()
  for (const [line, flat, cum] of definition.lines) rows.set(line, { line, flat: BigInt(flat), cum: BigInt(cum) })
  for (const line of shown) {
    const text = source?.lines.get(line)
    if (text !== undefined) rows.set(line, { line, flat: 0n, cum: 0n, ...rows.get(line), text })
  }
  return [...rows.values()].sort((a, b) => a.line - b.line)
}

/**
 * @param {Rust.Listing} answer
 * @param {Wish[]} wishes One for each definition.
 * @param {Map<string, SourceText>} sources By file.
 * @returns {T.Listing}
 */
function toListing({ definitions, texts, notes }, wishes, sources) {
  const functions = definitions.map((definition, position) => {
    const file = texts[definition.file]
    const source = sources.get(file)
    return {
      name: texts[definition.name],
      file,
      line: definition.origin.line,
      flat: BigInt(definition.flat),
      cum: BigInt(definition.cum),
      ...(source && { sourceFrom: source.from }),
      lines: toListedLines(definition, wishes[position].lines, source),
    }
  })
  const files = functions.map(({ file }) => file)
  return { functions: heaviestFirst(functions, listed => listed.cum), notes: notesOn(notes, files) }
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.ListOptions | undefined} given
 * @returns {T.Listing}
 */
function list(reader, pattern, given) {
  const { request, readsSource, folders } = listPlan(reader, pattern, given)
  const answer = ask(reader, 'listing', request)
  const wishes = linesToShow(answer)
  const { options, toSources } = sourceRequest(readsSource ? wishes : [], folders)
  return toListing(answer, wishes, toSources(read(binding.excerpts, [], options)))
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.ListOptions | undefined} given
 * @returns {Promise<T.Listing>}
 */
async function listAsync(reader, pattern, given) {
  const { request, readsSource, folders } = listPlan(reader, pattern, given)
  const answer = await askAsync(reader, 'listing', request)
  const wishes = linesToShow(answer)
  const { options, toSources } = sourceRequest(readsSource ? wishes : [], folders)
  return toListing(answer, wishes, toSources(await readAsync(binding.excerptsAsync, [], options)))
}

module.exports = { list, listAsync }
