// One measurement: what an inspector's object costs the event loop, on the first call and on warm ones.
'use strict'

const fs = require('node:fs')
const zlib = require('node:zlib')
const {
  fromCpuProfileToBytes,
  fromCpuProfileToBytesAsync,
  fromHeapProfileToBytes,
  fromHeapProfileToBytesAsync,
} = require('../../js/v8/index.js')
const { digestOf, firstAndWarm } = require('../lib/timing.js')

const [contender, file] = process.argv.slice(2)
const bytes = fs.readFileSync(file)
const profile = JSON.parse(bytes[0] === 0x1f ? zlib.gunzipSync(bytes) : bytes)
const options = { rootDir: '/', sourceMaps: false }
const [now, later] = profile.head
  ? [fromHeapProfileToBytes, fromHeapProfileToBytesAsync]
  : [fromCpuProfileToBytes, fromCpuProfileToBytesAsync]

const CONTENDERS = {
  async: { run: () => later(profile, options) },
  sync: { run: () => now(profile, options) },
  stringify: { run: () => JSON.stringify(profile), digest: text => digestOf(now(Buffer.from(text), options)) },
}

firstAndWarm(CONTENDERS[contender]).then(result => console.log(JSON.stringify(result)))
