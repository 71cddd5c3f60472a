// Walks a profiler's tree into a log, and pauses whenever the clock says so.
'use strict'

const { Frames } = require('./frames.js')

/** @import * as T from '../../index.js' */
/** @import { WalkLog } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Clock } from './slices.js' */
/** @import { TreeNode } from './types.js' */

/** How many nodes and samples are logged between two looks at the clock, which costs as much as one of them. */
const STEPS_PER_LOOK = 16

/** How many entries of a table are packed between two looks at the clock. */
const PART_LENGTH = 128

/**
 * @typedef {object} Tree What a wall or a heap tree brings to the walk.
 * @property {TreeNode[]} children The nodes at the top.
 * @property {ConstructorParameters<typeof Frames>[2]} frameOptions
 * @property {T.ProfileInput} times The profile's fields that are known at the call.
 * @property {(log: WalkLog) => Pick<T.ProfileInput, 'sampleType' | 'periodType' | 'period'>} begin
 * @property {(log: WalkLog, node: any) => number} enter Returns how many items the node has.
 * @property {(log: WalkLog, node: any, index: number) => void} item
 * @property {(log: WalkLog, node: any) => void} leave
 */

/** A depth-first walk that can stop after any node or item. It is no generator, since V8 optimises those late. */
class Walker {
  #tree
  #frames
  #log
  /** The nodes still to visit, the next one last. @type {TreeNode[]} */
  #pending
  /** The depth of each. @type {number[]} */
  #depths
  /** The node whose items are being logged. @type {TreeNode | undefined} */
  #node
  #itemAt = 0
  #itemCount = 0

  /**
   * @param {Tree} tree
   * @param {Frames} frames
   * @param {WalkLog} log
   */
  constructor(tree, frames, log) {
    this.#tree = tree
    this.#frames = frames
    this.#log = log
    this.#pending = [...tree.children]
    this.#depths = tree.children.map(() => 0)
  }

  /**
   * Takes a few steps, and stops early after a frame that may have been slow to map.
   * @returns {boolean} Whether any are left.
   */
  advance() {
    const mapped = this.#frames.mappedCount
    for (let step = 0; step < STEPS_PER_LOOK && this.#frames.mappedCount === mapped; step++) {
      if (this.#itemAt < this.#itemCount) {
        this.#tree.item(this.#log, this.#node, this.#itemAt++)
      } else {
        if (this.#node !== undefined) this.#tree.leave(this.#log, this.#node)
        this.#node = undefined
        if (this.#pending.length === 0) return false
        this.#enterNext()
      }
    }
    return true
  }

  #enterNext() {
    const node = /** @type {TreeNode} */ (this.#pending.pop())
    const depth = /** @type {number} */ (this.#depths.pop())
    const locationId = this.#frames.locate(node)
    if (locationId === 0) return
    this.#log.node(depth, locationId)
    this.#node = node
    this.#itemAt = 0
    this.#itemCount = this.#tree.enter(this.#log, node)
    const { children } = node
    for (let index = 0; index < children.length; index++) {
      this.#pending.push(children[index])
      this.#depths.push(depth + 1)
    }
  }
}

/**
 * Logs everything up to the end of the string table, and returns the profile's fields but for its samples and times.
 * @param {Tree} tree
 * @param {Revision} revision
 * @param {WalkLog} log
 * @param {Clock} clock
 * @returns {Generator<void, T.ProfileInput>}
 */
function* walk(tree, revision, log, clock) {
  const { strings } = log
  const frames = new Frames(strings, revision, tree.frameOptions)
  const fields = tree.begin(log)
  log.part({ sampleType: fields.sampleType })

  const walker = new Walker(tree, frames, log)
  while (walker.advance()) if (clock.isUp()) yield

  const comment = frames.lacksMaps ? [strings.dedup('dd:has-missing-map-files')] : []
  yield* inParts(frames.locations, clock, location => log.part({ location }))
  yield* inParts(frames.functions, clock, list => log.part({ function: list }))
  yield* inParts(strings.strings, clock, list => log.part({ stringTable: { strings: list } }))
  return { ...fields, location: frames.locations, function: frames.functions, stringTable: strings, comment }
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Clock} clock
 * @param {(part: Item[]) => void} use
 */
function* inParts(items, clock, use) {
  for (let start = 0; start < items.length; start += PART_LENGTH) {
    use(items.slice(start, start + PART_LENGTH))
    if (clock.isUp()) yield
  }
}

/**
 * The log holds only doubles. Anything else is left to the original serializer, which a throw falls back to.
 * @param {unknown} value
 * @returns {number}
 */
function expectNumber(value) {
  if (typeof value !== 'number') throw new TypeError('a value of the tree is not a number')
  return value
}

module.exports = { expectNumber, walk }
