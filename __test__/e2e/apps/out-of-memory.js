// Leaks until @datadog/pprof says that the heap is nearly full, and encodes the profile that it is handed then.
'use strict'

const fs = require('node:fs')
const pprof = require('@datadog/pprof')

const [file, mode] = process.argv.slice(2)
const EXTENSION = 16 * 2 ** 20
const leaked = []

pprof.heap.start(64 * 1024, 64)
pprof.heap.monitorOutOfMemory(
  EXTENSION,
  4,
  false,
  [],
  profile => {
    fs.writeFileSync(file, pprof.encodeSync(profile))
    fs.writeSync(1, require('pprof-format').backend)
    process.exit()
  },
  pprof.heap.CallbackMode[mode],
)

function leak() {
  for (let count = 0; count < 50; count++) leaked.push(new Array(2000).fill(count))
  setImmediate(leak)
}

leak()
