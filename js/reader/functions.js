// The reports on the functions that match a pattern: their calls, and their lines.
'use strict'

const { checkBoolean, checkChoice, checkOptions } = require('../arguments.js')
const { failure } = require('../errors.js')
const { binding } = require('../native/binding.js')
const { read, readAsync, toFolder } = require('../native/source.js')
const { ask, askAsync, fromJson } = require('./ask.js')
const { chooseFrames } = require('./patterns.js')
const { checkLimit, column, notesOn, toRow } = require('./ranking.js')

/** @import * as T from './types.js' */
/** @import { Excerpt, Questions } from '../native/types.js' */
/** @typedef {Questions['listing'][1]} Answer */

/** The lines that are shown around one with a value. */
const CONTEXT = 2
/** A gap of up to this many lines is shown whole. */
const MAX_GAP = 40

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @returns {number[]}
 */
function choose(reader, pattern) {
  const { positions, misses } = chooseFrames(reader, 'function', pattern, 'pattern')
  if (misses.length > 0) throw failure('ERR_PPROF_NOT_FOUND', misses[0])
  return positions
}

/**
 * @template {{ name: string }} R
 * @param {R[]} rows
 * @param {(row: R) => bigint} weight
 * @returns {R[]}
 */
function heaviestFirst(rows, weight) {
  /** @param {R} row */
  const size = row => Math.abs(Number(weight(row)))
  return rows.sort((a, b) => size(b) - size(a) || Number(a.name > b.name) - Number(a.name < b.name))
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.PeekOptions | undefined} options
 */
function peekQuery(reader, pattern, options) {
  const { sampleType, by = 'function', limit } = checkOptions(options, ['sampleType', 'by', 'limit'])
  return {
    ...column(sampleType),
    by: checkChoice(by, 'by', ['function', 'definition']),
    limit: checkLimit(limit),
    chosen: choose(reader, pattern),
  }
}

/**
 * @param {Questions['peek'][1]} answer
 * @returns {T.Peeks}
 */
function toPeeks({ rows, texts, count, matches, calls }) {
  /** @type {Map<number, T.Peek>} */
  const peeks = new Map(matches.map(at => [at, { ...toRow(texts, rows[at]), callers: [], callees: [] }]))
  /**
   * @param {number} at
   * @param {string} value
   */
  const call = (at, value) => {
    const { name, file } = toRow(texts, rows[at])
    return file ? { name, value: BigInt(value), file } : { name, value: BigInt(value) }
  }
  for (const [caller, callee, value] of calls) {
    peeks.get(callee)?.callers.push(call(caller, value))
    peeks.get(caller)?.callees.push(call(callee, value))
  }
  for (const { callers, callees } of peeks.values())
    [callers, callees].forEach(list => heaviestFirst(list, call => call.value))
  return { count, functions: [...peeks.values()] }
}

/**
 * @param {number[]} marked
 * @param {number} [maxGap]
 * @returns {number[]} Those lines and their surroundings, in order.
 */
function around(marked, maxGap = MAX_GAP) {
  /** @type {number[]} */
  const lines = []
  for (const line of marked.filter(line => line > 0 && line < 2 ** 31).sort((a, b) => a - b)) {
    const last = lines[lines.length - 1]
    const first =
      last === undefined
        ? Math.max(1, line - CONTEXT)
        : line - last > maxGap
          ? Math.max(last + 1, line - CONTEXT)
          : last + 1
    for (let at = first; at <= line + CONTEXT; at++) lines.push(at)
  }
  return lines
}

/**
 * What to read for some functions, and how to look their lines up once it is read.
 * @param {Array<{ file: string, script: string, lines: number[] }>} wishes
 * @param {unknown} rootDir
 */
