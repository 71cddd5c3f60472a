// Keeps 2,000 arrays of 8,000 bytes, and drops as many. Needs --expose-gc.
'use strict'

const { startReporting } = require('./tools.js')

const profiler = startReporting({ heap: true, period: 60_000 })
const arrays = () => Array.from({ length: 2000 }, () => new Array(1000))
const keep = () => arrays()
const drop = () => arrays().length

globalThis.kept = keep()
drop()
globalThis.gc()
profiler.stop()
