// Turns the nodes of a wall profile into samples: one for each tick with labels, and one for the hits left over.
'use strict'

const { CalledLabels } = require('./called-labels.js')
const { DdLabels, OTHER_THREADS } = require('./dd-labels.js')
const { snapshotMapper } = require('./mapper.js')
const { expectNumber } = require('./walk.js')

/** @import { EndpointOf } from './dd-labels.js' */
/** @import { WalkTape } from './walk-tape.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Tick, Tree, WallArguments, WallNode } from './types.js' */

/**
 * @typedef {object} WallLabels The labels of a tree's samples, as they were when the serializer was called.
 * @property {number} hits The hits of all the nodes. They are counted here because it visits each node anyway.
 * @property {(tape: WalkTape, tick: Tick) => boolean} writeTick Sets the next tick's labels. False if it has none.
 * @property {(tape: WalkTape, node: WallNode) => void} writeLeftover Sets the labels of a node's other hits.
 */

/** @implements {Tree<WallNode>} */
class WallTree {
  #nanosPerHit
  #hasCpu
  #sharedKeys
  /** @type {WallLabels} */
  #labels
  // The node that the walk is in, and what its labelled ticks have not accounted for.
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
    const droppedHits = root.hitCount + countHits(root.children.filter(isDropped))
    const statedHits = revision.takesTotalHitCount ? profile.totalHitCount : undefined
    const hits = statedHits ?? this.#labels.hits + droppedHits
    // V8 samples less often than it is asked to, so the interval is measured, up to twice the one asked for.
    const measured = recomputesInterval && hits > 0 ? Math.floor(micros / hits) : expectNumber(intervalMicros)
    this.#nanosPerHit = Math.min(Math.max(measured, intervalMicros), 2 * intervalMicros) * 1000
  }

  /** @param {WalkTape} tape */
  begin(tape) {
    tape.records.sharedKeys = this.#sharedKeys.map(key => tape.strings.dedup(key))
    const sampleType = [tape.valueType('sample', 'count'), tape.valueType('wall', 'nanoseconds')]
    if (this.#hasCpu) sampleType.push(tape.valueType('cpu', 'nanoseconds'))
    return { sampleType, periodType: sampleType[1], period: this.#nanosPerHit }
  }

  /**
   * @param {WalkTape} _
   * @param {WallNode} node
   */
  enter(_, node) {
    this.#isIdle = node.name === '(idle)'
    this.#hitsLeft = expectNumber(node.hitCount)
    this.#cpuLeft = 0
    return node.contexts ? node.contexts.length : 0
  }

  /**
   * @param {WalkTape} tape
   * @param {WallNode} node
   * @param {number} index
   */
  item(tape, node, index) {
    const tick = /** @type {Tick[]} */ (node.contexts)[index]
    const cpu = this.#hasCpu ? expectNumber(tick.cpuTime ?? 0) : 0
    const hasLabels = this.#labels.writeTick(tape, tick)
    if (hasLabels) {
      // A node may have more ticks than hits.
      const hits = this.#hitsLeft > 0 ? 1 : 0
      this.#hitsLeft--
      this.#sample(tape, hits, cpu)
    } else {
      this.#cpuLeft += cpu
    }
  }

  /**
   * @param {WalkTape} tape
   * @param {WallNode} node
   */
  leave(tape, node) {
    const hits = this.#hitsLeft > 0 ? this.#hitsLeft : 0
    const hasLeftover = this.#cpuLeft > 0 || (hits > 0 && !this.#isIdle)
    if (!hasLeftover) return
    this.#labels.writeLeftover(tape, node)
    this.#sample(tape, hits, this.#cpuLeft)
  }

  /**
   * @param {WalkTape} tape
   * @param {number} hits
   * @param {number} cpu
   */
  #sample(tape, hits, cpu) {
    const valueCount = this.#hasCpu ? 3 : 2
    const wall = this.#isIdle ? 0 : hits * this.#nanosPerHit
    tape.sample(valueCount, hits, wall, cpu)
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
  const runtime = madeUpNode('Node.js')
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
    addToRuntime({ ...madeUpNode(OTHER_THREADS), contexts })
  }
  return kept
}

/**
 * @param {string} name
 * @returns {WallNode}
 */
function madeUpNode(name) {
  return { name, scriptName: '', scriptId: 0, lineNumber: 0, columnNumber: 0, children: [], hitCount: 0 }
}

module.exports = { WallTree }
