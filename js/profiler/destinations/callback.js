// The destination `onProfile`.
'use strict'

/** @import { Destination, Exported } from '../internals.js' */
/** @import { CapturedProfile } from '../types.js' */

/**
 * @param {Exported} period
 * @returns {CapturedProfile[]}
 */
function profilesOf({ bodies, start, durationMs }) {
  return bodies.pprof.map((body, index) => {
    return { type: index === 0 ? 'wall' : 'heap', bytes: new Uint8Array(body), start, durationMs }
  })
}

/**
 * @param {(profile: CapturedProfile) => unknown} callback
 * @returns {Destination}
 */
function toCallback(callback) {
  /** @param {CapturedProfile} profile */
  const toParcel = profile => ({
    bytes: profile.bytes.length,
    // The copies are the callback's to change or transfer, while a folder may still be writing the originals.
    send: async () => callback({ ...profile, bytes: profile.bytes.slice(), start: new Date(profile.start) }),
  })
  return { name: 'onProfile', description: 'onProfile', parcelsOf: period => profilesOf(period).map(toParcel) }
}

module.exports = { profilesOf, toCallback }
