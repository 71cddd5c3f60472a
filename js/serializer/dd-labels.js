// The labels that dd-trace's callback gives to the ticks of a wall profile, worked out without calling it.
//
// The callback reads objects that go on changing: the span that is current, and the tags of a request that is
// still being routed. So it cannot be called later, and calling it for every tick would double the stall.
// Instead we copy the little that can change at once, and make the labels from that during the walk.
'use strict'

/** @import { WalkTape } from './walk-tape.js' */
/** @import { LabelCallback, SpanContext, Tick, WallNode } from './types.js' */
/** @import { WallLabels } from './wall.js' */

/** @typedef {(webTags: object) => unknown} EndpointOf dd-trace's own function that names a request. */

// The keys of the labels.
const END_TIMESTAMP = 'end_timestamp_ns'
const ASYNC_ID = 'async id'
const SPAN_ID = 'span id'
const ROOT_SPAN_ID = 'local root span id'
const ENDPOINT = 'trace endpoint'

/** The node that holds the CPU time of other threads. It has labels of its own. */
const OTHER_THREADS = 'Non JS threads activity'

/** Given to the callback where it matters only that the node is not `OTHER_THREADS`. */
const ORDINARY_NODE = { name: '', scriptName: '', children: [] }

/** @type {SpanContext} */
const NO_SPAN = { spanId: undefined, rootSpanId: undefined, webTags: undefined }

/** Stands in place of the endpoint for a tick whose labels came from the callback after all. */
const CALLED = Symbol('called')

/** @implements {WallLabels} */
class DdLabels {
  #labelsOf
  #hasTimeline
  /** Two entries for each tick, in the order of the walk: a span and its endpoint, or labels and `CALLED`. */
  #taken
  #takenAt = 0
  /** The thread's labels as string indexes, from their first use on. @type {number[] | undefined} */
  #threadIndexes

  /**
   * @param {WallNode[]} children The nodes at the top.
   * @param {LabelCallback} labelsOf
   * @param {EndpointOf} endpointOf
   */
  constructor(children, labelsOf, endpointOf) {
    // The profiler's settings are private, but they show in the labels of a made-up tick.
    const madeUpTick = { timestamp: 1n, context: { ref: { spanId: 1n } } }
    const probed = labelsOf({ node: ORDINARY_NODE, context: madeUpTick })
    const hasHolders = SPAN_ID in probed
    const { taken, hits } = takeSpans(children, hasHolders, labelsOf, endpointOf)
    this.#labelsOf = labelsOf
    this.#hasTimeline = END_TIMESTAMP in probed
    this.#taken = taken
    this.hits = hits
  }

  /**
   * @param {WalkTape} tape
   * @param {Tick} tick
   */
  writeTick(tape, tick) {
    const at = this.#takenAt
    this.#takenAt = at + 2
    const endpoint = this.#taken[at + 1]
    if (endpoint === CALLED) return tape.labels(/** @type {object} */ (this.#taken[at]), true) > 0

    const { spanId, rootSpanId } = /** @type {SpanContext} */ (this.#taken[at])
    const { asyncId } = tick
    tape.openLabels(this.#threadIndexes ?? this.#indexThreadLabels(tape))
    if (this.#hasTimeline) tape.label(0, END_TIMESTAMP, tick.timestamp * 1000n)
    if (asyncId !== undefined && asyncId !== -1) tape.label(1, ASYNC_ID, asyncId)
    if (spanId !== undefined) tape.label(2, SPAN_ID, numberOf(spanId))
    if (rootSpanId !== undefined) tape.label(3, ROOT_SPAN_ID, numberOf(rootSpanId))
    if (endpoint !== undefined) tape.label(4, ENDPOINT, endpoint)
    return tape.closeLabels(true) > 0
  }

  /**
   * Without a tick, the callback gives only the thread's labels, which never change.
   * @param {WalkTape} tape
   * @param {WallNode} node
   */
  writeLeftover(tape, node) {
    tape.labels(this.#labelsOf({ node }), false)
  }

  /** @param {WalkTape} tape */
  #indexThreadLabels(tape) {
    const texts = Object.entries(this.#labelsOf({ node: ORDINARY_NODE })).flat()
    this.#threadIndexes = texts.map(text => tape.strings.dedup(text))
    return this.#threadIndexes
  }
}

/**
 * Notes each tick's span and endpoint. This is all that we add to the stall of the native stop, and it mostly
 * runs cold, so it is one loop with no calls of our own.
 * @param {WallNode[]} children
 * @param {boolean} hasHolders Without Node's async context frames, a tick has a holder whose `ref` is the span.
 * @param {LabelCallback} labelsOf
 * @param {EndpointOf} endpointOf
 */
function takeSpans(children, hasHolders, labelsOf, endpointOf) {
  /** @type {unknown[]} */
  const taken = []
  let hits = 0
  const pending = [...children]
  let pendingCount = pending.length
  while (pendingCount > 0) {
    const node = pending[--pendingCount]
    const { children: below, contexts: ticks } = node
    hits += node.hitCount
    for (let index = 0; index < below.length; index++) pending[pendingCount++] = below[index]
    if (!ticks) continue
    for (let index = 0; index < ticks.length; index++) {
      const held = /** @type {SpanContext & { ref?: SpanContext }} */ (ticks[index].context)
      const span = (hasHolders ? held?.ref : held) ?? NO_SPAN
      const { webTags } = span
      const endpoint = webTags === undefined ? span.endpoint : endpointOf(webTags)
      // The callback itself is asked about every unusual tick. Releases differ in what they make of a request that
      // has no name yet, and a span that is an array holds the user's own labels too.
      const isNameUsual = typeof endpoint === 'string' ? endpoint !== '' : endpoint === undefined && !webTags
      if (isNameUsual && !Array.isArray(span) && node.name !== OTHER_THREADS) taken.push(span, endpoint)
      else taken.push(labelsOf({ node, context: ticks[index] }), CALLED)
    }
  }
  return { taken, hits }
}

/**
 * A span's id as a bigint. It may be one already: dd-trace converts it in place, at a time of its choosing.
 * @param {SpanContext['spanId']} id
 */
function numberOf(id) {
  return typeof id === 'object' && id !== null ? id.toBigInt() : id
}

module.exports = { DdLabels, OTHER_THREADS }
