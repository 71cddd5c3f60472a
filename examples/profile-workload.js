// Profiles a second of work, writes profile.pb.gz, and prints what it holds. `npm start` runs it.
'use strict'

const { statSync, writeFileSync } = require('node:fs')
const { start } = require('pprof-format-native/profiler')
const { ProfileReader } = require('pprof-format-native/reader')
const { work } = require('./workload.js')

const FILE = 'profile.pb.gz'

async function main() {
  const profiler = start({ hertz: 1000, heap: false, onProfile: ({ bytes }) => writeFileSync(FILE, bytes) })
  const { engine } = profiler
  work(1000)
  await profiler.stop()

  console.log(`Wrote ${FILE} with the ${engine} engine: ${statSync(FILE).size} bytes.\n`)
  const reader = await ProfileReader.openAsync(FILE)
  for (const { name, flat } of reader.top({ limit: 5 })) {
    console.log(`${String(flat / 1_000_000n).padStart(6)} ms  ${name}`)
  }
  reader.close()
  console.log(`\nSee it with: npx pprof-format-native flamegraph ${FILE} -o flamegraph.html`)
}

main()
