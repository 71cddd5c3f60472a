// A `Profile` whose tree has not been walked yet. `encodeAsync` walks it in slices, and any other use at once.
'use strict'

const { shortcuts } = require('../codec/message.js')
const { origins, startMeter } = require('../codec/backend.js')
const { Profile } = require('../generated/pprof.js')
const { binding, native, nativeBytes } = require('../native/binding.js')
const { LazyFields } = require('./lazy-fields.js')
const { toSamples } = require('./samples.js')
const { Clock, inSlices } = require('./slices.js')
const { walk } = require('./walk.js')
const { WalkTape } = require('./walk-tape.js')

/** @import * as T from '../../index.js' */
/** @import { Records } from './walk-tape.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Tree } from './types.js' */

/**
 * @typedef {object} Plan What there is to serialize. It is dropped when the walk ends, which frees the tree.
 * @property {Tree} tree
 * @property {Revision} revision
 * @property {() => T.Profile} original Runs the original serializer.
 *
 * @typedef {object} Request An `encodeAsync` that waits for the walk.
 * @property {T.ProfileInput} scalars The profile's plain fields, as they were at the call.
 * @property {ReturnType<typeof startMeter>} meter
 * @property {(bytes: Promise<Uint8Array>) => void} resolve
 */

/** The fields that are known once the walk has ended. */
const FROM_WALK = ['sampleType', 'mapping', 'location', 'function', 'stringTable', 'periodType', 'period', 'comment']
/** The fields that start as accessors. The samples are made only if somebody reads them. */
const LAZY = [...FROM_WALK, 'sample']

class Deferred {
  /** @type {Plan | undefined} */
  #plan
  /** @type {{ tape: WalkTape, clock: Clock, steps: Generator<void, T.ProfileInput> } | undefined} */
  #walk
  /** @type {Request | undefined} */
  #request
  /** From the end of the walk until the samples are made. @type {Records | undefined} */
  #records
  /** What the original serializer threw. @type {unknown} */
  #error
  #fields
  #isUrgent = false

  /** @param {Plan} plan */
  constructor(plan) {
    this.#plan = plan
    this.profile = new Profile(plan.tree.times)
    this.#fields = new LazyFields(this.profile, LAZY, name => this.#makeField(name))
    shortcuts.set(this.profile, () => this.#encodeAsync())
  }

  /** Ends a walk that is under way, and lets one that starts later run without slices. */
  hurry() {
    this.#isUrgent = true
    if (this.#request) this.#run(Infinity)
  }

  /**
   * Encodes by walking in slices. It does so only once, and only for a profile that nobody has used.
   * @returns {Promise<Uint8Array> | undefined}
   */
  #encodeAsync() {
    shortcuts.delete(this.profile)
    const plan = this.#plan
    if (plan === undefined || !this.#fields.areUntouched) return undefined
    const { dropFrames, keepFrames, timeNanos, durationNanos, defaultSampleType, docUrl } = this.profile
    const scalars = { dropFrames, keepFrames, timeNanos, durationNanos, defaultSampleType, docUrl }
    return new Promise(resolve => {
      this.#request = { scalars, meter: startMeter(this.profile), resolve }
      if (this.#isUrgent) this.#run(Infinity)
      else inSlices(ms => this.#run(ms))
    })
  }

  /**
   * Gives a lazy field its value, now that somebody uses it.
   * @param {string} name
   */
  #makeField(name) {
    this.#run(Infinity)
    if (this.#records && name === 'sample') {
      this.#fields.fill({ sample: toSamples(this.#records) }, ['sample'])
      this.#records = undefined
    } else if (this.#error) {
      throw this.#error
    }
  }

  /**
   * Walks for up to `ms`, and falls back to the original serializer if the walk throws.
   * @param {number} ms
   * @returns {boolean} Whether the walk has ended.
   */
  #run(ms) {
    const plan = this.#plan
    if (plan === undefined) return true
    const meter = this.#request?.meter
    meter?.resume()
    try {
      if (!this.#step(plan, ms)) return false
    } catch (cause) {
      this.#fallBack(plan, cause)
    } finally {
      meter?.pause()
    }
    this.#walk?.tape.close()
    this.#plan = undefined
    this.#walk = undefined
    this.#request = undefined
    return true
  }

  /**
   * Starts or continues the walk. At its end, starts the encode that waits, and fills in the fields.
   * @param {Plan} plan
   * @param {number} ms
   * @returns {boolean} Whether the walk has ended.
   */
  #step({ tree, revision }, ms) {
    const clock = this.#walk?.clock ?? new Clock()
    clock.allow(ms)
    const tape = this.#walk?.tape ?? new WalkTape()
    this.#walk ??= { tape, clock, steps: walk(tree, revision, tape, clock) }
    const { done, value: fields } = this.#walk.steps.next()
    if (!done) return false
    if (this.#request) {
      const { scalars, meter, resolve } = this.#request
      const allFields = { ...fields, ...scalars }
      const task = tape.handOver(allFields, (...packed) => native(() => binding.encodeWalkAsync(...packed)))
      const pending = nativeBytes(() => task, meter)
      resolve(meter ? meter.publishAfter(tape.records.sampleCount, pending) : pending)
    }
    this.#records = tape.records
    this.#fields.fill({ mapping: [], ...fields }, FROM_WALK)
    return true
  }

  /**
   * Takes the profile from the original serializer, or keeps what that throws.
   * @param {Plan} plan
   * @param {unknown} cause What our walk threw.
   */
  #fallBack(plan, cause) {
    const request = this.#request
    try {
      const theirs = plan.original()
      const origin = origins.get(this.profile)
      if (origin) origins.set(theirs, origin)
      request?.resolve(Object.assign(theirs, request.scalars).encodeAsync())
      this.#fields.fill(theirs, LAZY)
    } catch (error) {
      this.#error = error ?? cause
      request?.resolve(Promise.reject(error))
    }
  }
}

module.exports = { Deferred }
