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

const { ours, patched, pprof } = serializers()

/** Takes at least `ms`, so that a slice of 2 ms holds a known number of calls at most. */
function spin(ms) {
  for (const end = performance.now() + ms; performance.now() < end;);
}

/** A deferred profile, and the one that the original serializer makes. `calls` counts mapped frames since then. */
function pair(frameCount = 12, serialize = ours.wall) {
  const state = { calls: 0 }
  const mappingInfo = place => {
    spin(1)
    state.calls++
    return place
  }
  const children = Array.from({ length: frameCount }, (_, index) =>
    node(`f${index}`, { hitCount: 2, contexts: ticks(2) }),
  )
  const args = [wallTree(...children), 1000, { mappingInfo }, true, ({ context }) => context.context, ['thread']]
  state.expected = patched.serializeTimeProfile(...args)
  state.calls = 0
  state.profile = serialize(...args)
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
  'encodeAsync into a buffer': async profile => hex(await profile.encodeAsync(new Uint8Array(4000))),
  encodeGzipAsync: async profile => hex(await profile.encodeGzipAsync()),
  'objects that are shared': ({ sample: [a, b], periodType, sampleType }) => {
    return [
      a.locationId === b.locationId,
      a.label[0] === b.label[0],
      a.label[1] === b.label[1],
      periodType === sampleType[1],
    ]
  },
  ...Object.fromEntries(
    Object.entries({
      'replacing the samples': profile => {
        profile.sample = []
      },
      'changing a sample': profile => {
        profile.sample[0].value[0] = 9
      },
      'adding a string': profile => {
        profile.comment.push(profile.stringTable.dedup('new'))
      },
      'changing a number': profile => {
        profile.durationNanos = 5
      },
      'deleting a field': profile => delete profile.location,
      'defining a field': profile => Object.defineProperty(profile, 'sample', { value: [] }),
      'writing to an heir': profile => {
        Object.create(profile).period = 3
      },
      sealing: profile => {
        Object.seal(profile).period = 3
      },
      freezing: profile =>
        assert.throws(() => {
          Object.freeze(profile).period = 3
        }, TypeError),
    }).map(([name, change]) => [
      name,
      async profile => {
        change(profile)
        return [hex(await profile.encodeAsync()), { ...profile }]
      },
    ]),
  ),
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

test('neither the serializer nor encodeAsync walks, and a slice ends after a slow source map', async () => {
  const state = pair(40)
  const pending = state.profile.encodeAsync()
  assert.equal(state.calls, 0)
  let turns = 0
  for (; state.calls < 40; turns++) await turn()
  assert.ok(turns >= 5, `${turns} turns`)
  await pending
})

test('a slice ends inside a node', async () => {
  let reads = 0
  const slowTick = {
    ...ticks(1)[0],
    get cpuTime() {
      spin(0.5)
      return ++reads
    },
  }
  const tree = { ...wallTree(node('a', { contexts: Array(100).fill(slowTick) })), hasCpuTime: true }
  const pending = ours.wall(tree, 1000).encodeAsync()
  while (reads === 0) await turn()
  assert.ok(reads < 100)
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

test("on a busy loop, a walk takes no more turns than the six of pprof-format's encodeAsync", async () => {
  const state = pair(40)
  const pending = state.profile.encodeAsync()
  let turns = 0
  for (; state.calls < 40; turns++) {
    spin(100)
    await turn()
  }
  assert.ok(turns <= 6, `${turns} turns, where slices of 2 ms would need 20`)
  await pending
})

const STOPS = {
  'the wall profiler': () => pprof.time.stop(false, wallTree(), 1000),
  'the heap profiler': () => pprof.heap.stop(),
}

for (const [name, stop] of Object.entries(STOPS)) {
  for (const isEncoding of [true, false]) {
    test(`stopping ${name} ${isEncoding ? 'during' : 'before'} a walk leaves nothing to slices`, async () => {
      const state = pair()
      let pending = isEncoding && state.profile.encodeAsync()
      stop()
      pending ||= state.profile.encodeAsync()
      assert.equal(state.calls, 12)
      assert.equal(hex(await pending), hex(state.expected.encode()))
    })
  }
}

test('the last profile is walked without slices', async () => {
  const state = pair(12, (...args) => pprof.time.stop(false, ...args))
  const pending = state.profile.encodeAsync()
  assert.equal(state.calls, 12)
  await pending
})

test('one message on the diagnostics channel names the profile, and covers the stop and every slice', async () => {
  const messages = []
  const listen = message => messages.push(message)
  await turn()
  diagnostics.subscribe('pprof-format-native:encode', listen)
  const { profile } = pair()
  // The rest of dd-trace's block: its other profilers.
  spin(30)
  await turn()
  const bytes = await profile.encodeAsync()
  diagnostics.unsubscribe('pprof-format-native:encode', listen)
  assert.equal(messages.length, 1)
  const [{ mainThreadMs, longestBlockMs, stopMs, ...counts }] = messages
  assert.deepEqual(counts, { backend: 'native', profileType: 'wall', samples: 24, bytes: bytes.length })
  assert.ok(stopMs > 0 && longestBlockMs >= stopMs + 30 && mainThreadMs >= longestBlockMs + 12)
})

test("other callers' callbacks run, and throw, during the call", () => {
  const labelsOf = () => {
    throw new Error('from the callback')
  }
  assert.throws(
    () => patched.serializeTimeProfile(wallTree(node('a')), 1000, undefined, true, labelsOf),
    /from the callback/,
  )
})
