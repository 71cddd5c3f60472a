// Encodes a profile with its samples repeated, and reports the time per sample and the memory.
'use strict'

const { digestOf, mainThreadTime } = require('../lib/timing.js')
const { summarise } = require('../lib/measure.js')
const { buildObjects, describe } = require('./profiler.js')

const [library, file, copies] = process.argv.slice(2)

async function main() {
  const profile = buildObjects(
    require(library === 'ours' ? '../../index.js' : 'pprof-format-2.4.0'),
    describe(file),
    Number(copies),
  )
  const digest = digestOf(profile.encode())
  const peakMB = process.resourceUsage().maxRSS / 1024
  const times = []
  for (let call = 0; call < Math.max(1, 20 / copies); call++)
    times.push((await mainThreadTime(() => profile.encode())).ms)
  const perSample = (1000 * summarise(times.slice(times.length >> 1)).median) / profile.sample.length
  console.log(JSON.stringify({ digest, peakMB, perSample }))
}

main()
