// What one thread did, in the order of time.
//
// A frame is a run of moments that follow each other, and share their stack down to it. Its members are the first of
// those and the one after the last, as positions among the moments that are shown. Its id is `moment.depth`.
import { rootFrame } from '../frames.mjs'
import { isIn, moments, rangeOf, valueIn, wholeTime } from '../moments.mjs'
import { isDroppedIdle, rows } from '../profile.mjs'
import { threadOf } from '../state.mjs'
import { wholeTree } from '../tree.mjs'

/** @import { Frame, Layout } from '../frames.mjs' */
/** @import { Measures } from '../measure.mjs' */
/** @import { State } from '../state.mjs' */

/** @param {number} moment */
const lengthOf = moment => moments.end[moment] - moments.start[moment]

/**
 * The moments that a state keeps. The event loop's waits are left blank. A wait inside a function holds the loop up,
 * so it is drawn, though it has no value.
 * @param {Measures} measures
 * @param {State} state
 */
function shownMoments({ hasLabels }, state) {
  const shown = []
  const { first, end } = rangeOf(threadOf(state))
  for (let moment = first; moment < end; moment++) {
    const row = moments.row[moment]
    const isBlank = isDroppedIdle(row) && wholeTree.depthOf[rows.node[row]] === 1
    if (hasLabels[row] && !isBlank && isIn(moment, state.window ?? wholeTime)) shown.push(moment)
  }
  return shown
}

/** @implements {Layout} */
export class OrderedLayout {
  #tree
  #window
  /** These four are arrays by position. */
  #moments
  #leaves
  #values
  /** Whether a moment goes on from the one before it. A sampler may be late by about one sample. */
  #follows

  /**
   * @param {Measures} measures
   * @param {State} state
   */
  constructor(measures, state) {
    const { tree, column } = measures
    const window = state.window ?? wholeTime
    const shown = shownMoments(measures, state)
    this.#tree = tree
    this.#window = window
    this.#moments = shown
    this.#leaves = shown.map(moment => tree.nodeOfRow[moments.row[moment]])
    this.#values = shown.map(moment => (isDroppedIdle(moments.row[moment]) ? 0 : valueIn(moment, column, window)))
    this.#follows = shown.map((moment, at) => {
      const gap = moments.start[moment] - moments.end[moment - 1]
      return shown[at - 1] === moment - 1 && gap <= Math.min(lengthOf(moment), lengthOf(moment - 1))
    })
    this.root = rootFrame(measures, { left: window[0], width: window[1] - window[0], members: [0, shown.length] })
  }

  /**
   * The position after the run of a node that starts at `first`, and ends by `limit`.
   * @param {number} node
   * @param {number} first
   * @param {number} limit
   */
  #endOfRun(node, first, limit) {
    const leaves = this.#leaves
    const after = this.#tree.endOf[node]
    let end = first + 1
    while (end < limit && this.#follows[end] && leaves[end] >= node && leaves[end] < after) end++
    return end
  }

  /**
   * @param {Frame} parent
   * @param {number} node
   * @param {number} first
   * @param {number} end
   * @returns {Frame}
   */
  #frame(parent, node, first, end) {
    const { definitionOf, depthOf } = this.#tree
    const total = { before: 0, after: 0 }
    const own = { before: 0, after: 0 }
    let reach = 0
    for (let at = first; at < end; at++) {
      total.after += this.#values[at]
      if (this.#leaves[at] === node) own.after += this.#values[at]
      reach = Math.max(reach, depthOf[this.#leaves[at]])
    }
    const left = Math.max(moments.start[this.#moments[first]], this.#window[0])
    const width = Math.min(moments.end[this.#moments[end - 1]], this.#window[1]) - left
    const depth = depthOf[node]
    const id = `${this.#moments[first]}.${depth}`
    return {
      id,
      definition: definitionOf[node],
      parent,
      depth,
      left,
      width,
      total,
      own,
      node,
      members: [first, end],
      reach,
    }
  }

  /** @param {Frame} parent */
  makeChildren(parent) {
    const { depthOf, parentOf } = this.#tree
    const [start, limit] = parent.members
    const children = []
    for (let first = start, end; first < limit; first = end) {
      let node = this.#leaves[first]
      while (depthOf[node] > parent.depth + 1) node = parentOf[node]
      end = node === parent.node ? first + 1 : this.#endOfRun(node, first, limit)
      if (node !== parent.node) children.push(this.#frame(parent, node, first, end))
    }
    return children.filter(child => child.width > 0)
  }

  /** @param {Frame} frame */
  depthBelow(frame) {
    return frame.reach ?? frame.depth
  }

  /** @param {string} id */
  pathTo(id) {
    const [moment, depth = 0] = id.split('.').map(Number)
    /** @param {Frame} frame */
    const holdsMoment = ({ members: [first, end] }) =>
      this.#moments[first] <= moment && moment <= this.#moments[end - 1]
    return Array.from({ length: Math.min(depth, this.#tree.nodeCount) }, () => holdsMoment)
  }

  /**
   * The node's longest run.
   * @param {number} node
   */
  idOf(node) {
    const count = this.#moments.length
    let longest = { id: '', width: 0 }
    for (let first = 0, end; first < count; first = end) {
      const isInNode = this.#leaves[first] >= node && this.#leaves[first] < this.#tree.endOf[node]
      end = isInNode ? this.#endOfRun(node, first, count) : first + 1
      const frame = isInNode && this.#frame(this.root, node, first, end)
      if (frame && frame.width > longest.width) longest = frame
    }
    return longest.id
  }
}
