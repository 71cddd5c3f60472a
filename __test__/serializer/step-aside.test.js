// A changed serializer is never recorded as tested, and on any doubt the original runs.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { binding } = require('../../js/native/binding.js')
const { expectSameSerializers } = require('./compare.js')
const { isDeferred, latestSource, serializers } = require('./serializers.js')
const { node, ticks, wallTree } = require('./trees.js')

const CHANGES = {
  'another order of the walk': ['entries.pop()', 'entries.shift()'],
  'another prefix': ['.slice(7)', '.slice(8)'],
  'a new prefix': ['const stack = entry.stack;', '$& if (scriptName.startsWith("webpack:")) continue;'],
  'a new special name': ['const stack = entry.stack;', '$& if (node.name === "(wasm)") continue;'],
  'a limit on depth': ['stack: stack.slice()', 'stack: stack.slice(0, 200)'],
  'a high limit on depth': ['stack: stack.slice()', 'stack: stack.slice(0, 1024)'],
  'a limit on samples': ['profile.sample = samples', 'profile.sample = samples.slice(0, 65536)'],
  'a limit on the number of labels': ['Object.entries(labelSet)', '$&.slice(0, 128)'],
  'a limit on labels': ['stringTable.dedup(value)', 'stringTable.dedup(value.slice(0, 1024))'],
  'labels of a new type': ["case 'bigint':", "$& case 'boolean':"],
  'another upper bound': ['), 2 * intervalMicros', '), 3 * intervalMicros'],
  'another rounding': ['Math.floor((prof', 'Math.ceil((prof'],
  'idle time that counts': ['isIdle ? 0 : intervalNanos', 'intervalNanos'],
  'idle hits left over that count': ['isIdle ? 0 : unlabelledHits *', 'unlabelledHits *'],
  'an empty idle node that stays': ['child.contexts?.length === 0', 'false'],
  'lost CPU time': ['unlabelledCpuTime += ', 'unlabelledCpuTime = '],
  'no column': ['emitColumns && carryColumn', 'false'],
  'columns for all': ['loc.missingMapFile === true', 'true'],
  'another packing': ['<< 32n', '<< 24n'],
  'another comment': ['dd:has-missing', 'dd:lacks'],
  'another anonymous name': ["name = '(anonymous)'", "name = '?'"],
  'functions across scripts': [/`n:\$\{scriptId\}/, '`n:'],
  'another clock': ['Date.now() * 1000 * 1000', 'prof.startTime * 1000'],
  'more for the callback': [
    'generateLabels({ node: entry.node, context })',
    'generateLabels({ node: entry.node, context, prof })',
  ],
  'another heap value': ['heapAllocation.sizeBytes * heapAllocation.count', 'heapAllocation.sizeBytes'],
  'another order of allocation values': ['[inuseObjects, allocObjects,', '[allocObjects, inuseObjects,'],
  'another test of ignored paths': ['indexOf(ignoreSamplesPath) > -1', 'indexOf(ignoreSamplesPath) === 0'],
  'no use of the total': ['prof.totalHitCount ?? ', ''],
  'a field of its own': [/return (new pprof_format_1.Profile\(profile\))/, 'return Object.assign($1, { extra: 1 })'],
  'a throw': ['const intervalNanos =', 'throw new Error(); $&'],
}

describe('the comparison that admits a release notices', () => {
  for (const [name, [before, after]] of Object.entries(CHANGES)) {
    test(name, async () => {
      const changed = latestSource().replace(before, after)
      assert.notEqual(changed, latestSource())
      await assert.rejects(expectSameSerializers(serializers(changed), changed, { seeds: 20 }))
    })
  }
})

async function expectTheirBytes({ ours, theirs }, args) {
  const profile = ours.wall(...args)
  const bytes = Buffer.from(await profile.encodeAsync())
  assert.ok(bytes.equals(Object.assign(theirs.wall(...args), { timeNanos: profile.timeNanos }).encode()))
  assert.ok(bytes.equals(profile.encode()))
}

test('a view of native memory is read during the call, and makes us step aside for good', async () => {
  class NativeView {}
  const pair = serializers()
  const args = [wallTree(Object.assign(new NativeView(), node('a'))), 1000]
  assert.ok(!isDeferred(pair.ours.wall(...args)))
  await expectTheirBytes(pair, args)
  assert.ok(pair.takeover.hasMetViews && !isDeferred(pair.ours.wall(wallTree(), 1000)))
})

test('a value that is no number is left to the original', async () => {
  await expectTheirBytes(serializers(), [
    { ...wallTree(node('a', { contexts: [{ ...ticks(1)[0], cpuTime: 5n }] })), hasCpuTime: true },
    1000,
  ])
})

for (const method of ['spill', 'encodeWalkAsync']) {
  test(`a failure in ${method} falls back for that profile alone`, async t => {
    const pair = serializers()
    const failing = t.mock.method(binding, method)
    failing.mock.mockImplementationOnce(() => {
      throw new Error('out of memory')
    })
    await expectTheirBytes(pair, [wallTree(node('a', { contexts: ticks(5000) })), 1000])
    assert.ok(failing.mock.calls[0].error)
    assert.ok(isDeferred(pair.ours.wall(wallTree(), 1000)))
  })
}

test('an error that the original throws too reaches the caller', async () => {
  const fail = () => {
    throw new Error('from dd-trace')
  }
  const { ours } = serializers()
  assert.throws(() => ours.wall(wallTree(node('a')), 1000, undefined, true, fail), /from dd-trace/)
  const profile = ours.wall(wallTree(node('a')), 1000, { mappingInfo: fail })
  await assert.rejects(profile.encodeAsync(), /from dd-trace/)
  assert.throws(() => profile.sample, /from dd-trace/)
})
