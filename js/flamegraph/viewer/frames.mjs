// The graph's frames. Each layout makes them as they come into view, since it can have far more than there are nodes.
import { amountAt } from './measure.mjs'
import { NO_DEFINITION } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */

/**
 * One box of the graph.
 * @typedef {object} Frame
 * @property {string} id What the URL knows it by. Each layout has its own form.
 * @property {number} definition
 * @property {Frame | undefined} parent
 * @property {number} depth
 * @property {number} left In the values' unit, as is `width`. In the order of time, both are in nanoseconds.
 * @property {number} width
 * @property {Amount} total
 * @property {Amount} own
 * @property {number} node
 * @property {number[]} members What the layout needs to make its children.
 * @property {number} [reach] The depth of its longest stack, in the layouts that note it.
 * @property {Frame[]} [children] Made by the first call of `childrenOf`.
 */

/**
 * A way to arrange the samples.
 * @typedef {object} Layout
 * @property {Frame} root
 * @property {(parent: Frame) => Frame[]} makeChildren
 * @property {(id: string) => Array<(child: Frame) => boolean>} pathTo A test for each step down from the root.
 * @property {(frame: Frame, leastWidth: number) => number} depthBelow How deep its descendants of that width go, at most.
 * @property {(node: number) => string} idOf The id of the frame to go to for a node that has a value.
 */

/** @type {Amount} */
export const NOTHING = { before: 0, after: 0 }

/**
 * The frame of the whole graph.
 * @param {Measures} measures
 * @param {Partial<Frame>} [changes]
 * @returns {Frame}
 */
export function rootFrame({ widths, total }, changes) {
  const place = { parent: undefined, depth: 0, left: 0, width: widths[0], node: 0, members: [] }
  return { id: '', definition: NO_DEFINITION, total: amountAt(total, 0), own: NOTHING, ...place, ...changes }
}

/**
 * The definitions from a node up to the root. It is empty for a number that is no node.
 * @param {Measures} measures
 * @param {number} start
 */
export function stackOf({ tree: { definitionOf, parentOf } }, start) {
  const stack = []
  for (let node = start; node > 0 && node in parentOf; node = parentOf[node]) stack.push(definitionOf[node])
  return stack
}

/** The tree of frames of one layout. */
export class Frames {
  /** @param {Layout} layout */
  constructor(layout) {
    this.layout = layout
  }

  /**
   * @param {Frame} frame
   * @returns {Frame[]}
   */
  childrenOf(frame) {
    return (frame.children ??= this.layout.makeChildren(frame))
  }

  /**
   * The frame with this id, or as near to it as the filters leave.
   * @param {string} id
   * @returns {Frame}
   */
  nearest(id) {
    let frame = this.layout.root
    for (const isOnPath of this.layout.pathTo(id)) {
      const child = this.childrenOf(frame).find(isOnPath)
      if (child === undefined) break
      frame = child
    }
    return frame
  }
}
