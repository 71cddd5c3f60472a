// dd-trace's source mapper, as it is at one moment.
'use strict'

/** @import { SourceMapper } from './types.js' */

/**
 * The mapper loads its maps in the background, so a later walk could find maps that the original would not have.
 * @param {SourceMapper | undefined} mapper
 * @returns {SourceMapper | undefined} Undefined if it would change no frame.
 */
function snapshotMapper(mapper) {
  if (!mapper?.infoMap) return mapper
  const infoMap = new Map(mapper.infoMap)
  const declaredMissingMap = new Set(mapper.declaredMissingMap)
  if (infoMap.size === 0 && declaredMissingMap.size === 0) return undefined
  return Object.assign(Object.create(Object.getPrototypeOf(mapper)), mapper, { infoMap, declaredMissingMap })
}

module.exports = { snapshotMapper }
