// Prints the time of one `withLabels`, with all that the profiler does on its behalf. Usage: labels.js ENGINE
'use strict'

const CALLS = 1_000_000
const ROUTES = Array.from({ length: 20 }, (_, index) => `/route/${index}`)

process.env.PPROF_FORMAT_NATIVE_CAPTURE = process.argv[2]
const profiler = require('pprof-format-native/profiler').start({ onProfile() {} })

function time(labelsOf) {
  const start = performance.now()
  for (let call = 0; call < CALLS; call++) profiler.withLabels(labelsOf(call), () => call)
  return (1000 * (performance.now() - start)) / CALLS
}

const repeated = time(call => ({ route: ROUTES[call % ROUTES.length] }))
const unique = time(call => ({ request: call }))
process.stdout.write(JSON.stringify({ repeated, unique }), () => process.exit())
