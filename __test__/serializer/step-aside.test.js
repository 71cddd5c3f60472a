// On any doubt the original serializer runs.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { binding } = require('../../js/native/binding.js')
const { latestSource, serializers } = require('./serializers.js')
const { node, ticks, wallTree } = require('./trees.js')

const CHANGES = {
  'another order of the walk': ['entries.pop()', 'entries.shift()'],
  'another prefix': ['.slice(7)', '.slice(8)'],
  'a new prefix': ['const stack = entry.stack;', '$& if (scriptName.startsWith("webpack:")) continue;'],
  'a new special name': ['const stack = entry.stack;', '$& if (node.name === "(wasm)") continue;'],
  'a limit on depth': ['stack: stack.slice()', 'stack: stack.slice(0, 200)'],
  'a limit on labels': ['stringTable.dedup(value)', 'stringTable.dedup(value.slice(0, 1024))'],
  'labels of a new type': ['case \'bigint\':', '$& case \'boolean\':'],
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
  'another anonymous name': ['name = \'(anonymous)\'', 'name = \'?\''],
  'functions across scripts': [/`n:\$\{scriptId\}/, '`n:'],
  'another clock': ['Date.now() * 1000 * 1000', 'prof.startTime * 1000'],
  'more for the callback': ['generateLabels({ node: entry.node, context })', 'generateLabels({ node: entry.node, context, prof })'],
  'another heap value': ['heapAllocation.sizeBytes * heapAllocation.count', 'heapAllocation.sizeBytes'],
  'another order of allocation values': ['[inuseObjects, allocObjects,', '[allocObjects, inuseObjects,'],
  'another test of ignored paths': ['indexOf(ignoreSamplesPath) > -1', 'indexOf(ignoreSamplesPath) === 0'],
  'a field of its own': [/return (new pprof_format_1.Profile\(profile\))/, 'return Object.assign($1, { extra: 1 })'],
  'a throw': ['const intervalNanos =', 'throw new Error(); $&'],
}

describe('a changed serializer is left alone', () => {
  for (const [name, [before, after]] of Object.entries(CHANGES)) {
    test(name, () => {
      const changed = latestSource().replace(before, after)
      assert.notEqual(changed, latestSource())
      assert.throws(() => serializers(changed), /other bytes|failed on our test tree|plain Profile/)
    })
  }
})

class NativeView {}

const DOUBTS = {
  'an unknown argument': [[wallTree(node('a')), 1000, undefined, true, undefined, [], 'drop', 1], /8 arguments/],
  'an unknown column mode': [[wallTree(node('a')), 1000, undefined, true, undefined, [], 'new'], /column mode/],
  'an unknown field of the profile': [[{ ...wallTree(node('a')), totalHitCount: 700 }, 1000, undefined, true], /totalHitCount/],
  'an unknown field of a node': [[wallTree(node('a', { children: [node('b', { inlined: true })] })), 1000], /inlined/],
  'an unknown field of a tick': [[wallTree(node('a', { contexts: [{ timestamp: 1n, weight: 2 }] })), 1000], /weight/],
  'an unknown field of a mapped place': [[wallTree(node('a')), 1000, { mappingInfo: place => ({ ...place, scope: 1 }) }], /scope/],
  'a view of native memory': [[wallTree(Object.assign(new NativeView(), node('a'))), 1000], /native memory/],
}

async function expectTheirBytes ({ ours, theirs }, args) {
  const profile = ours.wall(...args)
  const bytes = Buffer.from(await profile.encodeAsync())
  assert.ok(bytes.equals(Object.assign(theirs.wall(...args), { timeNanos: profile.timeNanos }).encode()))
  assert.ok(bytes.equals(profile.encode()))
}

const isDeferred = profile => Object.getOwnPropertyDescriptor(profile, 'sample').get !== undefined

for (const [name, [args, reason]] of Object.entries(DOUBTS)) {
  test(`${name} makes us step aside for good`, async () => {
    const pair = serializers()
    await expectTheirBytes(pair, args)
    assert.equal(pair.takeover.report.state, 'unsupported')
    assert.match(pair.takeover.report.reason, reason)
    assert.ok(!isDeferred(pair.ours.wall(wallTree(), 1000)))
  })
}

test('a view is read during the call only', () => {
  assert.ok(!isDeferred(serializers().ours.wall(...DOUBTS['a view of native memory'][0])))
})

for (const method of ['spill', 'encodeWalkAsync']) {
  test(`a failure in ${method} falls back for that profile alone`, async t => {
    const pair = serializers()
    const failing = t.mock.method(binding, method)
    failing.mock.mockImplementationOnce(() => { throw new Error('out of memory') })
    await expectTheirBytes(pair, [wallTree(node('a', { contexts: ticks(5000) })), 1000])
    assert.ok(failing.mock.calls[0].error)
    assert.equal(pair.takeover.report.state, 'active')
  })
}

test('an error that the original throws too reaches the caller', async () => {
  const profile = serializers().ours.wall(wallTree(node('a')), 1000, undefined, true, () => { throw new Error('from the callback') })
  await assert.rejects(profile.encodeAsync(), /from the callback/)
  assert.throws(() => profile.sample, /from the callback/)
})
