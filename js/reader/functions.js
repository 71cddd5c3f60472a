// The source of functions: which of their lines to show, and the request that reads those.
'use strict'

const { toFolder, toMapOptions } = require('../native/values.js')
const { fromJson } = require('./ask.js')

/** @import { Excerpt } from '../generated/rust-types.js' */

/**
 * The lines of one function whose text is wanted.
 * @typedef {object} Wish
 * @property {string} file
 * @property {string} script What the file was compiled into, whose source map may hold its text.
 * @property {number[]} lines
 */

/**
 * What was read of one file.
 * @typedef {object} SourceText
 * @property {string} from The file or source map that it was read from.
 * @property {Map<number, string>} lines By their numbers.
 */

/** @typedef {{ rootDir: string, mapFolders: string[] }} SourceFolders The folders that source may be read from. */

/** How many lines are shown before and after one with a value. */
const CONTEXT = 2
/** A gap of up to this many lines is shown whole. */
const MAX_GAP = 40

/**
 * Some lines and their surroundings, in order.
 * @param {number[]} marked
 * @param {number} [maxGap]
 * @returns {number[]}
 */
function around(marked, maxGap = MAX_GAP) {
  const sorted = marked.filter(line => line > 0 && line < 2 ** 31).sort((a, b) => a - b)
  /** @type {number[]} */
  const lines = []
  let last = 0
  for (const line of sorted) {
    const closesGap = last > 0 && line - last <= maxGap
    const first = closesGap ? last + 1 : Math.max(last + 1, line - CONTEXT)
    last = line + CONTEXT
    for (let shown = first; shown <= last; shown++) lines.push(shown)
  }
  return lines
}

/**
 * Joins wishes into one for each file, with its lines in order.
 * @param {Wish[]} wishes
 * @returns {Wish[]}
 */
function joinByFile(wishes) {
  /** @type {Map<string, { script: string, lines: Set<number> }>} */
  const byFile = new Map()
  for (const { file, script, lines } of wishes) {
    if (!file) continue
    const joined = byFile.get(file) ?? { script, lines: new Set() }
    for (const line of lines) joined.lines.add(line)
    byFile.set(file, joined)
  }
  return Array.from(byFile, ([file, { script, lines }]) => ({ file, script, lines: [...lines].sort((a, b) => a - b) }))
}

/**
 * Checks the options that say where source may be read.
 * @param {{ rootDir?: unknown, sourceMaps?: unknown }} options
 * @returns {SourceFolders}
 */
function toSourceFolders({ rootDir = '.', sourceMaps }) {
  return { rootDir: toFolder(rootDir), mapFolders: toMapOptions(sourceMaps).mapFolders }
}

/**
 * The `options` for the binding's `excerpts`, and `toSources`, which turns its answer into texts by file.
 * @param {Wish[]} wishes
 * @param {SourceFolders} folders
 */
function sourceRequest(wishes, folders) {
  const files = joinByFile(wishes)

  /**
   * @param {ArrayBuffer} json
   * @returns {Map<string, SourceText>}
   */
  function toSources(json) {
    /** @type {Array<Excerpt | null>} */
    const excerpts = fromJson(json)
    /** @type {Map<string, SourceText>} */
    const sources = new Map()
    for (const [position, excerpt] of excerpts.entries()) {
      if (!excerpt) continue
      const { file, lines: numbers } = files[position]
      const lines = new Map(excerpt.lines.map((text, index) => [numbers[index], text]))
      sources.set(file, { from: excerpt.from, lines })
    }
    return sources
  }

  return { options: { ...folders, files, limits: { maxBytes: 0 } }, toSources }
}

module.exports = { around, sourceRequest, toSourceFolders }
