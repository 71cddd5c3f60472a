// One measurement: decodes a Maple file and converts it, on the first call.
'use strict'

const { createHash } = require('node:crypto')
const fs = require('node:fs')
const { MapleProfile } = require('../../js/maple/index.js')

const bytes = fs.readFileSync(process.argv[2])
const start = performance.now()
const profile = MapleProfile.decode(bytes)
const decoded = performance.now()
const pprof = profile.toPprofBytes()
const converted = performance.now()

const items = profile.sections
  .flatMap(section => section.blocks ?? [])
  .reduce((sum, block) => sum + block.items.length, 0)
const perItem = ms => (1000 * ms) / Math.max(items, 1)
const digest = createHash('sha256').update(pprof).digest('hex')
console.log(
  JSON.stringify({
    digest,
    ms: converted - start,
    decode: perItem(decoded - start),
    convert: perItem(converted - decoded),
  }),
)
