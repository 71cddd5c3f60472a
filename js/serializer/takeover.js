// Puts our serializers in place of `@datadog/pprof`'s, for the calls that dd-trace makes.
'use strict'

const { performance } = require('perf_hooks')
const { binding } = require('../native/binding.js')
const { Deferred } = require('./deferred.js')
const { Doubt } = require('./doubt.js')
const { HeapSource } = require('./heap.js')
const { findRevision } = require('./self-check.js')
const { WallSource } = require('./wall.js')

/** @import { SerializerReport } from '../register/types.js' */

const SOURCES = { serializeTimeProfile: WallSource, serializeHeapProfile: HeapSource }

/** @typedef {keyof typeof SOURCES} Name */

/** Exports at shutdown or in a test follow each other closely, and say nothing of the period. */
const LEAST_PERIOD_MS = 1000

class Takeover {
  /** @type {SerializerReport} */
  report = { state: 'active', reason: 'the wall and heap serializers gave the same bytes as ours' }
  #revision
  /** The serializer that dd-trace's running call will reach. @type {Name | undefined} */
  #expected
  /** @type {WeakMap<object, object>} */
  #views = new WeakMap()

  /** Throws if we must step aside. @param {any} serializer The module's exports. @param {string} text Its source. */
  constructor (serializer, text) {
    if (!binding) throw new Doubt('the binary is not in use')
    this.#revision = findRevision(serializer, SOURCES, text)
    for (const name of /** @type {Name[]} */ (Object.keys(SOURCES))) serializer[name] = this.#standIn(name, serializer[name])
  }

  /**
   * The package as dd-trace gets it. Only its label callbacks are known to give the same answer later.
   * @param {any} pprof
   */
  forDdTrace (pprof) {
    if (!this.#views.has(pprof)) {
      this.#views.set(pprof, overlay(pprof, {
        time: overlay(pprof.time, { stop: this.#announcing('serializeTimeProfile', pprof.time, 'stop') }),
        heap: overlay(pprof.heap, { profile: this.#announcing('serializeHeapProfile', pprof.heap, 'profile') }),
      }))
    }
    return this.#views.get(pprof)
  }

  /** @param {Name} name @param {any} owner @param {string} method */
  #announcing (name, owner, method) {
    return (/** @type {unknown[]} */ ...args) => {
      this.#expected = name
      try {
        return owner[method](...args)
      } finally {
        this.#expected = undefined
      }
    }
  }

  /** @param {Name} name @param {(...args: any[]) => any} original */
  #standIn (name, original) {
    let calledAt = performance.now()
    /** Weak, so that a finished profile is not kept for a whole period. @type {WeakRef<Deferred> | undefined} */
    let previous
    return (/** @type {any[]} */ ...args) => {
      if (this.#expected !== name || this.report.state !== 'active') return original(...args)
      this.#expected = undefined
      /** @param {unknown} cause */
      const fallBack = cause => {
        if (cause instanceof Doubt) this.report = { state: 'unsupported', reason: cause.message }
        return original(...args)
      }
      const periodMs = Math.max(LEAST_PERIOD_MS, performance.now() - calledAt)
      calledAt = performance.now()
      try {
        // Trees must not pile up.
        previous?.deref()?.hurry()
        const source = new SOURCES[name](/** @type {any} */ (args), this.#revision)
        const deferred = new Deferred({ source, revision: this.#revision, fallBack, patienceMs: periodMs / 4 })
        previous = new WeakRef(deferred)
        return deferred.profile
      } catch (cause) {
        return fallBack(cause)
      }
    }
  }
}

/** An object that follows `target` but for the members of `own`. @param {any} target @param {any} own */
function overlay (target, own) {
  const view = Object.create(target)
  for (const key of Object.keys(target)) {
    const holder = Object.keys(own).includes(key) ? own : target
    Object.defineProperty(view, key, { get: () => holder[key], set: value => { holder[key] = value }, enumerable: true, configurable: true })
  }
  return view
}

module.exports = { Takeover }
