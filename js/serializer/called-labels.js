// The labels of a wall profile's samples, from a callback whose source we do not know.
'use strict'

/** @import { WalkTape } from './walk-tape.js' */
/** @import { LabelCallback, WallNode } from './types.js' */
/** @import { WallLabels } from './wall.js' */

/**
 * Calls the callback for every sample at once, as the original serializer does, since its answers may change.
 * @implements {WallLabels}
 */
class CalledLabels {
  hits = 0
  /** For each tick, in the order of the walk. @type {object[]} */
  #ofTicks = []
  #tickAt = 0
  /** For each node that may have hits which no labelled tick accounts for. @type {Map<WallNode, object>} */
  #ofLeftovers = new Map()

  /**
   * @param {WallNode[]} children The nodes at the top.
   * @param {LabelCallback | undefined} labelsOf
   */
  constructor(children, labelsOf) {
    const pending = [...children]
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      this.hits += node.hitCount
      this.#takeLabelsOf(node, labelsOf)
      for (let index = 0; index < node.children.length; index++) pending.push(node.children[index])
    }
  }

  /**
   * @param {WallNode} node
   * @param {LabelCallback | undefined} labelsOf
   */
  #takeLabelsOf(node, labelsOf) {
    const ticks = node.contexts || []
    let labelled = 0
    for (const tick of ticks) {
      const labels = { ...(labelsOf ? labelsOf({ node, context: tick }) : tick.context) }
      this.#ofTicks.push(labels)
      if (Object.values(labels).some(isLabelValue)) labelled++
    }
    const mayHaveLeftover = labelled < Math.max(node.hitCount, ticks.length)
    if (labelsOf && mayHaveLeftover) this.#ofLeftovers.set(node, { ...labelsOf({ node }) })
  }

  /** @param {WalkTape} tape */
  writeTick(tape) {
    return tape.labels(this.#ofTicks[this.#tickAt++], true) > 0
  }

  /**
   * @param {WalkTape} tape
   * @param {WallNode} node
   */
  writeLeftover(tape, node) {
    tape.labels(this.#ofLeftovers.get(node) ?? {}, false)
  }
}

/**
 * Values of other types make no label.
 * @param {unknown} value
 */
function isLabelValue(value) {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint'
}

module.exports = { CalledLabels }
