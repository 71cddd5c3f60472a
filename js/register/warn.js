// The hook's warnings.
'use strict'

/**
 * Emits a process warning, unless this thread or one that started it has emitted the same code.
 * @param {string} code
 * @param {string} message
 * @param {string} detail
 */
function warnOnce(code, message, detail) {
  // Workers inherit this, along with the flags that would make each of them warn again.
  const { getEnvironmentData, setEnvironmentData } = require('worker_threads')
  if (getEnvironmentData(code)) return
  setEnvironmentData(code, true)
  process.emitWarning(`pprof-format-native/register ${message}`, { code, detail })
}

module.exports = { warnOnce }
