// What the nodes of a heap profile give: a sample for each size of allocation.
'use strict'

const { expectArguments, expectFields, expectNumber, expectOptional, expectPlainTree } = require('./doubt.js')
const { NODE_FIELDS } = require('./walk.js')

/** @import { Log } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { HeapArguments, HeapNode } from './types.js' */
/** @import { Beginning, Source } from './walk.js' */

const LIVE_FIELDS = new Set(['count', 'sizeBytes'])
const FREED_FIELDS = new Set(['inuseObjects', 'allocObjects', 'inuseSpaceBytes', 'allocSpaceBytes'])

/** @implements {Source} */
class HeapSource {
  nodeFields = new Set([...NODE_FIELDS, 'allocations'])
  #root
  #intervalBytes
  #labelsOf
  #countsFreed
  #prefixes

  /** @param {Revision} revision */
  static arity = revision => revision.takesColumns ? 8 : revision.takesAllocations ? 7 : 6

  /** @param {HeapArguments} args @param {Revision} revision */
  constructor (args, revision) {
    const [root, timeNanos, intervalBytes, ignoredPath, mapper, labelsOf, countsFreed, columns] = args
    expectArguments(args, HeapSource.arity(revision))
    expectPlainTree(root)
    expectFields(root, this.nodeFields, 'the root')
    expectOptional(labelsOf, 'function', 'the label callback')
    expectOptional(countsFreed, 'boolean', 'the heap\'s mode')
    this.#root = root
    this.#intervalBytes = expectNumber(intervalBytes, 'the interval')
    this.#labelsOf = labelsOf
    this.#countsFreed = countsFreed
    this.#prefixes = countsFreed ? ['inuse_', 'alloc_'] : [revision.saysInUse ? 'inuse_' : '']
    this.frameOptions = { mapper, columns, ignoredPath }
    this.times = { timeNanos: expectNumber(timeNanos, 'the time') }
  }

  /** @param {Log} log @returns {Generator<void, Beginning>} */
  // eslint-disable-next-line require-yield
  * begin (log) {
    const sampleType = [
      ...this.#prefixes.map(prefix => log.valueType(`${prefix}objects`, 'count')),
      ...this.#prefixes.map(prefix => log.valueType(`${prefix}space`, 'bytes')),
    ]
    return { children: this.#root.children, fields: { sampleType, periodType: sampleType.at(-1), period: this.#intervalBytes } }
  }

  /** @param {Log} log @param {HeapNode} node */
  enter (log, node) {
    const labelsOf = this.#labelsOf
    if (labelsOf && node.allocations.length > 0) log.labels(labelsOf({ node }), false)
    return node.allocations.length
  }

  /** @param {Log} log @param {HeapNode} node @param {number} index */
  item (log, node, index) {
    const sizes = node.allocations[index]
    expectFields(sizes, this.#countsFreed ? FREED_FIELDS : LIVE_FIELDS, 'an allocation')
    const number = (/** @type {string} */ field) => expectNumber(sizes[field], field)
    if (this.#countsFreed) log.sample(4, number('inuseObjects'), number('allocObjects'), number('inuseSpaceBytes'), number('allocSpaceBytes'))
    else log.sample(2, number('count'), number('sizeBytes') * sizes.count)
  }

  leave () {}
}

module.exports = { HeapSource }
