// The profile that dd-trace gets is a `Profile` in every way, before, during and after its walk.
'use strict'

const assert = require('node:assert/strict')
const diagnostics = require('node:diagnostics_channel')
const { describe, test } = require('node:test')
const { setImmediate: turn } = require('node:timers/promises')
const { inspect } = require('node:util')
const { Profile } = require('../../index.js')
const { serializers } = require('./serializers.js')
const { node, ticks, wallTree } = require('./trees.js')

const { ours, patched } = serializers()

/** Takes at least `ms`, so that a slice of 2 ms holds a known number of calls at most. */
function spin (ms) {
  for (const end = performance.now() + ms; performance.now() < end;);
}

/** A deferred profile, and the one that the original serializer makes. `calls` counts label callbacks since then. */
function pair (tickCount = 12) {
  const state = { calls: 0 }
  const labelsOf = ({ context }) => {
    spin(1)
    state.calls++
    return context.context
  }
  const args = [wallTree(node('a', { contexts: ticks(tickCount) })), 1000, undefined, true, labelsOf, ['thread']]
  state.expected = patched.serializeTimeProfile(...args)
  state.calls = 0
  state.profile = ours.wall(...args)
  state.expected.timeNanos = state.profile.timeNanos
  return state
}

const hex = bytes => Buffer.from(bytes).toString('hex')

const USES = {
  'reading a field': profile => [profile.period, profile.sample.length, profile.stringTable.strings],
  spreading: profile => ({ ...profile }),
  'JSON.stringify': profile => JSON.stringify(profile),
  inspecting: profile => inspect(profile, { depth: 5 }),
  structuredClone: profile => structuredClone(profile),
  'listing keys': profile => [Object.keys(profile), profile.constructor === Profile, profile instanceof Profile],
  'its length': profile => profile.length,
  encode: profile => hex(profile.encode()),
  encodeAsync: async profile => hex(await profile.encodeAsync()),
  'encodeAsync into a buffer': async profile => hex(await profile.encodeAsync(new Uint8Array(2000))),
  encodeGzipAsync: async profile => hex(await profile.encodeGzipAsync()),
  'objects that are shared': ({ sample: [a, b], periodType, sampleType }) => {
    return [a.locationId === b.locationId, a.label[0] === b.label[0], a.label[1] === b.label[1], periodType === sampleType[1]]
  },
  ...Object.fromEntries(Object.entries({
    'replacing the samples': profile => { profile.sample = [] },
    'changing a sample': profile => { profile.sample[0].value[0] = 9 },
    'adding a string': profile => { profile.comment.push(profile.stringTable.dedup('new')) },
    'changing a number': profile => { profile.durationNanos = 5 },
    'deleting a field': profile => delete profile.location,
    'defining a field': profile => Object.defineProperty(profile, 'sample', { value: [] }),
    'writing to an heir': profile => { Object.create(profile).period = 3 },
    sealing: profile => { Object.seal(profile).period = 3 },
    freezing: profile => assert.throws(() => { Object.freeze(profile).period = 3 }, TypeError),
  }).map(([name, change]) => [name, async profile => {
    change(profile)
    return [hex(await profile.encodeAsync()), { ...profile }]
  }])),
}

for (const [name, use] of Object.entries(USES)) {
  describe(name, () => {
    test('before the walk', async () => {
      const { profile, expected } = pair()
      assert.deepEqual(await use(profile), await use(expected))
    })

    for (const isHalfWay of [true, false]) {
      test(isHalfWay ? 'half way through it' : 'after it', async () => {
        const state = pair()
        const bytes = hex(state.expected.encode())
        const pending = state.profile.encodeAsync()
        if (!isHalfWay) await pending
        while (state.calls === 0) await turn()
        assert.equal(state.calls < 12, isHalfWay)
        assert.deepEqual(await use(state.profile), await use(state.expected))
        assert.equal(hex(await pending), bytes)
        assert.equal(state.calls, 12)
      })
    }
  })
}

test('neither the serializer nor encodeAsync walks, and a slice ends inside a node', async () => {
  const state = pair(40)
  const pending = state.profile.encodeAsync()
  assert.equal(state.calls, 0)
  for (let before = 0; before < 40; before = state.calls) {
    await turn()
    assert.ok(state.calls - before <= 2)
  }
  await pending
})

test('a slice ends after a slow source map', async () => {
  let calls = 0
  const mappingInfo = place => {
    spin(2)
    calls++
    return place
  }
  const pending = ours.wall(wallTree(node('a'), node('b'), node('c')), 1000, { mappingInfo }).encodeAsync()
  for (let before = 0; before < 3; before = calls) {
    await turn()
    assert.ok(calls - before <= 1)
  }
  await pending
})

test('what dd-trace reads after encoding builds no samples', async () => {
  const { profile, expected } = pair()
  await profile.encodeAsync()
  assert.deepEqual([profile.stringTable.strings, profile.comment], [expected.stringTable.strings, expected.comment])
  assert.ok(Object.getOwnPropertyDescriptor(profile, 'sample').get)
})

test('the next export ends a walk that is still going', async () => {
  const state = pair()
  const pending = state.profile.encodeAsync()
  ours.wall(wallTree(), 1000)
  assert.equal(state.calls, 12)
  assert.equal(hex(await pending), hex(state.expected.encode()))
})

test('slices grow on a saturated loop', async () => {
  const state = pair(100)
  const pending = state.profile.encodeAsync()
  let turns = 0
  for (; state.calls < 100; turns++) {
    spin(100)
    await turn()
  }
  assert.ok(turns < 25, `${turns} turns, where slices of 2 ms would need 50`)
  await pending
})

test('one message on the diagnostics channel covers every slice', async () => {
  const messages = []
  const listen = message => messages.push(message)
  diagnostics.subscribe('pprof-format-native:encode', listen)
  serializers()
  const bytes = await pair().profile.encodeAsync()
  diagnostics.unsubscribe('pprof-format-native:encode', listen)
  assert.equal(messages.length, 1)
  const [{ mainThreadMs, longestBlockMs, ...counts }] = messages
  assert.deepEqual(counts, { backend: 'native', samples: 12, bytes: bytes.length })
  assert.ok(mainThreadMs >= 12 && longestBlockMs >= 1 && longestBlockMs < mainThreadMs)
})

test('other callers\' callbacks run, and throw, during the call', () => {
  const labelsOf = () => { throw new Error('from the callback') }
  assert.throws(() => patched.serializeTimeProfile(wallTree(node('a')), 1000, undefined, true, labelsOf), /from the callback/)
})
