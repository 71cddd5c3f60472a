// The graph with the innermost functions on top.
//
// A frame's members are pairs of a node at which samples end, and that node's ancestor which the frame shows. Its id
// is `leaf.callers`: one of the former, and how many callers above that the frame is.
import { NOTHING, rootFrame, stackOf } from '../frames.mjs'
import { amountAt, sizeOf } from '../measure.mjs'

/** @import { Frame, Layout } from '../frames.mjs' */
/** @import { Measures } from '../measure.mjs' */

/**
 * A frame's members' callers, grouped by function, widest first.
 * @param {Measures} measures
 * @param {Frame} parent
 * @returns {Frame[]}
 */
function callersOf({ tree: { definitionOf, depthOf, parentOf }, own }, parent) {
  /** @type {Map<number, Required<Omit<Frame, 'children'>>>} */
  const groups = new Map()
  const { members, depth } = parent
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

/**
 * The id of a function's widest frame. A frame stands for one path of calls from the function down to where samples
 * end, so this follows every such path, from all the function's nodes at once.
 * @param {Measures} measures
 * @param {number} definition
 */
function widestFrameOf({ tree: { definitionOf, endOf, nodesOf }, own, widths, totalByDefinition }, definition) {
  const mostPossible = sizeOf(amountAt(totalByDefinition, definition))
  let widest = { id: '', width: 0 }
  const pending = [{ nodes: [...nodesOf(definition)], callers: 0 }]
  for (let path = pending.pop(); path && widest.width < mostPossible; path = pending.pop()) {
    const { nodes, callers } = path
    if (nodes.reduce((sum, node) => sum + widths[node], 0) <= widest.width) continue
    const width = nodes.reduce((sum, node) => sum + sizeOf(amountAt(own, node)), 0)
    if (width > widest.width)
      widest = { id: `${nodes.find(node => sizeOf(amountAt(own, node)) > 0)}.${callers}`, width }

    /** @type {Map<number, number[]>} */
    const callees = new Map()
    for (const node of nodes) {
      for (let callee = node + 1; callee < endOf[node]; callee = endOf[callee]) {
        if (!callees.get(definitionOf[callee])?.push(callee)) callees.set(definitionOf[callee], [callee])
      }
    }
    for (const group of callees.values()) pending.push({ nodes: group, callers: callers + 1 })
  }
  return widest.id
}

/**
 * @param {Measures} measures
 * @returns {Layout}
 */
export function invertedLayout(measures) {
  const { tree, own } = measures
  const members = []
  for (let node = 1; node < tree.nodeCount; node++) {
    if (own.before[node] !== 0 || own.after[node] !== 0) members.push(node, node)
  }
  return {
    root: rootFrame(measures, { members }),
    makeChildren: parent => callersOf(measures, parent),
    pathTo(id) {
      const [leaf, callers = 0] = id.split('.').map(Number)
      return stackOf(measures, leaf)
        .slice(0, callers + 1)
        .map(definition => child => child.definition === definition)
    },
    depthBelow: frame => frame.reach ?? frame.depth,
    idOf: node => widestFrameOf(measures, tree.definitionOf[node]),
  }
}
