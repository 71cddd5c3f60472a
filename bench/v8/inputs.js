// @ts-check
// Inputs for the V8 suite: a recorded profile, larger copies of one, and invented measurements.
'use strict'

const { execFileSync } = require('node:child_process')
const path = require('node:path')

/** @import { Profiler } from 'node:inspector' */
/** @typedef {Required<Profiler.Profile>} CpuProfile */

const INTERVAL_NS = 10_000_000n

/**
 * Profiles TypeScript as it checks this package, and returns the file's path.
 * @param {string} folder
 */
function recordTypeCheck(folder) {
  const flags = ['--cpu-prof', '--cpu-prof-dir', folder, '--cpu-prof-name', 'tsc.cpuprofile']
  const check = ['--noEmit', '--lib', 'es2022,dom', '--types', 'node', 'index.d.ts']
  execFileSync(process.execPath, [...flags, require.resolve('typescript/lib/tsc.js'), ...check], {
    cwd: path.join(__dirname, '..', '..'),
  })
  return path.join(folder, 'tsc.cpuprofile')
}

/**
 * `times` copies of the tree under one root, one after another. Each has functions of its own.
 * @param {CpuProfile} profile
 * @param {number} times
 * @returns {CpuProfile}
 */
function enlarge({ nodes: [root, ...nodes], startTime, endTime, samples, timeDeltas }, times) {
  const stride = nodes.reduce((max, node) => Math.max(max, node.id), root.id) + 1
  const copies = Array.from({ length: times }, (_, copy) => {
    /** @param {number} id */
    const shift = id => (id === root.id ? id : id + copy * stride)
    /** @param {Profiler.ProfileNode['callFrame']} frame */
    const rename = frame => ({ ...frame, functionName: frame.functionName + (copy || '') })
    return {
      children: (root.children ?? []).map(shift),
      nodes: nodes.map(node => ({
        ...node,
        id: shift(node.id),
        callFrame: rename(node.callFrame),
        children: node.children?.map(shift),
      })),
      samples: samples.map(shift),
    }
  })
  return {
    nodes: [{ ...root, children: copies.flatMap(copy => copy.children) }, ...copies.flatMap(copy => copy.nodes)],
    startTime,
    endTime: startTime + times * (endTime - startTime),
    samples: copies.flatMap(copy => copy.samples),
    timeDeltas: copies.flatMap(() => timeDeltas),
  }
}

/**
 * Energy measurements in Oaklean's format: intervals of 10 ms that cover the profile with a second to spare.
 * @param {CpuProfile} profile
 */
function inventMetrics({ startTime, endTime }) {
  const start = BigInt(startTime) * 1000n
  const count = Math.ceil((endTime - startTime) / 10_000) + 100
  const items = Array.from({ length: count }, (_, index) => ({
    data: {
      timestamp: String(start + BigInt(index) * INTERVAL_NS),
      elapsed_ns: String(INTERVAL_NS),
      cpu_energy: 100 + (index % 50),
      ram_energy: 10 + (index % 7),
    },
  }))
  const timeInfo = { startTime: String(start), stopTime: String(start + BigInt(count) * INTERVAL_NS) }
  return { pid: 1, type: 'PerfTotalSystem', items, timeInfo }
}

module.exports = { enlarge, inventMetrics, recordTypeCheck }
