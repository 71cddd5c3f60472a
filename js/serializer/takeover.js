// Puts our serializers in place of `@datadog/pprof`'s, for the calls that dd-trace makes.
'use strict'

const { Deferred } = require('./deferred.js')
const { HeapTree } = require('./heap.js')
const { WallTree } = require('./wall.js')

/** @import { Profile } from '../../index.js' */
/** @import { EndpointOf } from './dd-labels.js' */
/** @import { Revision } from './revisions.js' */
/** @import { HeapArguments, SerializerModule, Tree, TreeNode, WallArguments } from './types.js' */

/** @typedef {'wall' | 'space'} ProfileType dd-trace's names for the two profiles. */

/**
 * Whether a tree is a view of native memory, which is freed before a later walk could read it. Such nodes have a class
 * of their own.
 * @param {TreeNode} root
 */
function isView(root) {
  const isPlain = (/** @type {object} */ node) => Object.getPrototypeOf(node) === Object.prototype
  // The root may be a copy, made to hold one more child.
  return !isPlain(root) || !root.children.every(isPlain)
}

class Takeover {
  /** Set for good once a tree turns out to be a view of native memory. */
  hasMetViews = false
  #revision
  /** The profile that dd-trace's running call asks for. @type {ProfileType | undefined} */
  #expected
  /** @type {EndpointOf | undefined} */
  #endpointOf
  /**
   * The latest profile of each type. It is held weakly, so that a finished one is not kept for a whole period.
   * @type {Map<ProfileType, WeakRef<Deferred>>}
   */
  #latest = new Map()

  /**
   * @param {SerializerModule} serializer The module's exports, which are replaced.
   * @param {Revision} revision
   */
  constructor(serializer, revision) {
    const { serializeTimeProfile, serializeHeapProfile } = serializer
    this.#revision = revision
    serializer.serializeTimeProfile = (/** @type {WallArguments} */ ...args) => {
      const makeTree = () => new WallTree(args, revision, this.#endpointOf)
      return this.#serialize('wall', args[0]?.topDownRoot, makeTree, () => serializeTimeProfile(...args))
    }
    serializer.serializeHeapProfile = (/** @type {HeapArguments} */ ...args) => {
      const makeTree = () => new HeapTree(args, revision)
      return this.#serialize('space', args[0], makeTree, () => serializeHeapProfile(...args))
    }
  }

  /**
   * Runs one of dd-trace's calls, and serializes the profile that it asks for. Other callers keep the original.
   * @template Result
   * @param {ProfileType} type
   * @param {() => Result} call
   * @param {EndpointOf} [endpointOf] Given only if dd-trace's label callback is one that we have tested.
   * @returns {Result}
   */
  during(type, call, endpointOf) {
    this.#expected = type
    this.#endpointOf = endpointOf
    try {
      return call()
    } finally {
      this.#expected = undefined
    }
  }

  /** Keeps the profiles made so far from waiting on slices, since the process may be about to exit. */
  hurry() {
    for (const latest of this.#latest.values()) latest.deref()?.hurry()
  }

  /**
   * A deferred profile if dd-trace is asking for one of this type, or else the original serializer's.
   * @param {ProfileType} type
   * @param {TreeNode} root
   * @param {() => Tree} makeTree
   * @param {() => Profile} original
   * @returns {Profile}
   */
  #serialize(type, root, makeTree, original) {
    if (this.#expected !== type) return original()
    this.#expected = undefined
    let deferred
    try {
      this.hasMetViews ||= isView(root)
      // Ends the walk of the period before, so that trees do not pile up.
      this.#latest.get(type)?.deref()?.hurry()
      if (!this.hasMetViews) deferred = new Deferred({ tree: makeTree(), revision: this.#revision, original })
    } catch {
      // The original decides what becomes of arguments that we cannot handle.
    }
    if (deferred === undefined) return original()
    this.#latest.set(type, new WeakRef(deferred))
    return /** @type {Profile} */ (deferred.profile)
  }
}

module.exports = { Takeover }
