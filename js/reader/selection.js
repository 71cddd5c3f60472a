// What a report shows of a profile: the samples that a filter keeps, without idle time unless the filter asks for it.
'use strict'

const { ask } = require('./ask.js')
const { checkFilter } = require('./filter.js')
const { checkSampleType } = require('./rows.js')

/** @import { FilterOptions } from './types.js' */

/**
 * @template {{ filter(options: FilterOptions): Reader, close(): void }} Reader
 */
class Selection {
  /** The readers that were made here. @type {Reader[]} */
  #made = []
  /** What the filter would keep with the idle samples. Undefined if none are left out. @type {Reader | undefined} */
  #withIdle

  /**
   * @param {Reader} reader
   * @param {FilterOptions | undefined} filter
   */
  constructor(reader, filter) {
    const options = filter === undefined ? undefined : checkFilter(filter)
    // A filter copies the profile, so one without idle samples is used as it is.
    const dropsIdle = options?.idle !== true && ask(reader, 'hasIdle', {})
    /** What the report shows. */
    this.kept = options || dropsIdle ? this.#filtered(reader, { ...options, idle: !dropsIdle }) : reader
    /** What shares are measured against. No filter changes it. */
    this.all = reader
    if (!dropsIdle) return

    this.all = options ? this.#filtered(reader, { idle: false }) : this.kept
    this.#withIdle = options ? this.#filtered(reader, { ...options, idle: true, hide: undefined }) : reader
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
    if (this.#withIdle === undefined) return 0n
    return BigInt(ask(this.#withIdle, 'stateTotal', { state: 'idle', sampleType: checkSampleType(sampleType) }))
  }

  close() {
    for (const reader of this.#made) reader.close()
  }
}

module.exports = { Selection }