function sourceRequest(wishes, rootDir = '.') {
  /** @type {Map<string, { script: string, lines: Set<number> }>} */
  const wanted = new Map()
  for (const { file, script, lines } of wishes.filter(wish => wish.file)) {
    const entry = wanted.get(file) ?? { script, lines: new Set() }
    lines.forEach(line => entry.lines.add(line))
    wanted.set(file, entry)
  }
  const files = Array.from(wanted, ([file, { script, lines }]) => ({
    file,
    script,
    lines: [...lines].sort((a, b) => a - b),
  }))
  return {
    options: { rootDir: toFolder(rootDir), files, maxBytes: 0 },
    /**
     * @param {ArrayBuffer} json
     * @returns {Map<string, { from: string, lines: Map<number, string> }>}
     */
    toSources: json =>
      new Map(
        fromJson(json).flatMap((/** @type {Excerpt | null} */ excerpt, /** @type {number} */ at) => {
          return excerpt
            ? [
                [
                  files[at].file,
                  {
                    from: excerpt.from,
                    lines: new Map(excerpt.lines.map((text, line) => [files[at].lines[line], text])),
                  },
                ],
              ]
            : []
        }),
      ),
  }
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.ListOptions | undefined} options
 */
function listPlan(reader, pattern, options) {
  const { sampleType, rootDir, source = true } = checkOptions(options, ['sampleType', 'rootDir', 'source'])
  checkBoolean(source, 'source')
  return {
    query: { ...column(sampleType), chosen: choose(reader, pattern) },
    /** @param {Answer} answer */
    prepare({ definitions, texts, notes }) {
      const wishes = definitions.map(({ file, origin, lines }) => {
        const marked = [origin.line, ...lines.map(([line]) => line)].filter(Boolean)
        const first = marked.reduce((a, b) => Math.min(a, b), Infinity)
        return { file: texts[file], script: texts[origin.script], lines: around(marked).filter(line => line >= first) }
      })
      const { options, toSources } = sourceRequest(source ? wishes : [], rootDir)
      /**
       * @param {ArrayBuffer} json
       * @returns {T.Listing}
       */
      const finish = json => {
        const sources = toSources(json)
        const functions = definitions.map((definition, at) =>
          toListed(definition, texts, wishes[at].lines, sources.get(wishes[at].file)),
        )
        return {
          functions: heaviestFirst(functions, row => row.cum),
          notes: notesOn(
            notes,
            functions.map(({ file }) => file),
          ),
        }
      }
      return { options, finish }
    },
  }
}

/**
 * @param {Answer['definitions'][number]} definition
 * @param {string[]} texts
 * @param {number[]} wanted
 * @param {{ from: string, lines: Map<number, string> }} [source]
 * @returns {T.ListedFunction}
 */
function toListed({ name, file, origin, flat, cum, lines }, texts, wanted, source) {
  /** @type {Map<number, T.ListedLine>} */
  const rows = new Map(lines.map(([line, flat, cum]) => [line, { line, flat: BigInt(flat), cum: BigInt(cum) }]))
  for (const line of wanted.filter(line => source?.lines.has(line)))
    rows.set(line, { line, flat: 0n, cum: 0n, ...rows.get(line), text: source?.lines.get(line) })
  const listed = [...rows.values()].sort((a, b) => a.line - b.line)
  return {
    name: texts[name],
    file: texts[file],
    line: origin.line,
    flat: BigInt(flat),
    cum: BigInt(cum),
    ...(source && { sourceFrom: source.from }),
    lines: listed,
  }
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.ListOptions | undefined} options
 * @returns {T.Listing}
 */
function list(reader, pattern, options) {
  const { query, prepare } = listPlan(reader, pattern, options)
  const sources = prepare(ask(reader, 'listing', query))
  return sources.finish(read(binding.excerpts, [], sources.options))
}

/**
 * @param {object} reader
 * @param {unknown} pattern
 * @param {T.ListOptions | undefined} options
 * @returns {Promise<T.Listing>}
 */
async function listAsync(reader, pattern, options) {
  const { query, prepare } = listPlan(reader, pattern, options)
  const sources = prepare(await askAsync(reader, 'listing', query))
  return sources.finish(await readAsync(binding.excerptsAsync, [], sources.options))
}

module.exports = { around, list, listAsync, peekQuery, sourceRequest, toPeeks }
