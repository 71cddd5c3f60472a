// `@datadog/pprof` and pprof-format as dd-trace gets them: its calls are timed, and serialized by us where we can.
'use strict'

const { performance } = require('perf_hooks')
const { setTimeout: nextTimers } = require('timers/promises')
const { origins } = require('../codec/backend.js')

/** @import { EndpointOf } from '../serializer/dd-labels.js' */
/** @import { ProfileType, Takeover } from '../serializer/takeover.js' */

/**
 * @typedef {object} Pprof The part of `@datadog/pprof` that we stand between.
 * @property {{ stop: (restart?: boolean, ...rest: unknown[]) => object }} time
 * @property {{ profile: (...args: unknown[]) => object, stop: () => void }} heap
 */

/** The stretch of the event loop in which dd-trace is stopping its profilers. @type {{ ms?: number } | undefined} */
let openBlock

/** The open block, or a new one. dd-trace stops all its profilers without a break, so a microtask marks the end. */
function currentBlock() {
  if (openBlock === undefined) {
    /** @type {{ ms?: number }} */
    const block = { ms: undefined }
    openBlock = block
    const start = performance.now()
    Promise.resolve().then(() => {
      block.ms = performance.now() - start
      openBlock = undefined
    })
  }
  return openBlock
}

/**
 * `@datadog/pprof`, with the calls that give a profile timed and taken over.
 * @param {Pprof} pprof
 * @param {Takeover | undefined} takeover Undefined where we step aside.
 * @param {() => EndpointOf | undefined} findEndpointOf Gives undefined where dd-trace's labels are not tested ones.
 * @returns {Pprof}
 */
function viewOfPprof(pprof, takeover, findEndpointOf) {
  /**
   * Runs a call that gives a profile, and notes where that came from for the diagnostics channel.
   * @param {ProfileType} profileType
   * @param {() => object} call
   */
  function collect(profileType, call) {
    const block = currentBlock()
    const start = performance.now()
    const profile = takeover ? takeover.during(profileType, call, findEndpointOf()) : call()
    const isObject = Object(profile) === profile
    if (isObject) origins.set(profile, { profileType, stopMs: performance.now() - start, block })
    return profile
  }

  /** @type {Pprof['time']} */
  const time = {
    stop(...args) {
      const [restart] = args
      try {
        return collect('wall', () => pprof.time.stop(...args))
      } finally {
        // A profiler that stops for good may be followed by an exit.
        if (!restart) takeover?.hurry()
      }
    },
  }
  /** @type {Pprof['heap']} */
  const heap = {
    profile: (...args) => collect('space', () => pprof.heap.profile(...args)),
    stop(...args) {
      takeover?.hurry()
      return pprof.heap.stop(...args)
    },
  }
  return overlay(pprof, { time: overlay(pprof.time, time), heap: overlay(pprof.heap, heap) })
}

/**
 * Our main entry as dd-trace's events profiler gets it, with an `encodeAsync` that waits for a later turn. dd-trace 6
 * encodes its events in the turn that stopped the profilers, which is long enough already. pprof-format also waits
 * before it reads a profile's samples.
 * @param {typeof import('../../index.js')} entry
 */
function viewForEvents(entry) {
  class Profile extends entry.Profile {
    /** @param {Uint8Array} [buffer] */
    async encodeAsync(buffer) {
      origins.set(this, { profileType: 'events' })
      await nextTimers()
      return super.encodeAsync(buffer)
    }
  }
  return overlay(entry, { Profile })
}

/**
 * An object that reads and writes the members of `target`, except for those that `own` has.
 * @template {object} Target
 * @param {Target} target
 * @param {object} own
 * @returns {Target}
 */
function overlay(target, own) {
  const view = Object.create(target)
  for (const key of Object.keys(target)) {
    const holder = Object.hasOwn(own, key) ? own : target
    Object.defineProperty(view, key, {
      get: () => Reflect.get(holder, key),
      set: value => {
        Reflect.set(holder, key, value)
      },
      enumerable: true,
      configurable: true,
    })
  }
  return view
}

module.exports = { viewForEvents, viewOfPprof }
