// A model's numbers, in columns outside the heap. Nodes are known by their position in the file.
'use strict'

const { kindOf, view } = require('./request.js')

class CallTree {
  /** @type {{ first: Int32Array, next: Int32Array } | undefined} */
  #family

  /** @param {import('../native/types.js').NodeTable} table */
  constructor(table) {
    const { strings, packages } = table.texts
    const { owner, file, name, line, column, url, scriptId } = view(table.locations)
    this.table = table
    /** @type {import('./types.js').CpuLocation[]} */
    this.locations = Array.from(owner, (owner, at) =>
      Object.freeze({
        kind: kindOf(owner),
        package: packages[owner]?.label,
        file: strings[file[at]],
        name: strings[name[at]],
        line: line[at],
        column: column[at],
        url: strings[url[at]],
        scriptId: strings[scriptId[at]],
      }),
    )
    this.nodes = view(table.nodes)
    this.samples = view(table.samples)
    this.size = this.nodes.id.length
    this.selfEnergies = this.nodes.energies
    this.aggregatedEnergies = this.#aggregate(this.selfEnergies)
  }

  /** @param {Float64Array} energies */
  setEnergies(energies) {
    this.aggregatedEnergies = this.#aggregate(energies)
    this.selfEnergies = energies
  }

  /**
   * @param {Float64Array} energies
   * @returns {Float64Array}
   */
  #aggregate(energies) {
    const sums = energies.slice()
    for (let position = this.size - 1; position > 0; position--) {
      const node = this.nodes.order[position]
      const parent = this.nodes.parent[node]
      sums[2 * parent] += sums[2 * node]
      sums[2 * parent + 1] += sums[2 * node + 1]
    }
    return sums
  }

  /**
   * @param {number} node
   * @returns {number[]}
   */
  children(node) {
    const { first, next } = (this.#family ??= this.#linkSiblings())
    const children = []
    // The root is nobody's child, so 0 ends a list.
    for (let child = first[node]; child !== 0; child = next[child]) children.push(child)
    return children
  }

  #linkSiblings() {
    const first = new Int32Array(this.size)
    const next = new Int32Array(this.size)
    for (let position = this.size - 1; position > 0; position--) {
      const node = this.nodes.order[position]
      next[node] = first[this.nodes.parent[node]]
      first[this.nodes.parent[node]] = node
    }
    return { first, next }
  }
}

module.exports = { CallTree }
