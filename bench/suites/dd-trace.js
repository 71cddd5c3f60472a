// One export by real dd-trace: stopping the profilers, serialising, encoding, compressing and uploading.
// It is the first export of a fresh process, with the hook and without it.
'use strict'

const path = require('node:path')
const { holdsWorkload, installService, runProfiled } = require('../../__test__/helpers/dd-trace.js')
const { PEERS } = require('../../__test__/helpers/peers.js')
const { compare } = require('../lib/measure.js')

const OPERATION = 'export cycle'

async function measure (app, flags) {
  let upload
  const { stdout } = await runProfiled(app, {
    args: [...flags, 'cycle.js'],
    env: { DD_PROFILING_UPLOAD_PERIOD: '65', DD_TRACE_FLUSH_INTERVAL: '100', PPROF_FORMAT_NATIVE_BACKEND: 'native' },
    until: received => { upload = received },
  })
  if (!holdsWorkload(upload)) throw new Error('the upload does not hold the workload')
  // No two recordings have the same bytes.
  return { digest: Object.keys(upload.profiles).sort().join(), ...JSON.parse(stdout) }
}

async function run ({ rounds, only }) {
  if (!OPERATION.includes(only)) return []
  const app = installService({ dependencies: { 'dd-trace': PEERS.ddTrace5 } }, path.join(__dirname, '..', 'dd-trace'))
  return compare({
    input: `dd-trace ${PEERS.ddTrace5}`,
    operation: OPERATION,
    rounds,
    contenders: {
      'pprof-format-native': () => measure(app, ['-r', 'pprof-format-native/register']),
      'pprof-format': () => measure(app, []),
    },
    metrics: {
      totalMs: { label: 'main-thread time', unit: 'ms' },
      longestMs: { label: 'longest block', unit: 'ms' },
    },
  })
}

module.exports = { run }
