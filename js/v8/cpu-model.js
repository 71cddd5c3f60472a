// `CpuModel`: a CPU profile as a call tree, with the time and energy of each node.
'use strict'

const { checkInteger, checkOptions } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { binding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { CallTree } = require('./call-tree.js')
const { CpuNode } = require('./cpu-node.js')
const { ACCOUNT_OPTIONS, analysisCall, spreadCall } = require('./request.js')

/** @import { SpreadRequest } from '../generated/rust-types.js' */
/** @import { JsonOf, Source } from '../native/types.js' */
/** @import { AccountOptions, CpuProfileSource, EnergyValues, Metrics } from './types.js' */

/**
 * @param {Float64Array} energies
 * @returns {Array<[number, number]>}
 */
function toPairs(energies) {
  return Array.from({ length: energies.length / 2 }, (_, node) => [energies[2 * node], energies[2 * node + 1]])
}

class CpuModel {
  #tree
  /**
   * How measurements line up with this profile.
   * @type {AccountOptions}
   */
  #clock
  /** @type {CpuNode[]} */
  #nodes
  /** @type {readonly number[] | undefined} */
  #samples
  /** @type {readonly number[] | undefined} */
  #timeDeltas
  /** @type {readonly number[] | undefined} */
  #hits
  /** @type {readonly EnergyValues[] | undefined} */
  #energies

  /**
   * @param {CpuProfileSource | CallTree} source
   * @param {AccountOptions} [options]
   */
  constructor(source, options) {
    const checked = checkOptions(options, ACCOUNT_OPTIONS)
    this.#tree =
      source instanceof CallTree ? source : new CallTree(read(binding?.v8Model, ...analysisCall(source, checked)))
    const { beginTimeNs, allowPartialMetrics, maxBytes } = checked
    this.#clock = { beginTimeNs, allowPartialMetrics, maxBytes }
    this.#nodes = new Array(this.#tree.size)
    this.nodeCount = this.#tree.size
    this.startTime = this.#tree.table.startTime
    this.endTime = this.#tree.table.endTime
    this.warnings = this.#tree.table.texts.warnings
  }

  /**
   * @param {CpuProfileSource} source
   * @param {AccountOptions} [options]
   * @returns {Promise<CpuModel>}
   */
  static async createAsync(source, options) {
    const checked = checkOptions(options, ACCOUNT_OPTIONS)
    return new CpuModel(new CallTree(await readAsync(binding?.v8ModelAsync, ...analysisCall(source, checked))), checked)
  }

  /** @type {(index: number) => CpuNode} */
  #node = index => (this.#nodes[index] ??= new CpuNode(this.#tree, index, this.#node))

  /**
   * @param {number} index
   * @returns {CpuNode}
   */
  getNode(index) {
    return this.#node(checkInteger(index, 'index', 0, this.#tree.size - 1))
  }

  /**
   * One number for each sample, picked from its four in `spans`: its node, start, end and whether it is idle.
   * @param {(spans: Float64Array, at: number) => number} pick
   */
  #eachSample(pick) {
    const { spans } = this.#tree.samples
    return Array.from({ length: spans.length / 4 }, (_, index) => pick(spans, 4 * index))
  }

  get samples() {
    return (this.#samples ??= Object.freeze(this.#eachSample((spans, at) => spans[at])))
  }

  get timeDeltas() {
    return (this.#timeDeltas ??= Object.freeze(this.#eachSample((spans, at) => spans[at + 1] - (spans[at - 3] ?? 0))))
  }

  get profilerHitsPerNode() {
    return (this.#hits ??= Object.freeze(Array.from(this.#tree.nodes.hits)))
  }

  /**
   * Frozen, since a change in place would not reach the nodes.
   * @returns {readonly EnergyValues[]}
   */
  get energyValuesPerNode() {
    return (this.#energies ??= Object.freeze(toPairs(this.#tree.selfEnergies).map(pair => Object.freeze(pair))))
  }

  set energyValuesPerNode(values) {
    const path = 'energyValuesPerNode'
    const { size } = this.#tree
    if (!Array.isArray(values)) throw wrongType(path, 'an array', values)
    if (values.length !== size) {
      throw failure('ERR_PPROF_OUT_OF_RANGE', `expected a pair for each of ${size} nodes, got ${values.length}`, {
        path,
      })
    }
    const energies = new Float64Array(2 * size)
    for (let node = 0; node < size; node++) {
      const pair = values[node]
      const [cpu, ram] = Array.isArray(pair) && pair.length === 2 ? pair : []
      if (!(Number.isFinite(cpu) && Number.isFinite(ram) && cpu >= 0 && ram >= 0)) {
        throw wrongType(`${path}[${node}]`, '[cpu, ram], both finite and not negative', pair)
      }
      energies[2 * node] = cpu
      energies[2 * node + 1] = ram
    }
    this.#tree.setEnergies(energies)
    this.#energies = undefined
  }

  /**
   * @param {Metrics} metrics
   * @returns {Array<[number, number]>}
   */
  energyValuesPerNodeByMetricsData(metrics) {
    if (metrics === undefined) throw wrongType('metrics', 'a path, bytes or an object', metrics)
    const { spans } = this.#tree.samples
    /** @type {(sources: Source[], request: JsonOf<SpreadRequest>) => ArrayBuffer} */
    const spread = (sources, request) => binding.v8Spread(sources, request, spans)
    return toPairs(new Float64Array(read(spread, ...spreadCall(metrics, this.#clock, this.#tree))))
  }
}

module.exports = { CpuModel }
