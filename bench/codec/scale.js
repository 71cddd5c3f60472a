// Encodes a profile with its samples repeated, and reports the time per sample and the memory.
'use strict'

const { digestOf, mainThreadTime } = require('../lib/timing.js')
const { summarise } = require('../lib/measure.js')
const { buildObjects, describe } = require('./profiler.js')

const [library, file, copies] = process.argv.slice(2)

async function main() {
  const exported = require(library === 'ours' ? '../../index.js' : 'pprof-format-2.4.0')
  const profile = buildObjects(exported, describe(file), Number(copies))
  const digest = digestOf(profile.encode())
  const peakMB = process.resourceUsage().maxRSS / 1024
  const times = []
  const calls = Math.max(1, 20 / Number(copies))
  for (let call = 0; call < calls; call++) times.push((await mainThreadTime(() => profile.encode())).ms)
  const warmHalf = times.slice(times.length >> 1)
  const perSample = (1000 * summarise(warmHalf).median) / profile.sample.length
  console.log(JSON.stringify({ digest, peakMB, perSample }))
}

main()
