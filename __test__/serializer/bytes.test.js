// Our serializers against the installed ones over pprof-format 2.4.0.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile } = require('pprof-format-2.4.0')
const { expectSame, expectSameSerializers } = require('./compare.js')
const { installSources, latestSource, revisionOf, serializers } = require('./serializers.js')
const { node, ticks, wallTree } = require('./trees.js')

test('the probes, large trees and random trees give the same bytes and fields', async () => {
  await expectSameSerializers(serializers(), latestSource(), { seeds: 400 })
})

test('so do those of a release of each earlier revision', async () => {
  const versions = ['5.12.0', '5.14.4', '5.15.0', '5.15.1', '5.17.0', '5.20.0']
  for (const [index, text] of installSources(...versions).entries()) {
    await expectSameSerializers(serializers(text, revisionOf(versions[index])), text, { seeds: 100, large: false })
  }
})

test('labels and source maps are those of the moment of the call', async () => {
  const state = { route: 'before' }
  const mapper = {
    infoMap: new Map([['a.js', 'a.ts']]),
    mappingInfo(place) {
      return { ...place, file: this.infoMap.get(place.file) }
    },
  }
  const wall = [wallTree(node('a', { hitCount: 3, contexts: ticks(2) })), 1000, mapper, true, () => state]
  const heap = [
    node('(root)', { children: [node('a', { allocations: [{ sizeBytes: 8, count: 1 }] })] }),
    1,
    512,
    undefined,
    mapper,
    () => state,
  ]
  for (const [kind, args] of [
    ['wall', wall],
    ['heap', heap],
  ]) {
    await expectSame(serializers(), kind, args, kind, () => {
      state.route += ' and after'
      mapper.infoMap.set('a.js', `${kind}.ts`)
    })
  }
})

test('a tape of many chunks gives the same bytes', async () => {
  const children = Array.from({ length: 3000 }, (_, index) => node(`f${index}`, { contexts: ticks(index % 7) }))
  const labelsOf = ({ context }) => ({
    ...context?.context,
    at: context?.timestamp,
    long: 'x'.repeat(context?.context.index ?? 0),
  })
  await expectSame(serializers(), 'wall', [wallTree(...children), 1000, undefined, true, labelsOf, ['thread']], 'wide')
})

test('a tree 30,000 deep works', async () => {
  let top = node('leaf')
  for (let depth = 1; depth < 30_000; depth++) top = node('inner', { hitCount: 0, children: [top] })
  const profile = serializers(latestSource()).ours.wall(wallTree(top), 1000, undefined, true)
  const stack = [2, ...Array(29_999).fill(1)]
  const { sample } = Profile.decode(await profile.encodeAsync())
  assert.deepEqual(
    sample.map(({ locationId, value }) => [locationId, value]),
    [[stack, [1, 2_000_000]]],
  )
  assert.deepEqual(profile.sample[0].locationId, stack)
})
