// Every entry takes every kind of source that makes sense.
'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const { pathToFileURL } = require('node:url')
const pprof = require('../../index.js')
const { MapleProfile } = require('../../js/maple/index.js')
const { fromPprofToBytes, fromPprofToBytesAsync, toPprof, toPprofAsync } = require('../../js/otel/index.js')
const { ProfileReader, mergeAsync, validate } = require('../../js/reader/index.js')
const { account, fromCpuProfileToBytes } = require('../../js/v8/index.js')
const { sampleProfile } = require('../helpers/profiles.js')
const { scratch } = require('../helpers/scratch.js')

const node = (id, url, children) => ({
  id,
  callFrame: { functionName: `f${id}`, scriptId: '1', url, lineNumber: 0, columnNumber: 0 },
  children,
})
const inspected = {
  nodes: [node(1, '/a.js', [2]), node(2, 'wasm://wasm/00a1')],
  startTime: 0,
  endTime: 4,
  samples: [1, 2],
  timeDeltas: [1, 1],
}

test('the conversions take paths', async () => {
  const profile = sampleProfile(pprof)
  const request = fromPprofToBytes(profile)
  const folder = scratch({
    pprof: profile.encodeGzip(),
    otlp: request,
    maple: new MapleProfile({ checksum: 7 }).encode(),
  })
  assert.deepEqual(fromPprofToBytes(path.join(folder, 'pprof')), request)
  assert.deepEqual(await fromPprofToBytesAsync([pathToFileURL(path.join(folder, 'pprof'))]), request)
  assert.deepEqual(await toPprofAsync(path.join(folder, 'otlp')), toPprof(request))
  assert.equal(MapleProfile.decode(path.join(folder, 'maple')).checksum, 7)
})

test('a builder converts as its bytes do, as it was at the call', async () => {
  const builder = new pprof.ProfileBuilder({ sampleTypes: [{ type: 'a', unit: 'b' }], timeNanos: 5 })
  builder.addSample(builder.addStack({ name: 'leaf' }, builder.addStack({ name: 'main' })), [3], { key: 'value' })
  const bytes = builder.encode()
  const pending = [fromPprofToBytesAsync(builder), ProfileReader.fromAsync(builder).then(reader => reader.encode())]
  builder.close()
  assert.deepEqual(await Promise.all(pending), [fromPprofToBytes(bytes), bytes])
})

test("the reader takes an inspector's object", async () => {
  assert.deepEqual(ProfileReader.from({ profile: inspected }).encode(), fromCpuProfileToBytes(inspected))
  assert.equal((await mergeAsync([inspected, inspected])).total(), 6000n)
  assert.match(validate({ ...inspected, samples: [1, 9] })[0].message, /unknown node id 9/)
})

test('gzip that two threads made is one whole stream', () => {
  const profile = sampleProfile(pprof)
  profile.stringTable.dedup(require('node:crypto').createHash('shake256', { outputLength: 9e6 }).digest('hex'))
  assert.ok(
    require('node:zlib')
      .gunzipSync(profile.encodeGzip({ level: 1 }))
      .equals(profile.encode()),
  )
})

test('top and account agree on who owns WebAssembly', () => {
  assert.deepEqual(
    ProfileReader.from(inspected)
      .top({ by: 'package' })
      .map(({ name }) => name),
    ['{wasm}', '(project)'],
  )
  assert.deepEqual(
    account(inspected).packages.map(({ name }) => name),
    ['(project)', '{wasm}', '(runtime)'],
  )
})

test('conversion to OTLP ignores a fault that no sample meets, and the reader does not', () => {
  const profile = sampleProfile(pprof)
  profile.location.push(new pprof.Location({ id: 99, line: [{ functionId: 98 }] }))
  assert.deepEqual(fromPprofToBytes(profile), fromPprofToBytes(sampleProfile(pprof)))
  assert.throws(() => ProfileReader.from(profile), /no function has id 98/)
  profile.sample[0].locationId.push(99)
  assert.throws(() => fromPprofToBytes(profile), /no function has id 98/)
})
