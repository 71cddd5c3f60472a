// The ways in which `@datadog/pprof`'s serializers have differed. `releases.json` names each release's revision.
'use strict'

/**
 * @typedef {object} Revision
 * @property {boolean} filesKeepApart Whether a frame's file is part of its identity.
 * @property {boolean} emitsColumns Whether the column mode `emit` exists.
 * @property {boolean} takesColumns Whether there is an argument for the column mode.
 * @property {boolean} saysInUse Whether a live heap's types are `inuse_objects` and `inuse_space`.
 * @property {boolean} takesAllocations Whether there is an argument that makes a heap profile count freed objects.
 * @property {boolean} notesMissingMaps Whether a missing source map adds a comment.
 * @property {boolean} takesTotalHitCount Whether a tree may say how many hits it has.
 */

/** @type {Revision} */
const OLDEST = {
  filesKeepApart: false,
  emitsColumns: false,
  takesColumns: false,
  saysInUse: false,
  takesAllocations: false,
  notesMissingMaps: false,
  takesTotalHitCount: false,
}

/** What each release changed, oldest first. @type {Record<string, Partial<Revision>>} */
const CHANGES = {
  '5.12.0': {},
  '5.14.0': { notesMissingMaps: true, takesTotalHitCount: true },
  '5.15.0': { takesAllocations: true },
  '5.15.1': { saysInUse: true },
  '5.17.0': { takesColumns: true },
  '5.18.0': { emitsColumns: true },
  '5.20.1': { filesKeepApart: true },
}

/** Each revision, under the release that brought it. @type {Record<string, Revision>} */
const REVISIONS = {}

let latest = OLDEST
for (const [release, change] of Object.entries(CHANGES)) {
  latest = { ...latest, ...change }
  REVISIONS[release] = latest
}

module.exports = { REVISIONS }
