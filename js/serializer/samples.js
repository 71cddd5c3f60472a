// Makes `Sample` objects from the records of a walk. They share stacks and labels as the original serializer's do.
'use strict'

const { WALK_NODE, WALK_SAMPLE, WALK_SHARED_LABELS } = require('../generated/constants.js')
const { Label, Sample } = require('../generated/pprof.js')

/**
 * @param {import('./walk-tape.js').Records} records
 * @returns {Sample[]}
 */
function toSamples({ chunks, bigints, sharedKeys }) {
  /** For each shared key, the first label that had each string. */
  const firstLabels = new Map(sharedKeys.map(key => [key, /** @type {Map<number, Label>} */ (new Map())]))
  const samples = []
  /** The locations from the root to the latest node. @type {number[]} */
  const path = []
  /** That path, leaf first, once a sample has needed it. @type {number[] | undefined} */
  let locationId
  /** @type {Label[]} */
  let label = []
  let bigintAt = 0
  for (const words of chunks) {
    for (let at = 0; at < words.length;) {
      const kind = words[at++]
      // A node's depth, or else the number of values or labels.
      const count = words[at++]
      if (kind === WALK_NODE) {
        path.length = count
        path.push(words[at++])
        locationId = undefined
      } else if (kind === WALK_SAMPLE) {
        locationId ??= [...path].reverse()
        const value = [...words.subarray(at, at + count)]
        at += count
        samples.push(new Sample({ locationId, value, label }))
      } else {
        for (label = []; label.length < count; at += 3) {
          const key = words[at]
          const str = words[at + 1]
          const num = words[at + 2]
          const made = new Label({ key, str, num: Number.isNaN(num) ? bigints[bigintAt++] : num })
          const firstByString = kind === WALK_SHARED_LABELS ? firstLabels.get(key) : undefined
          const first = firstByString?.get(str)
          if (first === undefined) firstByString?.set(str, made)
          label.push(first?.num === made.num ? first : made)
        }
      }
    }
  }
  return samples
}

module.exports = { toSamples }
