// Reads what `src/node/v8/table.rs` writes: one run of numbers, and the strings that some of them name.
'use strict'

/** @import { SourceMapWarning } from './types.js' */
/** @typedef {{ numbers: ArrayBuffer, strings: string[] }} Table */

/** A class is one of these, or the position of a package's name, version and label among the strings. */
const PROJECT = -1
const RUNTIME = -2

class TableReader {
  /** @param {Table} table */
  constructor ({ numbers, strings }) {
    this.numbers = new Float64Array(numbers)
    this.strings = strings
    this.at = 2
    const [count, first] = this.numbers
    /** @type {SourceMapWarning[]} */
    this.warnings = Array.from({ length: count }, (_, index) => ({
      file: strings[first + 2 * index],
      message: strings[first + 2 * index + 1],
    }))
  }

  /** The next numbers, as a view. @param {number} count @returns {Float64Array} */
  take (count) {
    return this.numbers.subarray(this.at, this.at += count)
  }

  /**
   * A count, then that many rows.
   * @template T
   * @param {number} width
   * @param {(numbers: Float64Array, at: number, index: number) => T} make
   * @returns {T[]}
   */
  rows (width, make) {
    const count = this.numbers[this.at++]
    const rows = []
    for (let index = 0; index < count; index++, this.at += width) rows.push(make(this.numbers, this.at, index))
    return rows
  }
}

module.exports = { PROJECT, RUNTIME, TableReader }
