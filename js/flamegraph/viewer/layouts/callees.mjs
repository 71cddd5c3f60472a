// The usual graph, with each function above those that it calls. A frame's id is its node.
import { rootFrame, stackOf } from '../frames.mjs'
import { amountAt } from '../measure.mjs'

/** @import { Frame, Layout } from '../frames.mjs' */
/** @import { Measures } from '../measure.mjs' */

/**
 * @param {Measures} measures
 * @param {Frame} parent
 * @returns {Frame[]}
 */
function calleesOf({ tree: { definitionOf, endOf }, widths, total, own }, parent) {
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
      members: [],
      total: amountAt(total, node),
      own: amountAt(own, node),
    })
    left += widths[node]
  }
  return children
}

/**
 * @param {Measures} measures
 * @param {Frame} frame
 * @param {number} leastWidth
 */
function depthBelow({ tree: { depthOf, endOf }, widths }, frame, leastWidth) {
  let deepest = frame.depth
  for (
    let node = frame.node + 1;
    node < endOf[frame.node];
    node = widths[node] >= leastWidth ? node + 1 : endOf[node]
  ) {
    if (widths[node] >= leastWidth) deepest = Math.max(deepest, depthOf[node])
  }
  return deepest
}

/**
 * @param {Measures} measures
 * @returns {Layout}
 */
export const calleesLayout = measures => ({
  root: rootFrame(measures),
  makeChildren: parent => calleesOf(measures, parent),
  pathTo: id =>
    stackOf(measures, Number(id))
      .reverse()
      .map(definition => child => child.definition === definition),
  depthBelow: (frame, leastWidth) => depthBelow(measures, frame, leastWidth),
  idOf: String,
})
