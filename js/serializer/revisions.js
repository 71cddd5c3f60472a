// The ways in which `@datadog/pprof`'s serializers have differed. The self-check picks one by its bytes.
'use strict'

/**
 * @typedef {object} Revision
 * @property {boolean} filesKeepApart Whether a frame's file is part of its identity.
 * @property {boolean} emitsColumns
 * @property {boolean} takesColumns Whether there is an argument for the column mode.
 * @property {boolean} saysInUse Whether a live heap's types are `inuse_objects` and `inuse_space`.
 * @property {boolean} takesAllocations Whether there is an argument for the heap mode.
 * @property {boolean} notesMissingMaps
 */

/** Latest first, each with the release that brought it. @type {Array<keyof Revision>} */
const CHANGES = [
  'filesKeepApart', // 5.20.1
  'emitsColumns', // 5.18.0
  'takesColumns', // 5.17.0
  'saysInUse', // 5.15.1
  'takesAllocations', // 5.15.0
  'notesMissingMaps', // 5.14.0
]

/** Latest first. */
const REVISIONS = Array.from({ length: CHANGES.length + 1 }, (_, undone) => {
  return /** @type {Revision} */ (Object.fromEntries(CHANGES.map((change, index) => [change, index >= undone])))
})

module.exports = { REVISIONS }
