// The graph's frames, made as they come into view: a whole inverted tree can have the square of the nodes.
import { amountAt, sizeOf } from './measure.mjs'
import { NO_DEFINITION, definitionOf, depthOf, endOf, nodeCount, parentOf } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */

/**
 * One box of the graph.
 * @typedef {object} Frame
 * @property {string} id Its node. When inverted, `leaf.callers`: a node at which samples end, and how many callers
 *   above that the frame is.
 * @property {number} definition
 * @property {Frame | undefined} parent
 * @property {number} depth
 * @property {number} left In the values' unit, as is `width`.
 * @property {number} width
 * @property {Amount} total
 * @property {Amount} own
 * @property {number} node
 * @property {number[]} [members] When inverted, pairs of a node at which samples end and its ancestor here.
 * @property {number} [reach] When inverted, the depth of its longest stack.
 * @property {Frame[]} [children] Made by the first call of `childrenOf`.
 */

const NOTHING = { before: 0, after: 0 }

/**
 * A frame's children in the upright graph.
 * @param {Measures} measures
 * @param {Frame} parent
 * @returns {Frame[]}
 */
function calleesOf({ widths, total, own }, parent) {
  const children = []
  let { left } = parent
  for (let node = parent.node + 1; node < endOf[parent.node]; node = endOf[node]) {
    if (widths[node] === 0) continue
    children.push({
      id: String(node),
      definition: definitionOf[node],
      parent,
      depth: parent.depth + 1,
      left,
      width: widths[node],
      node,
      total: amountAt(total, node),
      own: amountAt(own, node),
    })
    left += widths[node]
  }
  return children
}

/**
 * A frame's children in the inverted graph: its members' callers, grouped by function, widest first.
 * @param {Measures} measures
 * @param {Frame} parent
 * @returns {Frame[]}
 */
function callersOf({ own }, parent) {
  /** @type {Map<number, Required<Omit<Frame, 'children'>>>} */
  const groups = new Map()
  const { members = [], depth } = parent
  for (let at = 0; at < members.length; at += 2) {
    const leaf = members[at]
    const node = depth === 0 ? leaf : parentOf[members[at + 1]]
    if (node === 0) continue
    const definition = definitionOf[node]
    let frame = groups.get(definition)
    if (frame === undefined) {
      const total = { ...NOTHING }
      frame = {
        id: `${leaf}.${depth}`,
        definition,
        parent,
        depth: depth + 1,
        left: 0,
        width: 0,
        node,
        total,
        own: depth === 0 ? total : NOTHING,
        members: [],
        reach: 0,
      }
      groups.set(definition, frame)
    }
    frame.members.push(leaf, node)
    frame.total.before += own.before[leaf]
    frame.total.after += own.after[leaf]
    frame.width += sizeOf(amountAt(own, leaf))
    frame.reach = Math.max(frame.reach, depthOf[leaf])
  }
  const children = [...groups.values()].sort((a, b) => b.width - a.width)
  let { left } = parent
  for (const child of children) {
    child.left = left
    left += child.width
  }
  return children
}

/** The tree of frames for one set of measures, upright or inverted. */
export class Frames {
  /**
   * @param {Measures} measures
   * @param {boolean} inverted
   */
  constructor(measures, inverted) {
    this.measures = measures
    this.inverted = inverted
    const { own, total, widths } = measures
    /** @type {number[]} */
    const members = []
    for (let node = 1; inverted && node < nodeCount; node++) {
      if (own.before[node] !== 0 || own.after[node] !== 0) members.push(node, node)
    }
    /** @type {Frame} */
    this.root = {
      id: '',
      definition: NO_DEFINITION,
      parent: undefined,
      depth: 0,
      left: 0,
      width: widths[0],
      node: 0,
      total: amountAt(total, 0),
      own: NOTHING,
      members,
    }
  }

  /**
   * @param {Frame} frame
   * @returns {Frame[]}
   */
  childrenOf(frame) {
    frame.children ??= this.inverted ? callersOf(this.measures, frame) : calleesOf(this.measures, frame)
    return frame.children
  }

  /**
   * The frame with this id, or as near to it as the filters leave.
   * @param {string} id
   * @returns {Frame}
   */
  nearest(id) {
    const [start, callers = 0] = id.split('.').map(Number)
    const path = []
    for (let node = start; node > 0 && node in parentOf; node = parentOf[node]) path.push(definitionOf[node])
    const fromRoot = this.inverted ? path.slice(0, callers + 1) : path.reverse()
    let frame = this.root
    for (const definition of fromRoot) {
      const child = this.childrenOf(frame).find(child => child.definition === definition)
      if (child === undefined) break
      frame = child
    }
    return frame
  }

  /**
   * The id of a frame that shows a node, which must have a value.
   * @param {number} node
   * @returns {string}
   */
  idOf(node) {
    if (!this.inverted) return String(node)
    let leaf = node
    while (sizeOf(amountAt(this.measures.own, leaf)) === 0 && leaf + 1 < endOf[node]) leaf++
    return `${leaf}.${depthOf[leaf] - depthOf[node]}`
  }
}
