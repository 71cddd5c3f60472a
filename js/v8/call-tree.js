// The numbers behind a `CpuModel`, in columns outside the heap. Nodes are known by their position in the file.
'use strict'

const { kindOf, view } = require('./request.js')

class CallTree {
  /** Made on first use. @type {{ firstChild: Int32Array, nextSibling: Int32Array } | undefined} */
  #links

  /** @param {import('../native/types.js').NodeTable} table */
  constructor(table) {
    const { strings, packages } = table.texts
    const { owner, file, name, line, column, url, scriptId } = view(table.locations)
    this.table = table
    /** @type {import('./types.js').CpuLocation[]} */
    this.locations = Array.from(owner, (ownerIndex, at) =>
      Object.freeze({
        kind: kindOf(ownerIndex),
        package: packages[ownerIndex]?.label,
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
    /** Two for each node: the CPU's and the RAM's. */
    this.selfEnergies = this.nodes.energies
    this.aggregatedEnergies = this.#aggregate(this.selfEnergies)
  }

  /** @param {Float64Array} energies */
  setEnergies(energies) {
    this.aggregatedEnergies = this.#aggregate(energies)
    this.selfEnergies = energies
  }

  /**
   * Each node's energies, with those of all below it added.
   * @param {Float64Array} energies
   * @returns {Float64Array}
   */
  #aggregate(energies) {
    const sums = energies.slice()
    // `order` is depth first, so going backwards finishes each node before its parent.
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
    this.#links ??= this.#linkSiblings()
    const { firstChild, nextSibling } = this.#links
    const children = []
    // The root is nobody's child, so 0 ends a list.
    for (let child = firstChild[node]; child !== 0; child = nextSibling[child]) children.push(child)
    return children
  }

  /** Links each node's children into a list. It goes backwards and adds at the front, which keeps their order. */
  #linkSiblings() {
    const firstChild = new Int32Array(this.size)
    const nextSibling = new Int32Array(this.size)
    for (let position = this.size - 1; position > 0; position--) {
      const node = this.nodes.order[position]
      const parent = this.nodes.parent[node]
      nextSibling[node] = firstChild[parent]
      firstChild[parent] = node
    }
    return { firstChild, nextSibling }
  }
}

module.exports = { CallTree }
