// Arguments that pprof-format takes, though its types do not name them.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const zlib = require('node:zlib')
const theirs = require('pprof-format-2.4.0')
const ours = require('../../index.js')
const { zstdFrame } = require('../helpers/compress.js')

const bytes = new theirs.Profile({ period: 5, sample: [{ value: [1] }] }).encode()

test('null stands for the start, as in pprof-format', () => {
  for (const { Profile } of [theirs, ours]) {
    assert.deepEqual([Profile.decode(bytes, null).period, Profile.decode(bytes, null, 5).sample.length], [5, 1])
  }
})

test('decode works as a map callback, and with a null end', async () => {
  const { Profile } = ours
  const decoded = [
    ...[bytes, bytes].map(Profile.decode),
    ...(await Promise.all([bytes, bytes].map(Profile.decodeAsync))),
    Profile.decode(bytes, 0, null),
  ]
  assert.deepEqual(
    decoded.map(({ period }) => period),
    [5, 5, 5, 5, 5],
  )
})

test('dedup of String objects and buffers gives the indexes and bytes of pprof-format', () => {
  const [boxed, buffer] = [Object('é'), Buffer.from('é')]
  const values = [boxed, 'é', boxed, Object('é'), buffer, buffer, Uint8Array.of(0xff), new ArrayBuffer(1), 'é', 'b']
  const [expected, actual] = [theirs, ours].map(({ StringTable }) => {
    const table = new StringTable()
    return { indexes: values.map(value => table.dedup(value)), bytes: table.encode() }
  })
  assert.deepEqual(actual, expected)
})

test('zstd may start with a skippable frame', async () => {
  const packed = Buffer.concat([Buffer.from('502a4d1804000000aabbccdd', 'hex'), zstdFrame([Buffer.from(bytes)])])
  const decoding = ours.Profile.decodeAsync(packed)
  if (ours.backend === 'native' || zlib.zstdDecompress) assert.equal((await decoding).period, 5)
  else await assert.rejects(decoding, { code: 'ERR_PPROF_NATIVE_REQUIRED', message: /^zstd decoding/ })
})
