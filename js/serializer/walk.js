// Walks a profiler's tree onto a tape, and pauses whenever the clock says so.
'use strict'

const { Frames } = require('./frames.js')

/** @import * as T from '../../index.js' */
/** @import { WalkTape } from './walk-tape.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Clock } from './slices.js' */
/** @import { Tree, TreeNode } from './types.js' */

/** How many nodes and samples are written between two looks at the clock, which costs as much as one of them. */
const STEPS_PER_LOOK = 16

/** How many entries of a table are packed between two looks at the clock. */
const PART_LENGTH = 128

/** A depth-first walk that can stop after any node or item. It is no generator, since V8 optimises those late. */
class Walker {
  #tree
  #frames
  #tape
  /** The nodes still to visit, the next one last. @type {TreeNode[]} */
  #pending
  /** The depth of each. @type {number[]} */
  #depths
  /** The node whose items are being written. @type {TreeNode | undefined} */
  #node
  #itemAt = 0
  #itemCount = 0

  /**
   * @param {Tree} tree
   * @param {Frames} frames
   * @param {WalkTape} tape
   */
  constructor(tree, frames, tape) {
    this.#tree = tree
    this.#frames = frames
    this.#tape = tape
    this.#pending = [...tree.children]
    this.#depths = tree.children.map(() => 0)
  }

  /**
   * Takes a few steps, and stops early after a frame that may have been slow to map.
   * @returns {boolean} Whether any are left.
   */
  advance() {
    const mappedBefore = this.#frames.mappedCount
    for (let step = 0; step < STEPS_PER_LOOK && this.#frames.mappedCount === mappedBefore; step++) {
      if (this.#itemAt < this.#itemCount) {
        this.#tree.item(this.#tape, /** @type {TreeNode} */ (this.#node), this.#itemAt++)
      } else {
        if (this.#node !== undefined) this.#tree.leave(this.#tape, this.#node)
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
    this.#tape.node(depth, locationId)
    this.#node = node
    this.#itemAt = 0
    this.#itemCount = this.#tree.enter(this.#tape, node)
    const { children } = node
    for (let index = 0; index < children.length; index++) {
      this.#pending.push(children[index])
      this.#depths.push(depth + 1)
    }
  }
}

/**
 * Writes a profile up to the end of its string table, and yields each time that the clock is up. Returns the
 * profile's fields, except for its samples and times.
 * @param {Tree} tree
 * @param {Revision} revision
 * @param {WalkTape} tape
 * @param {Clock} clock
 * @returns {Generator<void, T.ProfileInput>}
 */
function* walk(tree, revision, tape, clock) {
  const { strings } = tape
  const frames = new Frames(strings, revision, tree.frameOptions)
  const fields = tree.begin(tape)
  tape.part({ sampleType: fields.sampleType })

  const walker = new Walker(tree, frames, tape)
  while (walker.advance()) {
    if (clock.isUp()) yield
  }

  const comment = frames.lacksMaps ? [strings.dedup('dd:has-missing-map-files')] : []
  yield* inParts(frames.locations, clock, location => tape.part({ location }))
  yield* inParts(frames.functions, clock, list => tape.part({ function: list }))
  yield* inParts(strings.strings, clock, list => tape.part({ stringTable: { strings: list } }))
  return { ...fields, location: frames.locations, function: frames.functions, stringTable: strings, comment }
}

/**
 * Passes a long list to `use` a part at a time, and yields each time that the clock is up.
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
 * Checks a value for the tape, which holds only doubles. The throw leaves the tree to the original serializer.
 * @param {unknown} value
 * @returns {number}
 */
function expectNumber(value) {
  if (typeof value !== 'number') throw new TypeError('a value of the tree is not a number')
  return value
}

module.exports = { expectNumber, walk }
