// What a report shows of a profile: the samples that a filter keeps, without idle time unless the filter asks for it.
'use strict'

/** @import { FilterOptions } from './reader/types.js' */

/**
 * @template {{ filter(options: FilterOptions): Reader, close(): void, hasIdle(): boolean, idleTotal(sampleType?: string): bigint }} Reader
 */
class Selection {
  /** The readers that were made here. @type {Reader[]} */
  #made = []
  /**
   * Gives what the filter would keep with the idle samples. It waits to be asked, since a page never needs that copy.
   * Undefined if none are left out.
   * @type {(() => Reader) | undefined}
   */
  #withIdle

  /**
   * @param {Reader} reader
   * @param {FilterOptions | undefined} options They have been checked.
   */
  constructor(reader, options) {
    // A filter copies the profile, so one without idle samples is used as it is.
    const dropsIdle = options?.idle !== true && reader.hasIdle()
    /** What the report shows. */
    this.kept = options || dropsIdle ? this.#filtered(reader, { ...options, idle: !dropsIdle }) : reader
    /** What shares are measured against. No filter changes it. */
    this.all = reader
    if (!dropsIdle) return

    this.all = options ? this.#filtered(reader, { idle: false }) : this.kept
    this.#withIdle = () => (options ? this.#filtered(reader, { ...options, idle: true, hide: undefined }) : reader)
  }

  /**
   * @param {Reader} reader
   * @param {FilterOptions} options
   */
  #filtered(reader, options) {
    const result = reader.filter(options)
    this.#made.push(result)
    return result
  }

  /**
   * How much more the filter would have kept, had it not been idle.
   * @param {string | undefined} sampleType
   * @returns {bigint}
   */
  idle(sampleType) {
    return this.#withIdle?.().idleTotal(sampleType) ?? 0n
  }

  close() {
    for (const reader of this.#made) reader.close()
  }
}

module.exports = { Selection }
