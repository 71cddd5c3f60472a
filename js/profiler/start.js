// The preload `pprof-format-native/profiler/start`, which starts the profiler as the environment says. Whatever fails
// here, the service must start.
'use strict'

const { isMainThread, parentPort } = require('worker_threads')

// Node.js also runs preloads on the thread of its module hooks, which is the only worker without a parent's port.
if (isMainThread || parentPort) {
  try {
    require('./index.js').start()
  } catch (error) {
    require('./warn.js').warn('PPROF_PROFILER_FAILED', `did not start: ${/** @type {Error} */ (error).message}`)
  }
}
