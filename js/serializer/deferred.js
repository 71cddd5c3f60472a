// A `Profile` whose tree has not been walked yet. `encodeAsync` walks it in slices, and any other use at once.
'use strict'

const { shortcuts } = require('../codec/message.js')
const { origins, startMeter } = require('../codec/backend.js')
const { Profile } = require('../generated/pprof.js')
const { binding, native, nativeBytes } = require('../native/binding.js')
const { LazyFields } = require('./lazy-fields.js')
const { WalkLog } = require('./log.js')
const { toSamples } = require('./samples.js')
const { Clock, inSlices } = require('./slices.js')
const { walk } = require('./walk.js')

/** @import * as T from '../../index.js' */
/** @import { Records } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Tree } from './walk.js' */

/**
 * @typedef {object} Plan It holds the tree, and is dropped when the walk ends.
 * @property {Tree} tree
 * @property {Revision} revision
 * @property {() => T.Profile} original Runs the original serializer.
 *
 * @typedef {object} Request An `encodeAsync` that waits for the walk.
 * @property {T.ProfileInput} scalars As they were at the call.
 * @property {ReturnType<typeof startMeter>} meter
 * @property {(bytes: Promise<Uint8Array>) => void} resolve
 */

const FROM_WALK = ['sampleType', 'mapping', 'location', 'function', 'stringTable', 'periodType', 'period', 'comment']
const LAZY = [...FROM_WALK, 'sample']

class Deferred {
  /** @type {Plan | undefined} */
  #plan
  /** @type {{ log: WalkLog, clock: Clock, steps: Generator<void, T.ProfileInput> } | undefined} */
  #walk
  /** @type {Request | undefined} */
  #request
  /** @type {Records | undefined} */
  #records
  /** What the original serializer threw. @type {unknown} */
  #error
  #fields
  #isUrgent = false

  /** @param {Plan} plan */
  constructor(plan) {
    this.#plan = plan
    this.profile = new Profile(plan.tree.times)
    this.#fields = new LazyFields(this.profile, LAZY, name => this.#need(name))
    shortcuts.set(this.profile, () => this.#encodeAsync())
  }

  /** Ends a walk that is under way, and lets one that starts later run without slices. */
  hurry() {
    this.#isUrgent = true
    if (this.#request) this.#run(Infinity)
  }

  /** @returns {Promise<Uint8Array> | undefined} */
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

  /** @param {string} name */
  #need(name) {
    this.#run(Infinity)
    if (this.#records && name === 'sample') {
      this.#fields.fill({ sample: toSamples(this.#records) }, ['sample'])
      this.#records = undefined
    } else if (this.#error) {
      throw this.#error
    }
  }

  /**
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
    this.#walk?.log.close()
    this.#plan = this.#walk = this.#request = undefined
    return true
  }

  /**
   * @param {Plan} plan
   * @param {number} ms
   * @returns {boolean}
   */
  #step({ tree, revision }, ms) {
    const clock = this.#walk?.clock ?? new Clock()
    clock.allow(ms)
    const log = this.#walk?.log ?? new WalkLog()
    this.#walk ??= { log, clock, steps: walk(tree, revision, log, clock) }
    const { done, value: fields } = this.#walk.steps.next()
    if (!done) return false
    if (this.#request) {
      const { scalars, meter, resolve } = this.#request
      const task = log.handOver({ ...fields, ...scalars }, (...tape) => native(() => binding.encodeWalkAsync(...tape)))
      const pending = nativeBytes(() => task, meter)
      resolve(meter ? meter.publishAfter(log.records.samples, pending) : pending)
    }
    this.#records = log.records
    this.#fields.fill({ mapping: [], ...fields }, FROM_WALK)
    return true
  }

  /**
   * @param {Plan} plan
   * @param {unknown} cause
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
