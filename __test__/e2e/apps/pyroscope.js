// Writes the body that Pyroscope would upload with `stripFilenames`, which moves a profile to a new string table.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { createRequire } = require('node:module')
const { fibonacci } = require('./workload.js')

const entry = require.resolve('@pyroscope/nodejs')
const pprof = createRequire(entry)('@datadog/pprof')
const { PyroscopeApiExporter } = require(path.join(entry, '..', 'pyroscope-api-exporter.js'))

async function main() {
  pprof.time.start({ intervalMicros: 1000 })
  fibonacci(36)
  const profile = pprof.time.stop()
  const exporter = new PyroscopeApiExporter('app', undefined, undefined, { stripFilenames: 'all' })
  fs.writeFileSync('pyroscope.pb.gz', await exporter.buildUploadProfileBody(profile))
  fs.writeFileSync('pyroscope-reference.pb', require('./reference.js').encode(profile))
  console.log(profile.stringTable instanceof require('pprof-format').StringTable && require('pprof-format').backend)
}

main()
