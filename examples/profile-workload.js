// Profiles a second of work, writes profile.pb.gz, and prints what it holds. `npm start` runs it.
'use strict'

const { writeFile } = require('node:fs/promises')
const { Profile, backend } = require('pprof-format-native')
const { startProfiler } = require('./continuous-profiler.js')
const { work } = require('./workload.js')

const FILE = 'profile.pb.gz'

async function main() {
  const collect = await startProfiler()
  work(1000)
  const bytes = await collect()
  await writeFile(FILE, bytes)

  const { sample, location, function: functions, stringTable } = await Profile.decodeAsync(bytes, { integers: 'safe' })
  /** @type {Map<string, number>} */
  const selfTime = new Map()
  for (const { locationId, value } of sample) {
    const [leaf] = locationId
    const [, nanoseconds] = value
    const functionId = location.find(({ id }) => id === leaf)?.line[0].functionId
    const name = stringTable.strings[Number(functions.find(({ id }) => id === functionId)?.name ?? 0)]
    selfTime.set(name, (selfTime.get(name) ?? 0) + Number(nanoseconds) / 1e6)
  }

  const contents = `${bytes.length} bytes, ${sample.length} stacks, ${functions.length} functions`
  console.log(`Wrote ${FILE} with the ${backend} back end: ${contents}.\n`)
  for (const [name, milliseconds] of [...selfTime].sort((a, b) => b[1] - a[1]).slice(0, 5)) {
    console.log(`${milliseconds.toFixed(0).padStart(6)} ms  ${name}`)
  }
  console.log(`\nSee it with: npx pprof-format-native flamegraph ${FILE} -o flamegraph.html`)
}

main()
