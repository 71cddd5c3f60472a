// Gives each node of a tree its location, and gathers the locations and functions.
'use strict'

const { Function, Line, Location } = require('../generated/pprof.js')
const { keyOf } = require('../text-keys.js')

/** @import { StringTable } from '../codec/string-table.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Place, SourceMapper, TreeNode } from './types.js' */
/** @typedef {Omit<TreeNode, 'children'> & { id: number }} Resolved */

class Frames {
  /** @type {Location[]} */
  locations = []
  /** @type {Array<InstanceType<typeof Function>>} */
  functions = []
  lacksMaps = false
  /** How often the source mapper has been called. */
  mappedCount = 0
  /**
   * By a hash of the position, which needs no string. The latest of a collision stays.
   * @type {Map<number, Resolved>}
   */
  #recent = new Map()
  /** @type {Map<unknown, number>} */
  #locationIds = new Map()
  /** @type {Map<unknown, number>} */
  #functionIds = new Map()
  #strings
  #revision
  #options

  /**
   * @param {StringTable} strings
   * @param {Revision} revision
   * @param {{ mapper?: SourceMapper, columns?: string, ignoredPath?: string }} options
   */
  constructor(strings, revision, options) {
    this.#strings = strings
    this.#revision = revision
    this.#options = options
  }

  /**
   * @param {TreeNode} node
   * @returns {number} The location's id, or 0 to leave out the node and all below it.
   */
  locate(node) {
    const { name, scriptName, scriptId, lineNumber, columnNumber } = node
    const hash =
      (Math.imul(scriptId ?? 0, 0x9e3779b1) ^
        ((lineNumber ?? 0) << 12) ^
        (columnNumber ?? 0) ^
        (name ? name.length << 24 : 0)) >>
      1
    const known = this.#recent.get(hash)
    if (
      known !== undefined &&
      known.lineNumber === lineNumber &&
      known.columnNumber === columnNumber &&
      known.scriptId === scriptId &&
      known.name === name &&
      known.scriptName === scriptName
    )
      return known.id
    const id = this.#resolve(node)
    this.#recent.set(hash, { name, scriptName, scriptId, lineNumber, columnNumber, id })
    return id
  }

  /**
   * @param {TreeNode} node
   * @returns {number}
   */
  #resolve({ name, scriptName, scriptId, lineNumber: line, columnNumber: column }) {
    const { mapper, ignoredPath } = this.#options
    const file = scriptName.startsWith('file://') ? scriptName.slice('file://'.length) : scriptName
    if (ignoredPath && file.includes(ignoredPath)) return 0
    /** @type {Place} */
    let place = { file, line, column, name }
    if (mapper && line !== undefined && line > 0 && column !== undefined) {
      place = mapper.mappingInfo(place)
      this.mappedCount++
      if (place.missingMapFile && this.#revision.notesMissingMaps) this.lacksMaps = true
    }
    const source = this.#revision.filesKeepApart ? `${place.file || ''}\0` : ''
    const key = keyOf(
      this,
      `${source}${source && !place.missingMapFile}${scriptId}:${place.line}:${place.column}:${place.name}`,
    )
    let id = this.#locationIds.get(key)
    if (id === undefined) {
      id = this.locations.length + 1
      this.#locationIds.set(key, id)
      const location = new Location({ id })
      location.line = [this.#line(place, this.#functionId(place, source, scriptId))]
      this.locations.push(location)
    }
    return id
  }

  /**
   * Only frames that the server will map keep their column.
   * @param {Place} place
   * @param {number} functionId
   */
  #line({ line, column, missingMapFile }, functionId) {
    const mode = missingMapFile === true && this.#revision.takesColumns ? this.#options.columns : 'drop'
    if (mode === 'pack' && line && column) return new Line({ functionId, line: BigInt(line) | (BigInt(column) << 32n) })
    return new Line({ functionId, line, column: mode === 'emit' && this.#revision.emitsColumns ? column : 0 })
  }

  /**
   * @param {Place} place
   * @param {string} source
   * @param {number | undefined} scriptId
   * @returns {number}
   */
  #functionId({ name, file, line, column }, source, scriptId) {
    // Revisions without `source` take a function named "3:7" for the anonymous one at that position.
    const key = keyOf(this, `${source}${source && !name}${scriptId}:${name || `${line}:${column}`}`)
    let id = this.#functionIds.get(key)
    if (id === undefined) {
      id = this.functions.length + 1
      this.#functionIds.set(key, id)
      const shown = this.#strings.dedup(
        name || `(anonymous${line ? `:L#${line}` : ''}${line && column ? `:C#${column}` : ''})`,
      )
      this.functions.push(
        new Function({ id, name: shown, systemName: shown, filename: this.#strings.dedup(file || '') }),
      )
    }
    return id
  }
}

module.exports = { Frames }
