// The profiler's warnings.
'use strict'

const { getEnvironmentData, setEnvironmentData } = require('worker_threads')
const { printable } = require('../printable.js')

/**
 * Emits a process warning, unless this thread or one that started it has emitted one with the same key.
 * @param {string} code
 * @param {string} message Follows the entry's name.
 * @param {string} [detail]
 * @param {string} [key] What tells it from other warnings of its code.
 */
function warn(code, message, detail, key = '') {
  // Workers inherit this, along with the preload that would make each of them warn again.
  const name = `${code} ${key}`
  if (getEnvironmentData(name)) return
  setEnvironmentData(name, true)
  process.emitWarning(`pprof-format-native/profiler ${printable(message)}`, { code, detail })
}

module.exports = { warn }
