// Profiles with @datadog/pprof alone, and writes what each of its encoders makes.
'use strict'

const fs = require('node:fs')
const pprof = require('@datadog/pprof')
const { fibonacci, remember } = require('./workload.js')

async function main() {
  pprof.heap.start(64 * 1024, 64)
  pprof.time.start({ intervalMicros: 1000 })
  for (let round = 0; round < 64; round++) remember(fibonacci(27) + round)
  for (const [type, profile] of Object.entries({ wall: pprof.time.stop(), heap: pprof.heap.profile() })) {
    fs.writeFileSync(`${type}-async.pb.gz`, await pprof.encode(profile))
    fs.writeFileSync(`${type}-sync.pb.gz`, pprof.encodeSync(profile))
    fs.writeFileSync(`${type}-reference.pb`, require('./reference.js').encode(profile))
  }
}

main()
