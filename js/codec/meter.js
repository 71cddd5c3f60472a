// Times the event loop's share of an encode, for the diagnostics channel.
'use strict'

/** @import { EncodeMessage } from '../types/common.js' */

/**
 * @typedef {object} Origin What the hook knows of how a profiler made a profile.
 * @property {string} profileType
 * @property {number} [stopMs] How long the profiler's call for this profile took.
 * @property {{ ms?: number }} [block] The stretch around that call in which the event loop was blocked. Its `ms` is
 *   undefined until it has ended.
 */

/** A stopwatch that is running when it is made. */
class Meter {
  #channel
  #backend
  #origin
  #resumedAt = performance.now()
  #totalMs = 0
  #longestMs = 0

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
    this.#resumedAt = performance.now()
  }

  pause() {
    const block = this.#origin?.block
    // Time inside the profiler's own block is counted once, with that block, in `publish`.
    const isPartOfBlock = block !== undefined && block.ms === undefined
    if (!isPartOfBlock) this.add(performance.now() - this.#resumedAt)
    return this
  }

  /**
   * Counts one stretch in which the event loop was blocked.
   * @param {number} ms
   */
  add(ms) {
    this.#totalMs += ms
    this.#longestMs = Math.max(this.#longestMs, ms)
  }

  /**
   * Publishes the times, and passes the bytes on.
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
      mainThreadMs: this.#totalMs,
      longestBlockMs: this.#longestMs,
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
