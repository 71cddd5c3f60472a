// What the recorder and the processes under it agree on.
'use strict'

module.exports = {
  /** The environment variable with the folder and the mode. */
  SETTINGS: 'PPROF_FORMAT_NATIVE_RECORD',
  /** Appears in the folder, with the name of the signal that the recorder got. */
  SIGNAL_FILE: 'signal',
  SIGNALS: /** @type {NodeJS.Signals[]} */ (['SIGINT', 'SIGTERM', 'SIGHUP']),
  /** The mean number of bytes between two sampled allocations. */
  HEAP_INTERVAL: 128 << 10,
}
