// What the nodes of a wall profile give: a sample for each tick with labels, and one for the hits left over.
'use strict'

const { CalledLabels } = require('./called-labels.js')
const { DdLabels, OTHER_THREADS } = require('./dd-labels.js')
const { snapshotMapper } = require('./mapper.js')
const { expectNumber } = require('./walk.js')

/** @import { EndpointOf } from './dd-labels.js' */
/** @import { WalkLog } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Tick, WallArguments, WallNode } from './types.js' */
/** @import { Tree } from './walk.js' */

/**
 * @typedef {object} WallLabels The labels of a tree's samples, as they were when the serializer was called.
 * @property {number} hits Of all the nodes, which have to be visited anyway.
 * @property {(log: WalkLog, tick: Tick) => boolean} writeTick Sets the next tick's labels, and says whether it has any.
 * @property {(log: WalkLog, node: WallNode) => void} writeLeftover Sets the labels of a node's other hits.
 */

/** @implements {Tree} */
class WallTree {
  #nanosPerHit
  #hasCpu
  #sharedKeys
  /** @type {WallLabels} */
  #labels
  // Of the node that the walk is in.
  #isIdle = false
  #hitsLeft = 0
  #cpuLeft = 0

  /**
   * @param {WallArguments} args
   * @param {Revision} revision
   * @param {EndpointOf} [endpointOf] See `Takeover.during`.
   */
  constructor(args, revision, endpointOf) {
    const [profile, intervalMicros, mapper, recomputesInterval, labelsOf, sharedKeys = [], columns] = args
    const root = profile.topDownRoot
    const micros = profile.endTime - profile.startTime
    this.#hasCpu = Boolean(profile.hasCpuTime)
    this.#sharedKeys = [...sharedKeys]
    this.children = topLevel(root.children, this.#hasCpu ? profile.nonJSThreadsCpuTime : 0)
    this.frameOptions = { mapper: snapshotMapper(mapper), columns }
    this.times = { timeNanos: Date.now() * 1000 * 1000, durationNanos: micros * 1000 }

    this.#labels =
      labelsOf && endpointOf
        ? new DdLabels(this.children, labelsOf, endpointOf)
        : new CalledLabels(this.children, labelsOf)
    const countedHits = this.#labels.hits + root.hitCount + countHits(root.children.filter(isDropped))
    const hits = (revision.takesTotalHitCount ? profile.totalHitCount : undefined) ?? countedHits
    // V8 samples less often than it is asked to.
    const measured = recomputesInterval && hits > 0 ? Math.floor(micros / hits) : expectNumber(intervalMicros)
    this.#nanosPerHit = Math.min(Math.max(measured, intervalMicros), 2 * intervalMicros) * 1000
  }

  /** @param {WalkLog} log */
  begin(log) {
    log.records.sharedKeys = this.#sharedKeys.map(key => log.strings.dedup(key))
    const sampleType = [log.valueType('sample', 'count'), log.valueType('wall', 'nanoseconds')]
    if (this.#hasCpu) sampleType.push(log.valueType('cpu', 'nanoseconds'))
    return { sampleType, periodType: sampleType[1], period: this.#nanosPerHit }
  }

  /**
   * @param {WalkLog} _
   * @param {WallNode} node
   */
  enter(_, node) {
    this.#isIdle = node.name === '(idle)'
    this.#hitsLeft = expectNumber(node.hitCount)
    this.#cpuLeft = 0
    return node.contexts ? node.contexts.length : 0
  }

  /**
   * @param {WalkLog} log
   * @param {WallNode} node
   * @param {number} index
   */
  item(log, node, index) {
    const tick = /** @type {Tick[]} */ (node.contexts)[index]
    const cpu = this.#hasCpu ? expectNumber(tick.cpuTime ?? 0) : 0
    if (this.#labels.writeTick(log, tick)) this.#sample(log, this.#hitsLeft-- > 0 ? 1 : 0, cpu)
    else this.#cpuLeft += cpu
  }

  /**
   * @param {WalkLog} log
   * @param {WallNode} node
   */
  leave(log, node) {
    const hits = this.#hitsLeft > 0 ? this.#hitsLeft : 0
    if (!(this.#cpuLeft > 0) && (hits === 0 || this.#isIdle)) return
    this.#labels.writeLeftover(log, node)
    this.#sample(log, hits, this.#cpuLeft)
  }

  /**
   * @param {WalkLog} log
   * @param {number} hits
   * @param {number} cpu
   */
  #sample(log, hits, cpu) {
    log.sample(this.#hasCpu ? 3 : 2, hits, this.#isIdle ? 0 : hits * this.#nanosPerHit, cpu)
  }
}

/**
 * The hits of some nodes and of all below them.
 * @param {WallNode[]} nodes
 */
function countHits(nodes) {
  let hits = 0
  const pending = [...nodes]
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    hits += node.hitCount
    for (const child of node.children) pending.push(child)
  }
  return hits
}

/**
 * Whether a child of the root says nothing, and is left out.
 * @param {WallNode} child
 */
function isDropped({ name, contexts }) {
  return name === '(program)' || (name === '(idle)' && contexts?.length === 0)
}

/**
 * The root's children that are kept, with the runtime's own work gathered under one node.
 * @param {WallNode[]} children
 * @param {number | undefined} otherThreadsCpu
 * @returns {WallNode[]}
 */
function topLevel(children, otherThreadsCpu) {
  const runtime = madeUp('Node.js')
  /** @type {WallNode[]} */
  const kept = []
  /** @param {WallNode} node */
  const addToRuntime = node => {
    if (runtime.children.length === 0) kept.push(runtime)
    runtime.children.push(node)
  }
  for (const child of children) {
    if (child.name === '(garbage collector)') addToRuntime({ ...child, name: 'Garbage Collection' })
    else if (!isDropped(child)) kept.push(child)
  }
  if (otherThreadsCpu) {
    const contexts = [{ context: {}, timestamp: 0n, cpuTime: otherThreadsCpu, asyncId: -1 }]
    addToRuntime({ ...madeUp(OTHER_THREADS), contexts })
  }
  return kept
}

/**
 * @param {string} name
 * @returns {WallNode}
 */
function madeUp(name) {
  return { name, scriptName: '', scriptId: 0, lineNumber: 0, columnNumber: 0, children: [], hitCount: 0 }
}

module.exports = { WallTree }
