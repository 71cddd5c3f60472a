// Our serializers against the installed ones over pprof-format 2.4.0.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile } = require('pprof-format-2.4.0')
const { Random } = require('../helpers/random.js')
const { installSources, latestSource, serializers } = require('./serializers.js')
const { heapArguments, node, ticks, wallArguments, wallTree } = require('./trees.js')

const json = value => JSON.stringify(value, (_, item) => typeof item === 'bigint' ? `${item}n` : item)

async function expectSame ({ theirs, ours, takeover }, kind, args, message) {
  const profile = ours[kind](...args)
  assert.ok(Object.getOwnPropertyDescriptor(profile, 'sample').get, `${message}: we did not serialize it`)
  const expected = Object.assign(theirs[kind](...args), { timeNanos: profile.timeNanos })
  assert.ok(Buffer.from(await profile.encodeAsync()).equals(expected.encode()), message)
  assert.ok(Object.getOwnPropertyDescriptor(profile, 'sample').get, `${message}: the walk fell back`)
  assert.equal(takeover.report.state, 'active')
  assert.equal(json(profile), json(expected), message)
}

test('random trees give the same bytes and fields', async () => {
  const pair = serializers()
  for (let seed = 1; seed <= 400; seed++) {
    await expectSame(pair, 'wall', wallArguments(new Random(seed)), `wall, seed ${seed}`)
    await expectSame(pair, 'heap', heapArguments(new Random(seed)), `heap, seed ${seed}`)
  }
})

// One release of each revision, with the number of arguments that its serializers take.
const EARLIER = { '5.12.0': [6, 6], '5.14.4': [6, 6], '5.15.0': [6, 7], '5.15.1': [6, 7], '5.17.0': [7, 8], '5.20.0': [7, 8] }

test('so do those of earlier releases', async () => {
  const texts = installSources(...Object.keys(EARLIER))
  for (const [index, [version, [wall, heap]]] of Object.entries(EARLIER).entries()) {
    const pair = serializers(texts[index])
    for (let seed = 1; seed <= 100; seed++) {
      await expectSame(pair, 'wall', wallArguments(new Random(seed)).slice(0, wall), `${version}, wall, seed ${seed}`)
      await expectSame(pair, 'heap', heapArguments(new Random(seed), heap > 6 && seed % 2 === 0).slice(0, heap), `${version}, heap, seed ${seed}`)
    }
  }
})

test('a log of many chunks gives the same bytes', async () => {
  const children = Array.from({ length: 3000 }, (_, index) => node(`f${index}`, { contexts: ticks(index % 7) }))
  const labelsOf = ({ context }) => ({ ...context?.context, at: context?.timestamp, long: 'x'.repeat(context?.context.index ?? 0) })
  await expectSame(serializers(), 'wall', [wallTree(...children), 1000, undefined, true, labelsOf, ['thread']], 'wide')
})

test('a tree 30,000 deep works', async () => {
  let top = node('leaf')
  for (let depth = 1; depth < 30_000; depth++) top = node('inner', { hitCount: 0, children: [top] })
  const profile = serializers(latestSource()).ours.wall(wallTree(top), 1000, undefined, true)
  const stack = [2, ...Array(29_999).fill(1)]
  const { sample } = Profile.decode(await profile.encodeAsync())
  assert.deepEqual(sample.map(({ locationId, value }) => [locationId, value]), [[stack, [1, 2_000_000]]])
  assert.deepEqual(profile.sample[0].locationId, stack)
})
