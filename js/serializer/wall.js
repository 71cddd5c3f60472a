// What the nodes of a wall profile give: a sample for each tick with labels, and one for the hits left over.
'use strict'

const { expectArguments, expectFields, expectNumber, expectOptional, expectPlainTree } = require('./doubt.js')
const { NODE_FIELDS } = require('./walk.js')

/** @import { Log } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Clock } from './slices.js' */
/** @import { Tick, WallArguments, WallNode } from './types.js' */
/** @import { Beginning, Source } from './walk.js' */

const TREE_FIELDS = new Set(['topDownRoot', 'startTime', 'endTime', 'hasCpuTime', 'nonJSThreadsCpuTime'])
const TICK_FIELDS = new Set(['context', 'timestamp', 'cpuTime', 'asyncId'])
const NO_LABELS = {}

/** @implements {Source} */
class WallSource {
  nodeFields = new Set([...NODE_FIELDS, 'hitCount', 'contexts'])
  #args
  #labelsOf
  #valueCount
  #nanosPerHit = 0
  // Of the node that the walk is in.
  #isIdle = false
  #hitsLeft = 0
  #cpuLeft = 0

  /** @param {Revision} revision */
  static arity = revision => revision.takesColumns ? 7 : 6

  /** @param {WallArguments} args @param {Revision} revision */
  constructor (args, revision) {
    const [tree, intervalMicros, mapper, recomputesInterval, labelsOf, sharedKeys = [], columns] = args
    expectArguments(args, WallSource.arity(revision))
    expectPlainTree(tree.topDownRoot)
    expectFields(tree, TREE_FIELDS, 'the profile')
    expectFields(tree.topDownRoot, this.nodeFields, 'the root')
    expectNumber(intervalMicros, 'the interval')
    expectOptional(recomputesInterval, 'boolean', 'the interval\'s mode')
    expectOptional(labelsOf, 'function', 'the label callback')
    this.#args = { tree, intervalMicros, recomputesInterval, sharedKeys: [...sharedKeys] }
    this.#labelsOf = labelsOf
    this.#valueCount = tree.hasCpuTime ? 3 : 2
    this.frameOptions = { mapper, columns }
    this.times = { timeNanos: Date.now() * 1000 * 1000, durationNanos: (tree.endTime - tree.startTime) * 1000 }
  }

  /** @param {Log} log @param {Clock} clock @returns {Generator<void, Beginning>} */
  * begin (log, clock) {
    const { tree, intervalMicros, recomputesInterval, sharedKeys } = this.#args
    const hits = recomputesInterval ? yield * countHits(tree.topDownRoot, clock) : 0
    // V8 samples less often than it is asked to.
    const measured = hits > 0 ? Math.floor((tree.endTime - tree.startTime) / hits) : intervalMicros
    const period = this.#nanosPerHit = Math.min(Math.max(measured, intervalMicros), 2 * intervalMicros) * 1000

    log.records.sharedKeys = sharedKeys.map(key => log.strings.dedup(key))
    const sampleType = [log.valueType('sample', 'count'), log.valueType('wall', 'nanoseconds')]
    if (tree.hasCpuTime) sampleType.push(log.valueType('cpu', 'nanoseconds'))
    const children = topLevel(tree.topDownRoot.children, tree.hasCpuTime ? tree.nonJSThreadsCpuTime : 0)
    return { children, fields: { sampleType, periodType: sampleType[1], period } }
  }

  /** @param {Log} _ @param {WallNode} node */
  enter (_, node) {
    this.#isIdle = node.name === '(idle)'
    this.#hitsLeft = expectNumber(node.hitCount, 'a hit count')
    this.#cpuLeft = 0
    return node.contexts ? node.contexts.length : 0
  }

  /** @param {Log} log @param {WallNode} node @param {number} index */
  item (log, node, index) {
    const tick = /** @type {Tick[]} */ (node.contexts)[index]
    expectFields(tick, TICK_FIELDS, 'a tick')
    const labelsOf = this.#labelsOf
    const labelCount = log.labels(labelsOf ? labelsOf({ node, context: tick }) : tick.context ?? NO_LABELS, true)
    const cpu = this.#valueCount === 3 ? expectNumber(tick.cpuTime ?? 0, 'a CPU time') : 0
    if (labelCount === 0) this.#cpuLeft += cpu
    else this.#sample(log, this.#hitsLeft-- > 0 ? 1 : 0, cpu)
  }

  /** @param {Log} log @param {WallNode} node */
  leave (log, node) {
    const hits = this.#hitsLeft > 0 ? this.#hitsLeft : 0
    if (!(this.#cpuLeft > 0) && (hits === 0 || this.#isIdle)) return
    const labelsOf = this.#labelsOf
    log.labels(labelsOf ? labelsOf({ node }) : NO_LABELS, false)
    this.#sample(log, hits, this.#cpuLeft)
  }

  /** @param {Log} log @param {number} hits @param {number} cpu */
  #sample (log, hits, cpu) {
    log.sample(this.#valueCount, hits, this.#isIdle ? 0 : hits * this.#nanosPerHit, cpu)
  }
}

/** @param {WallNode} root @param {Clock} clock @returns {Generator<void, number>} */
function * countHits (root, clock) {
  let hits = 0
  const lists = [[root]]
  for (let seen = 1, nodes; (nodes = lists.pop());) {
    for (let index = 0; index < nodes.length; index++) {
      hits += nodes[index].hitCount
      lists.push(nodes[index].children)
      if (seen++ % 256 === 0 && clock.isUp()) yield
    }
  }
  return hits
}

/**
 * Drops the root's children that say nothing, and gathers the runtime's own work under one node.
 * @param {WallNode[]} children
 * @param {number | undefined} otherThreadsCpu
 * @returns {WallNode[]}
 */
function topLevel (children, otherThreadsCpu) {
  const runtime = madeUp('Node.js')
  const kept = []
  for (const child of children) {
    if (child.name === '(garbage collector)') {
      if (runtime.children.push({ ...child, name: 'Garbage Collection' }) === 1) kept.push(runtime)
    } else if (child.name !== '(program)' && !(child.name === '(idle)' && child.contexts?.length === 0)) {
      kept.push(child)
    }
  }
  if (otherThreadsCpu) {
    const contexts = [{ context: {}, timestamp: 0n, cpuTime: otherThreadsCpu, asyncId: -1 }]
    if (runtime.children.push({ ...madeUp('Non JS threads activity'), contexts }) === 1) kept.push(runtime)
  }
  return kept
}

/** @param {string} name @returns {WallNode} */
function madeUp (name) {
  return { name, scriptName: '', scriptId: 0, lineNumber: 0, columnNumber: 0, children: [], hitCount: 0 }
}

module.exports = { WallSource }
