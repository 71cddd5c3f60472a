// Notices the copies of pprof-format that the hook did not replace.
'use strict'

const { getEnvironmentData, setEnvironmentData } = require('worker_threads')
const { VENDORED } = require('./entries.js')

// Under an override that folder is this package, which has no `dist`.
const PUBLISHED = /[\\/]pprof-format[\\/]dist[\\/].*\.js$/
const CODE = 'PPROF_REGISTERED_LATE'

/** @returns {string[]} */
function loadedCopies () {
  return Object.keys(require.cache).filter(file => PUBLISHED.test(file) || VENDORED.test(file))
}

/** @param {string[]} copies */
function warnTooLate (copies) {
  if (copies.length === 0 || getEnvironmentData(CODE)) return
  // Workers inherit this, along with the flags that would make each of them warn again.
  setEnvironmentData(CODE, true)
  process.emitWarning(`pprof-format-native/register ran too late to replace ${copies.join(' and ')}`, {
    code: CODE,
    detail: 'Put it first, and use -r: node -r pprof-format-native/register -r dd-trace/init app.js. ' +
      'Every -r runs before any --import, and NODE_OPTIONS comes before the command line.',
  })
}

module.exports = { loadedCopies, warnTooLate }
