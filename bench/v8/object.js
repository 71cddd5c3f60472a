// One measurement: what an inspector's object costs the event loop, on the first call and on warm ones.
'use strict'

const fs = require('node:fs')
const {
  fromCpuProfileToBytes,
  fromCpuProfileToBytesAsync,
  fromHeapProfileToBytes,
  fromHeapProfileToBytesAsync,
} = require('../../js/v8/index.js')
const { digestOf, firstAndWarm } = require('../lib/timing.js')
const { parseProfile } = require('./read.js')

const [contender, file] = process.argv.slice(2)
const profile = parseProfile(fs.readFileSync(file))
const options = { rootDir: '/', sourceMaps: false }
const isHeapProfile = profile.head !== undefined
const convert = isHeapProfile ? fromHeapProfileToBytes : fromCpuProfileToBytes
const convertAsync = isHeapProfile ? fromHeapProfileToBytesAsync : fromCpuProfileToBytesAsync

const CONTENDERS = {
  async: { run: () => convertAsync(profile, options) },
  sync: { run: () => convert(profile, options) },
  stringify: { run: () => JSON.stringify(profile), digest: text => digestOf(convert(Buffer.from(text), options)) },
}

firstAndWarm(CONTENDERS[contender]).then(result => console.log(JSON.stringify(result)))
