// The byte comparison of our serializers with an original.
'use strict'

const assert = require('node:assert/strict')
const { Random } = require('../helpers/random.js')
const { largeProbes, probes } = require('./probes.js')
const { isDeferred } = require('./serializers.js')
const { heapArguments, wallArguments } = require('./trees.js')

const json = value => JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? `${item}n` : item))

/** Calls `run` with the clock stopped, since both serializers read it. */
function atOneMoment(run) {
  const { now } = Date
  Date.now = () => 1_800_000_000_000
  try {
    return run()
  } finally {
    Date.now = now
  }
}

/** `meanwhile` runs between the call of our serializer and its walk. */
async function expectSame({ theirs, ours }, kind, args, message, meanwhile) {
  const [expected, profile] = atOneMoment(() => [theirs[kind](...args), ours[kind](...args)])
  assert.ok(isDeferred(profile), `${message}: we did not serialize it`)
  meanwhile?.()
  assert.ok(Buffer.from(await profile.encodeAsync()).equals(expected.encode()), `${message}: the bytes differ`)
  assert.ok(isDeferred(profile), `${message}: the walk fell back`)
  assert.ok(json(profile) === json(expected), `${message}: the fields differ`)
}

/** `text` is the original's source. */
async function expectSameSerializers(pair, text, { seeds, large = true }) {
  for (const [index, [kind, args]] of probes(text).entries()) await expectSame(pair, kind, args, `probe ${index}`)
  const countsFreed = /allocSpaceBytes/.test(text) ? undefined : false
  for (let seed = 1; seed <= seeds; seed++) {
    await expectSame(pair, 'wall', wallArguments(new Random(seed)), `wall, seed ${seed}`)
    await expectSame(pair, 'heap', heapArguments(new Random(seed), countsFreed), `heap, seed ${seed}`)
  }
  for (const [kind, args] of large ? largeProbes() : []) await expectSame(pair, kind, args, `the large ${kind} probe`)
}

module.exports = { expectSame, expectSameSerializers }
