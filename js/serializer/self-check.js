// Runs the original serializers and ours on the probes, and compares the bytes. A version number proves nothing.
'use strict'

const { backend } = require('../codec/backend.js')
const { withTape } = require('../codec/packer.js')
const { Profile } = require('../generated/pprof.js')
const { binding, native } = require('../native/binding.js')
const { Doubt } = require('./doubt.js')
const { Log, PROFILE } = require('./log.js')
const { probes } = require('./probes.js')
const { REVISIONS } = require('./revisions.js')
const { Clock } = require('./slices.js')
const { walk } = require('./walk.js')

/** @import { Revision } from './revisions.js' */
/** @import { Source } from './walk.js' */
/** @typedef {{ new (args: any, revision: Revision): Source, arity: (revision: Revision) => number }} SourceClass */

/**
 * @param {any} serializer
 * @param {Record<string, SourceClass>} sources By the name of the function that each replaces.
 * @param {string} text The serializer's source.
 * @returns {Revision}
 */
function findRevision (serializer, sources, text) {
  const expected = probes(text).map(({ name, args }) => runTheirs(serializer, name, args))
  // Made again, in case the original changed them.
  const cases = probes(text)
  const revision = REVISIONS.find(revision => cases.every(({ name, args }, index) => {
    const { bytes, clockNanos } = expected[index]
    const source = new sources[name](args.slice(0, sources[name].arity(revision)), revision)
    return Buffer.compare(bytes, runOurs(source, revision, clockNanos)) === 0
  }))
  if (revision === undefined) throw new Doubt('the installed serializer gives other bytes than ours')
  return revision
}

/** @param {any} serializer @param {string} name @param {unknown[]} args */
function runTheirs (serializer, name, args) {
  const before = Date.now()
  let profile
  try {
    profile = serializer[name](...args)
  } catch (error) {
    throw new Doubt(`${name} failed on our test tree: ${/** @type {Error} */ (error)?.message}`)
  }
  if (profile?.constructor !== Profile || Object.keys(profile).join() !== Object.keys(new Profile()).join()) {
    throw new Doubt(`${name} does not return a plain Profile of ours`)
  }
  const ms = Math.round(Number(profile.timeNanos) / 1e6)
  // Not `encode`, which would publish on the diagnostics channel.
  return { bytes: withTape(PROFILE, profile, backend.encode), clockNanos: ms >= before && ms <= Date.now() ? ms * 1000 * 1000 : undefined }
}

/** @param {Source} source @param {Revision} revision @param {number | undefined} clockNanos What the original read off the clock. */
function runOurs (source, revision, clockNanos) {
  const log = new Log()
  try {
    const fields = { ...walk(source, revision, log, new Clock()).next().value, ...source.times }
    // Only a wall profile has a duration, and only its serializer reads the clock.
    if ('durationNanos' in source.times) fields.timeNanos = clockNanos ?? -1
    return new Uint8Array(log.handOver(fields, (...tape) => native(() => binding.encodeWalk(...tape))))
  } finally {
    log.close()
  }
}

module.exports = { findRevision }
