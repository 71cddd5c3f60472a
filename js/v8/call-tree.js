// A model's numbers, in columns outside the heap. Nodes are known by their position in the file.
'use strict'

const { PROJECT, RUNTIME, TableReader } = require('./table.js')

/** @import { Table } from './table.js' */
/** @import { CpuLocation } from './types.js' */

class CallTree {
  /** @type {{ first: Int32Array, next: Int32Array } | undefined} */
  #family

  /** @param {Table} table */
  constructor (table) {
    const reader = new TableReader(table)
    const { strings } = table
    const [startTime, endTime] = reader.take(2)
    this.startTime = startTime
    this.endTime = endTime
    this.warnings = reader.warnings
    /** @type {CpuLocation[]} */
    this.locations = reader.rows(7, (numbers, at) => {
      const owner = numbers[at]
      return Object.freeze({
        kind: owner === PROJECT ? 'project' : owner === RUNTIME ? 'runtime' : 'package',
        package: owner < 0 ? undefined : strings[owner + 2],
        file: strings[numbers[at + 1]],
        name: strings[numbers[at + 2]],
        line: numbers[at + 3],
        column: numbers[at + 4],
        url: strings[numbers[at + 5]],
        scriptId: strings[numbers[at + 6]],
      })
    })
    const [size, sampleCount] = reader.take(2)
    this.size = size
    this.ids = reader.take(size)
    this.frames = reader.take(size)
    /** The root's is -1. */
    this.parents = reader.take(size)
    /** Depth first. */
    this.order = reader.take(size)
    this.hits = reader.take(size)
    this.selfTimes = reader.take(size)
    this.aggregatedTimes = reader.take(size)
    /** CPU and RAM for each node in turn. */
    this.selfEnergies = reader.take(2 * size)
    this.aggregatedEnergies = this.#aggregate(this.selfEnergies)
    this.samples = reader.take(sampleCount)
    /** When each sample begins, and when the last one ends. */
    this.times = reader.take(sampleCount + 1)
  }

  /** @param {Float64Array} energies */
  setEnergies (energies) {
    this.aggregatedEnergies = this.#aggregate(energies)
    this.selfEnergies = energies
  }

  /** @param {Float64Array} energies @returns {Float64Array} */
  #aggregate (energies) {
    const sums = energies.slice()
    for (let position = this.size - 1; position > 0; position--) {
      const node = this.order[position]
      const parent = this.parents[node]
      sums[2 * parent] += sums[2 * node]
      sums[2 * parent + 1] += sums[2 * node + 1]
    }
    return sums
  }

  /** @param {number} node @returns {number[]} */
  children (node) {
    const { first, next } = this.#family ??= this.#linkSiblings()
    const children = []
    // The root is nobody's child, so 0 ends a list.
    for (let child = first[node]; child !== 0; child = next[child]) children.push(child)
    return children
  }

  #linkSiblings () {
    const first = new Int32Array(this.size)
    const next = new Int32Array(this.size)
    for (let position = this.size - 1; position > 0; position--) {
      const node = this.order[position]
      next[node] = first[this.parents[node]]
      first[this.parents[node]] = node
    }
    return { first, next }
  }
}

module.exports = { CallTree }
