// Gives each node of a tree its location, and gathers the locations and functions.
'use strict'

const { Function, Line, Location } = require('../generated/pprof.js')
const { keyOf } = require('../text-keys.js')

/** @import { StringTable } from '../codec/string-table.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Place, SourceMapper, TreeNode } from './types.js' */

/** @typedef {Omit<TreeNode, 'children'> & { id: number }} Resolved A node's position, and the id of its location. */

/**
 * @typedef {object} FrameOptions
 * @property {SourceMapper} [mapper]
 * @property {string} [columns] The column mode: `drop`, `pack` into the line's upper half, or `emit`.
 * @property {string} [ignoredPath] Frames whose file contains this are left out.
 */

class Frames {
  /** @type {Location[]} */
  locations = []
  /** @type {Array<InstanceType<typeof Function>>} */
  functions = []
  /** Whether the profile is to say that a script's source map is missing. */
  lacksMaps = false
  /** How often the source mapper has been called. */
  mappedCount = 0
  /**
   * A cache in front of `#locationIds`, keyed by a hash so that a hit builds no string. Of two that collide, the
   * later one stays.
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
   * @param {FrameOptions} options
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
    const scriptBits = Math.imul(scriptId ?? 0, 0x9e3779b1)
    const positionBits = ((lineNumber ?? 0) << 12) ^ (columnNumber ?? 0)
    const nameBits = name ? name.length << 24 : 0
    // 31 bits are a small integer to V8 on every platform.
    const hash = (scriptBits ^ positionBits ^ nameBits) >> 1
    const known = this.#recent.get(hash)
    const isKnown =
      known !== undefined &&
      known.lineNumber === lineNumber &&
      known.columnNumber === columnNumber &&
      known.scriptId === scriptId &&
      known.name === name &&
      known.scriptName === scriptName
    if (isKnown) return known.id
    const id = this.#resolve(node)
    this.#recent.set(hash, { name, scriptName, scriptId, lineNumber, columnNumber, id })
    return id
  }

  /**
   * The slow half of `locate`: maps a node to its source, and finds or adds that location.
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
    // Only some revisions tell frames apart by their file, and by whether its map is missing.
    const filePart = this.#revision.filesKeepApart ? `${place.file || ''}\0` : ''
    const prefix = filePart === '' ? '' : `${filePart}${!place.missingMapFile}`
    const key = keyOf(this, `${prefix}${scriptId}:${place.line}:${place.column}:${place.name}`)
    let id = this.#locationIds.get(key)
    if (id === undefined) {
      id = this.locations.length + 1
      this.#locationIds.set(key, id)
      const location = new Location({ id })
      location.line = [this.#line(place, this.#functionId(place, filePart, scriptId))]
      this.locations.push(location)
    }
    return id
  }

  /**
   * A location's line. Only a frame whose map is missing keeps its column, since the server will map it.
   * @param {Place} place
   * @param {number} functionId
   */
  #line({ line, column, missingMapFile }, functionId) {
    const mode = missingMapFile === true && this.#revision.takesColumns ? this.#options.columns : 'drop'
    if (mode === 'pack' && line && column) return new Line({ functionId, line: BigInt(line) | (BigInt(column) << 32n) })
    const emitsColumn = mode === 'emit' && this.#revision.emitsColumns
    return new Line({ functionId, line, column: emitsColumn ? column : 0 })
  }

  /**
   * @param {Place} place
   * @param {string} filePart Empty in a revision that does not tell frames apart by their file.
   * @param {number | undefined} scriptId
   * @returns {number}
   */
  #functionId({ name, file, line, column }, filePart, scriptId) {
    // Without the prefix, a function named "3:7" is taken for the anonymous one at that position, as upstream did.
    const prefix = filePart === '' ? '' : `${filePart}${!name}`
    const key = keyOf(this, `${prefix}${scriptId}:${name || `${line}:${column}`}`)
    let id = this.#functionIds.get(key)
    if (id === undefined) {
      id = this.functions.length + 1
      this.#functionIds.set(key, id)
      const nameIndex = this.#strings.dedup(name || anonymousName(line, column))
      const filename = this.#strings.dedup(file || '')
      this.functions.push(new Function({ id, name: nameIndex, systemName: nameIndex, filename }))
    }
    return id
  }
}

/**
 * @param {number | undefined} line
 * @param {number | undefined} column
 */
function anonymousName(line, column) {
  if (!line) return '(anonymous)'
  return column ? `(anonymous:L#${line}:C#${column})` : `(anonymous:L#${line})`
}

module.exports = { Frames }
