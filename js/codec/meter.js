// Times the event loop's share of an encode, for the diagnostics channel.
'use strict'

/** @import { EncodeMessage } from '../types/common.js' */

/**
 * @typedef {object} Origin What the hook knows of how a profiler made a profile.
 * @property {string} profileType
 * @property {number} [stopMs] How long the profiler's call for this profile took.
 * @property {{ ms?: number }} [block] The unbroken stretch around that call. It has no length until it has ended.
 */

class Meter {
  #channel
  #backend
  #origin
  #since = performance.now()
  #total = 0
  #longest = 0

  /**
   * @param {import('diagnostics_channel').Channel} channel
   * @param {'native' | 'js'} backend
   * @param {Origin} [origin]
   */
  constructor(channel, backend, origin) {
    this.#channel = channel
    this.#backend = backend
    this.#origin = origin
  }

  resume() {
    this.#since = performance.now()
  }

  pause() {
    const block = this.#origin?.block
    const isPartOfBlock = block !== undefined && block.ms === undefined
    if (!isPartOfBlock) this.add(performance.now() - this.#since)
    return this
  }

  /**
   * Counts one block.
   * @param {number} ms
   */
  add(ms) {
    this.#total += ms
    this.#longest = Math.max(this.#longest, ms)
  }

  /**
   * @param {number} samples
   * @param {Uint8Array} bytes
   * @returns {Uint8Array}
   */
  publish(samples, bytes) {
    const { profileType, stopMs, block } = this.#origin ?? {}
    this.add(block?.ms ?? stopMs ?? 0)
    /** @type {EncodeMessage} */
    const message = {
      backend: this.#backend,
      samples,
      bytes: bytes.length,
      mainThreadMs: this.#total,
      longestBlockMs: this.#longest,
    }
    if (profileType !== undefined) message.profileType = profileType
    if (stopMs !== undefined) message.stopMs = stopMs
    this.#channel.publish(message)
    return bytes
  }

  /**
   * @param {number} samples
   * @param {Promise<Uint8Array>} pending
   * @returns {Promise<Uint8Array>}
   */
  async publishAfter(samples, pending) {
    return this.publish(samples, await pending)
  }
}

module.exports = { Meter }
