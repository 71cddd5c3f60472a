// `CpuNode`: one node of a `CpuModel`, as an object.
'use strict'

/** @import { CallTree } from './call-tree.js' */

/** It reads its energies from the tree each time, since the model's can be replaced. */
class CpuNode {
  #tree
  #getNode

  /**
   * @param {CallTree} tree
   * @param {number} index
   * @param {(index: number) => CpuNode} getNode Gives the one object that the model has for each node.
   */
  constructor(tree, index, getNode) {
    this.#tree = tree
    this.#getNode = getNode
    this.index = index
    this.id = tree.nodes.id[index]
    this.location = tree.locations[tree.nodes.location[index]]
    this.profilerHits = tree.nodes.hits[index]
    this.selfCPUTime = tree.nodes.selfTime[index]
    this.aggregatedCPUTime = tree.nodes.aggregatedTime[index]
    Object.freeze(this)
  }

  /** @returns {CpuNode | undefined} */
  get parent() {
    return this.index === 0 ? undefined : this.#getNode(this.#tree.nodes.parent[this.index])
  }

  get children() {
    return this.#tree.children(this.index).map(this.#getNode)
  }

  get selfCPUEnergyConsumption() {
    return this.#tree.selfEnergies[2 * this.index]
  }

  get selfRAMEnergyConsumption() {
    return this.#tree.selfEnergies[2 * this.index + 1]
  }

  get aggregatedCPUEnergyConsumption() {
    return this.#tree.aggregatedEnergies[2 * this.index]
  }

  get aggregatedRAMEnergyConsumption() {
    return this.#tree.aggregatedEnergies[2 * this.index + 1]
  }
}

module.exports = { CpuNode }
