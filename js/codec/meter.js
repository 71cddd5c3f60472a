// Times the event loop's share of an encode, for the diagnostics channel.
'use strict'

class Meter {
  #channel
  #backend
  #since = performance.now()
  #total = 0
  #longest = 0

  /** @param {import('diagnostics_channel').Channel} channel @param {'native' | 'js'} backend */
  constructor (channel, backend) {
    this.#channel = channel
    this.#backend = backend
  }

  resume () {
    this.#since = performance.now()
  }

  pause () {
    this.add(performance.now() - this.#since)
    return this
  }

  /** Counts one block. @param {number} ms */
  add (ms) {
    this.#total += ms
    this.#longest = Math.max(this.#longest, ms)
  }

  /** @param {number} samples @param {Uint8Array} bytes @returns {Uint8Array} */
  publish (samples, bytes) {
    /** @type {import('../types/common.js').EncodeMessage} */
    const message = { backend: this.#backend, samples, bytes: bytes.length, mainThreadMs: this.#total, longestBlockMs: this.#longest }
    this.#channel.publish(message)
    return bytes
  }

  /** @param {number} samples @param {Promise<Uint8Array>} pending @returns {Promise<Uint8Array>} */
  async publishAfter (samples, pending) {
    return this.publish(samples, await pending)
  }
}

module.exports = { Meter }
