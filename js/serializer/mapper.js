// Copies dd-trace's source mapper as it is at one moment.
'use strict'

/** @import { SourceMapper } from './types.js' */

/**
 * A mapper with its own copy of the tables. The real one loads its maps in the background, so a later walk could find
 * maps that the original serializer would not have.
 * @param {SourceMapper | undefined} mapper
 * @returns {SourceMapper | undefined} Undefined if it would change no frame.
 */
function snapshotMapper(mapper) {
  if (!mapper?.infoMap) return mapper
  const infoMap = new Map(mapper.infoMap)
  const declaredMissingMap = new Set(mapper.declaredMissingMap)
  if (infoMap.size === 0 && declaredMissingMap.size === 0) return undefined
  const copy = Object.create(Object.getPrototypeOf(mapper))
  return Object.assign(copy, mapper, { infoMap, declaredMissingMap })
}

module.exports = { snapshotMapper }
