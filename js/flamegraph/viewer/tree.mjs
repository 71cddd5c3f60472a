// The call tree: the whole one, and the one with only the project's own functions.
import { NO_DEFINITION, OUTSIDE, PROJECT, data, definitions, rows } from './profile.mjs'

/**
 * A tree as arrays by node. Node 0 is the whole profile, and each node is followed by its descendants.
 * @typedef {object} Tree
 * @property {number} nodeCount
 * @property {Int32Array} definitionOf
 * @property {Uint32Array} depthOf
 * @property {Uint32Array} parentOf
 * @property {Uint32Array} endOf The node after its last descendant.
 * @property {(definition: number) => Uint32Array} nodesOf A function's nodes, in order.
 * @property {number[]} nodeOfRow Where each row's samples end.
 */

/**
 * Sorts the nodes by their function, so that a question about one function need not walk the whole tree.
 * @param {number[]} frames
 * @returns {Tree['nodesOf']}
 */
function indexByDefinition(frames) {
  const starts = new Uint32Array(definitions.length + 1)
  for (let at = 0; at < frames.length; at++) starts[frames[at] + 1]++
  for (let definition = 1; definition < starts.length; definition++) starts[definition] += starts[definition - 1]
  const nodes = new Uint32Array(frames.length)
  const nextPlaces = starts.slice()
  for (let at = 0; at < frames.length; at++) nodes[nextPlaces[frames[at]]++] = at + 1
  return definition => nodes.subarray(starts[definition], starts[definition + 1])
}

/**
 * @param {number[]} frames The definition of each node but the root, in order.
 * @param {number[]} depths Their depths, from 0.
 * @param {number[]} nodeOfRow
 * @returns {Tree}
 */
function link(frames, depths, nodeOfRow) {
  const nodeCount = frames.length + 1
  const definitionOf = new Int32Array(nodeCount).fill(NO_DEFINITION)
  const depthOf = new Uint32Array(nodeCount)
  const parentOf = new Uint32Array(nodeCount)
  const endOf = new Uint32Array(nodeCount).fill(1)
  const latestAtDepth = [0]
  for (let node = 1; node < nodeCount; node++) {
    definitionOf[node] = frames[node - 1]
    depthOf[node] = depths[node - 1] + 1
    parentOf[node] = latestAtDepth[depthOf[node] - 1]
    latestAtDepth[depthOf[node]] = node
    endOf[node] = node + 1
  }
  for (let node = nodeCount - 1; node > 0; node--) {
    const parent = parentOf[node]
    endOf[parent] = Math.max(endOf[parent], endOf[node])
  }
  return { nodeCount, definitionOf, depthOf, parentOf, endOf, nodesOf: indexByDefinition(frames), nodeOfRow }
}

export const wholeTree = link(data.frames, data.depths, rows.node)

/** @typedef {{ definition: number, depth: number, node: number, callees: Map<number, Branch> }} Branch */

/**
 * @param {Branch} caller
 * @param {number} definition
 * @returns {Branch}
 */
function calleeOf(caller, definition) {
  const callee = caller.callees.get(definition) ?? { definition, depth: caller.depth + 1, node: 0, callees: new Map() }
  caller.callees.set(definition, callee)
  return callee
}

/** Leaves every other frame out of the stacks, so that a sample ends in the project's function nearest to it. */
function growOwnTree() {
  /** @type {Branch} */
  const root = { definition: NO_DEFINITION, depth: -1, node: 0, callees: new Map() }
  const branchOf = [root]
  for (let node = 1; node < wholeTree.nodeCount; node++) {
    const definition = wholeTree.definitionOf[node]
    const caller = branchOf[wholeTree.parentOf[node]]
    branchOf[node] = definitions[definition].owner === PROJECT ? calleeOf(caller, definition) : caller
  }
  const ends = rows.node.map(node => (branchOf[node] === root ? calleeOf(root, OUTSIDE) : branchOf[node]))

  /** @type {(a: Branch, b: Branch) => number} */
  const lastNameFirst = (a, b) => (definitions[a.definition].name < definitions[b.definition].name ? 1 : -1)
  /** @type {Branch[]} */
  const inOrder = []
  const pending = [root]
  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    if (branch !== root) branch.node = inOrder.push(branch)
    for (const callee of [...branch.callees.values()].sort(lastNameFirst)) pending.push(callee)
  }
  return link(
    inOrder.map(branch => branch.definition),
    inOrder.map(branch => branch.depth),
    ends.map(branch => branch.node),
  )
}

/** @type {Tree | undefined} */
let grown

export const ownTree = () => (grown ??= growOwnTree())
