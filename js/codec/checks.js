// What the generated classes refuse.
'use strict'

const { listLength } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')

/** @param {string} name @param {unknown} value */
function notAMessage (name, value) {
  return wrongType(undefined, `a ${name} or its fields`, value)
}

/**
 * A constructor's list of messages. `map` would take minutes over a sparse array of billions, and makes
 * arrays of two internal kinds, which slows the packers.
 * @template T
 * @param {object[]} list
 * @param {(data: object) => T} create
 * @param {string} path
 * @returns {T[]}
 */
function createAll (list, create, path) {
  const length = listLength(list, path)
  const messages = new Array(length)
  for (let index = 0; index < length; index++) messages[index] = create(list[index])
  return messages
}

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

module.exports = { createAll, notAMessage, onlyOne, refusePprof }
