// What the nodes of a heap profile give: a sample for each size of allocation.
'use strict'

const { snapshotMapper } = require('./mapper.js')
const { expectNumber } = require('./walk.js')

/** @import { WalkLog } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { HeapArguments, HeapNode, LabelCallback } from './types.js' */
/** @import { Tree } from './walk.js' */

/** @implements {Tree} */
class HeapTree {
  #intervalBytes
  #labels
  #countsFreed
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
    this.#prefixes = this.#countsFreed ? ['inuse_', 'alloc_'] : [revision.saysInUse ? 'inuse_' : '']
    this.children = root.children
    this.frameOptions = { mapper: snapshotMapper(mapper), columns, ignoredPath }
    this.times = { timeNanos: expectNumber(timeNanos) }
  }

  /** @param {WalkLog} log */
  begin(log) {
    const sampleType = [
      ...this.#prefixes.map(prefix => log.valueType(`${prefix}objects`, 'count')),
      ...this.#prefixes.map(prefix => log.valueType(`${prefix}space`, 'bytes')),
    ]
    return { sampleType, periodType: sampleType.at(-1), period: this.#intervalBytes }
  }

  /**
   * @param {WalkLog} log
   * @param {HeapNode} node
   */
  enter(log, node) {
    const labels = this.#labels?.get(node)
    if (labels) log.labels(labels, false)
    return node.allocations.length
  }

  /**
   * @param {WalkLog} log
   * @param {HeapNode} node
   * @param {number} index
   */
  item(log, node, index) {
    const sizes = node.allocations[index]
    if (this.#countsFreed) {
      const values = [sizes.inuseObjects, sizes.allocObjects, sizes.inuseSpaceBytes, sizes.allocSpaceBytes]
      const [liveObjects, allObjects, liveBytes, allBytes] = values.map(expectNumber)
      log.sample(4, liveObjects, allObjects, liveBytes, allBytes)
    } else {
      log.sample(2, expectNumber(sizes.count), expectNumber(sizes.sizeBytes) * sizes.count)
    }
  }

  leave() {}
}

/**
 * Asks for the labels of each node that has allocations now, since the callback may answer differently later.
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
