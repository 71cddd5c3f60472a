// Starts each profiler as its own docs say, with its uploads going to the benchmark's servers on loopback.
'use strict'

const receiver = process.env.BENCH_RECEIVER

function ours(period, hertz) {
  require('pprof-format-native/profiler').start({ service: 'shop', pyroscope: receiver, period, hertz })
}

/** Each takes the period in milliseconds and the samples a second. */
module.exports = {
  direct: ours,
  portable(period, hertz) {
    process.env.PPROF_FORMAT_NATIVE_CAPTURE = 'inspector'
    ours(period, hertz)
  },
  pyroscope(period, hertz) {
    const pyroscope = require('@pyroscope/nodejs')
    const wall = { samplingDurationMs: period, samplingIntervalMicros: Math.round(1e6 / hertz) }
    pyroscope.init({ serverAddress: receiver, appName: 'shop', flushIntervalMs: period, wall })
    pyroscope.start()
  },
  'dd-trace'(period, hertz) {
    process.env.DD_PROFILING_UPLOAD_PERIOD = String(period / 1000)
    require('dd-trace/packages/dd-trace/src/profiling/constants').SAMPLING_INTERVAL = 1000 / hertz
    // Its plugins' tracing is a cost that the others do not have.
    require('dd-trace').init({ plugins: false })
  },
  unprofiled() {},
}
