// A continuous CPU profiler on node:inspector. Run it to write three one-second profiles.
'use strict'

const { writeFile } = require('node:fs/promises')
const { Session } = require('node:inspector')
const { promisify } = require('node:util')
const { ProfileBuilder } = require('pprof-format-native')

/** @import { Profiler } from 'node:inspector' */

/**
 * @param {ProfileBuilder} builder
 * @param {Profiler.Profile} profile
 */
function addProfile(builder, { nodes, samples = [], timeDeltas = [], startTime, endTime }) {
  // V8 lists each parent before its children. The root is no frame.
  /** @type {Map<number, number>} */
  const stacks = new Map()
  const byId = new Map(nodes.map(node => [node.id, node.callFrame]))
  for (const { id, children = [] } of nodes) {
    for (const child of children) {
      const { functionName, url, lineNumber = -1, columnNumber = -1 } = byId.get(child) ?? {}
      const frame = { name: functionName || '(anonymous)', file: url, line: lineNumber + 1, column: columnNumber + 1 }
      stacks.set(child, builder.addStack(frame, stacks.get(id)))
    }
  }
  samples.forEach((id, index) => builder.addSample(stacks.get(id) ?? [], [1, 1000 * Math.max(timeDeltas[index], 0)]))
  builder.durationNanos = 1000 * (endTime - startTime)
  builder.timeNanos = BigInt(Date.now()) * 1_000_000n - BigInt(builder.durationNanos)
}

/** Starts profiling. The function returned gives the gzipped profile since its last call. */
async function startProfiler() {
  const session = new Session()
  session.connect()
  const post = /** @type {(method: string) => Promise<unknown>} */ (promisify(session.post).bind(session))
  const sampleTypes = [
    { type: 'samples', unit: 'count' },
    { type: 'wall', unit: 'nanoseconds' },
  ]
  const builder = new ProfileBuilder({ sampleTypes, aggregate: true })
  await post('Profiler.enable')
  await post('Profiler.start')
  return async function collect() {
    const { profile } = /** @type {Profiler.StopReturnType} */ (await post('Profiler.stop'))
    await post('Profiler.start')
    builder.reset()
    addProfile(builder, profile)
    return builder.encodeGzipAsync()
  }
}

module.exports = { startProfiler }

if (require.main === module) {
  startProfiler().then(async collect => {
    for (let period = 1; period <= 3; period++) {
      require('./workload.js').work(1000)
      await writeFile(`profile-${period}.pb.gz`, await collect())
    }
  })
}
