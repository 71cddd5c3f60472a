// Times `require`, with nothing else loaded.
'use strict'

const file = require.resolve(process.argv[2] === 'ours' ? '../../index.js' : 'pprof-format-2.4.0')
const start = process.hrtime.bigint()
const { Profile } = require(file)
const first = Number(process.hrtime.bigint() - start) / 1e6

console.log(JSON.stringify({ first, digest: new Profile().encode().join() }))
