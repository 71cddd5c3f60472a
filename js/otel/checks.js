// What the generated OTLP classes refuse.
'use strict'

const { failure } = require('../errors.js')

/** @param {string} name @param {any} data @param {string[]} members */
function onlyOne (name, data, members) {
  const given = members.filter(member => data[member] != null)
  if (given.length > 1) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', `${name} holds one value, got ${given.join(' and ')}`)
  }
}

/** A pprof profile shares a few field names with OTLP, and would encode as almost nothing. @param {any} data */
function refusePprof (data) {
  if (Array.isArray(data.sampleType) || Array.isArray(data.sample)) {
    throw failure('ERR_PPROF_INVALID_ARGUMENT', 'this is a pprof Profile, not OTLP; convert it with fromPprof()')
  }
}

module.exports = { onlyOne, refusePprof }
