// Turns the nodes of a heap profile into samples: one for each size of allocation.
'use strict'

const { snapshotMapper } = require('./mapper.js')
const { expectNumber } = require('./walk.js')

/** @import { WalkTape } from './walk-tape.js' */
/** @import { Revision } from './revisions.js' */
/** @import { HeapArguments, HeapNode, LabelCallback, Tree } from './types.js' */

/** @implements {Tree<HeapNode>} */
class HeapTree {
  #intervalBytes
  #labels
  /** Whether the profile also counts the objects that have been freed. */
  #countsFreed
  /** Of the names of the sample types. */
  #prefixes

  /**
   * @param {HeapArguments} args
   * @param {Revision} revision
   */
  constructor(args, revision) {
    const [root, timeNanos, intervalBytes, ignoredPath, mapper, labelsOf, countsFreed, columns] = args
    this.#intervalBytes = expectNumber(intervalBytes)
    this.#labels = labelsOf && takeLabels(root, labelsOf)
    this.#countsFreed = revision.takesAllocations && countsFreed
    const livePrefix = revision.saysInUse ? 'inuse_' : ''
    this.#prefixes = this.#countsFreed ? ['inuse_', 'alloc_'] : [livePrefix]
    this.children = root.children
    this.frameOptions = { mapper: snapshotMapper(mapper), columns, ignoredPath }
    this.times = { timeNanos: expectNumber(timeNanos) }
  }

  /** @param {WalkTape} tape */
  begin(tape) {
    const sampleType = [
      ...this.#prefixes.map(prefix => tape.valueType(`${prefix}objects`, 'count')),
      ...this.#prefixes.map(prefix => tape.valueType(`${prefix}space`, 'bytes')),
    ]
    return { sampleType, periodType: sampleType.at(-1), period: this.#intervalBytes }
  }

  /**
   * @param {WalkTape} tape
   * @param {HeapNode} node
   */
  enter(tape, node) {
    const labels = this.#labels?.get(node)
    if (labels) tape.labels(labels, false)
    return node.allocations.length
  }

  /**
   * @param {WalkTape} tape
   * @param {HeapNode} node
   * @param {number} index
   */
  item(tape, node, index) {
    const allocation = node.allocations[index]
    if (this.#countsFreed) {
      const values = [
        allocation.inuseObjects,
        allocation.allocObjects,
        allocation.inuseSpaceBytes,
        allocation.allocSpaceBytes,
      ]
      const [liveObjects, allObjects, liveBytes, allBytes] = values.map(expectNumber)
      tape.sample(4, liveObjects, allObjects, liveBytes, allBytes)
    } else {
      tape.sample(2, expectNumber(allocation.count), expectNumber(allocation.sizeBytes) * allocation.count)
    }
  }

  leave() {}
}

/**
 * The labels of each node that has allocations. The callback is asked at once, since its answers may change.
 * @param {HeapNode} root
 * @param {LabelCallback} labelsOf
 * @returns {Map<HeapNode, object>}
 */
function takeLabels(root, labelsOf) {
  const labels = new Map()
  const pending = [...root.children]
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node.allocations.length > 0) labels.set(node, { ...labelsOf({ node }) })
    for (let index = 0; index < node.children.length; index++) pending.push(node.children[index])
  }
  return labels
}

module.exports = { HeapTree }
