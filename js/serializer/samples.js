// Makes a log's samples as objects, which share what the original serializer's would.
'use strict'

const { WALK_NODE, WALK_SAMPLE, WALK_SHARED_LABELS } = require('../generated/constants.js')
const { Label, Sample } = require('../generated/pprof.js')

/**
 * @param {import('./log.js').Records} records
 * @returns {Sample[]}
 */
function toSamples({ chunks, bigints, sharedKeys }) {
  /** By key, the first label with each string. */
  const firsts = new Map(sharedKeys.map(key => [key, /** @type {Map<number, Label>} */ (new Map())]))
  const samples = []
  /** @type {number[]} */
  const path = []
  /** @type {number[] | undefined} */
  let locationId
  /** @type {Label[]} */
  let label = []
  let bigintAt = 0
  for (const words of chunks) {
    for (let at = 0; at < words.length;) {
      const kind = words[at++]
      const count = words[at++]
      if (kind === WALK_NODE) {
        path.length = count
        path.push(words[at++])
        locationId = undefined
      } else if (kind === WALK_SAMPLE) {
        locationId ??= [...path].reverse()
        samples.push(new Sample({ locationId, value: [...words.subarray(at, (at += count))], label }))
      } else {
        for (label = []; label.length < count; at += 3) {
          const [key, str, num] = [words[at], words[at + 1], words[at + 2]]
          const made = new Label({ key, str, num: Number.isNaN(num) ? bigints[bigintAt++] : num })
          const known = kind === WALK_SHARED_LABELS ? firsts.get(key) : undefined
          const first = known?.get(str)
          if (first === undefined) known?.set(str, made)
          label.push(first?.num === made.num ? first : made)
        }
      }
    }
  }
  return samples
}

module.exports = { toSamples }
