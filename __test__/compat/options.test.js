// Compression, and the options of decode.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const zlib = require('node:zlib')
const ours = require('../../index.js')
const { bytes } = require('../helpers/bytes.js')
const { lz4Frame, zstdFrame } = require('../helpers/compress.js')
const { sampleProfile } = require('../helpers/profiles.js')

const { Label, Profile } = ours
const isNative = ours.backend === 'native'
const profile = sampleProfile(ours, 200)
const plain = profile.encode()
const halves = [plain.subarray(0, 1001), plain.subarray(1001)]

const FORMATS = {
  gzip: { pack: part => zlib.gzipSync(part), works: true },
  zstd: { pack: part => zstdFrame([part]), works: isNative || 'zstdDecompressSync' in zlib },
  lz4: { pack: part => lz4Frame([part]), works: isNative },
}

async function bothFail(input, options, expected) {
  assert.throws(() => Profile.decode(input, options), expected)
  await assert.rejects(Profile.decodeAsync(input, options), expected)
}

for (const [name, { pack, works }] of Object.entries(FORMATS)) {
  if (!works) {
    test(`${name} names the cause and the cure where the platform lacks it`, async () => {
      await bothFail(
        pack(plain),
        {},
        { code: 'ERR_PPROF_NATIVE_REQUIRED', message: new RegExp(`${name}.*Unset that variable`) },
      )
    })
    continue
  }

  test(`decodes ${name}: whole, in several members, padded, and gzipped again`, async () => {
    const inputs = [
      pack(plain),
      Buffer.concat(halves.map(pack)),
      Buffer.concat([pack(plain), Buffer.alloc(512)]),
      zlib.gzipSync(pack(plain)),
    ]
    for (const input of inputs) {
      assert.deepEqual(Profile.decode(input).encode(), plain)
      assert.deepEqual((await Profile.decodeAsync(input)).encode(), plain)
    }
  })

  test(`every cut of ${name} is an error`, () => {
    const whole = pack(bytes('B 6005 7007'))
    for (let end = 4; end < whole.length; end++) {
      assert.throws(() => Profile.decode(whole.subarray(0, end)), { code: 'ERR_PPROF_TRUNCATED' }, `at ${end}`)
    }
  })

  test(`maxBytes caps ${name} exactly`, async () => {
    assert.equal(Profile.decode(pack(plain), { maxBytes: plain.length }).sample.length, 200)
    await bothFail(pack(plain), { maxBytes: plain.length - 1 }, { name: 'RangeError', code: 'ERR_PPROF_TOO_LARGE' })
  })
}

test('decodes compressed zstd and LZ4 blocks', { skip: !isNative }, () => {
  for (const frame of [zstdFrame, lz4Frame]) {
    const input = frame([bytes('3200 32ac02'), { byte: 0x61, count: 300 }])
    assert.deepEqual(Profile.decode(input).stringTable.strings, ['', 'a'.repeat(300)])
  }
})

test('damaged gzip is named, and so is damage inside good gzip', async () => {
  const damaged = zlib.gzipSync(plain)
  damaged[damaged.length - 6] ^= 1
  await bothFail(damaged, {}, { code: 'ERR_PPROF_COMPRESSION', message: /damaged gzip/ })
  await bothFail(zlib.gzipSync(bytes('B 60ff')), {}, { path: 'Profile.period', offset: 5 })
  await bothFail(zlib.gzipSync('{"nodes":[]}'), {}, /cpuprofile/)
  await bothFail(
    [1, 2, 3, 4].reduce(inner => zlib.gzipSync(inner), plain),
    {},
    { code: 'ERR_PPROF_TOO_DEEP' },
  )
})

test('maxBytes caps plain input too', async () => {
  await bothFail(plain, { maxBytes: 10 }, { code: 'ERR_PPROF_TOO_LARGE' })
})

test('only a whole profile is looked at for compression', () => {
  assert.throws(() => Label.decode(zlib.gzipSync(bytes('0801'))), { code: 'ERR_PPROF_MALFORMED' })
})

test('encodeGzip gives gzip of the same bytes, at any level', async () => {
  for (const options of [undefined, { level: 0 }, { level: 1 }, { level: 9 }]) {
    for (const packed of [profile.encodeGzip(options), await profile.encodeGzipAsync(options)]) {
      assert.equal(Object.getPrototypeOf(packed), Uint8Array.prototype)
      assert.equal(Buffer.compare(zlib.gunzipSync(packed), plain), 0)
      assert.equal(packed.length > plain.length, options?.level === 0)
    }
  }
})

test('a wrong option is named', async () => {
  assert.throws(() => profile.encodeGzip({ level: 10 }), { name: 'RangeError', path: 'level' })
  await assert.rejects(profile.encodeGzipAsync({ levle: 1 }), /unknown option "levle"/)
  await bothFail(plain, { integers: 'number' }, { name: 'TypeError', path: 'integers' })
  await bothFail(plain, { maxBytes: -1 }, { name: 'RangeError', path: 'maxBytes' })
})

test('integers chooses between numbers and bigints', async () => {
  const safe = 2n ** 53n - 1n
  const value = [0n, 2n ** 28n - 1n, 2n ** 28n, -1n, safe, safe + 1n, -safe, -safe - 1n]
  const input = new Profile({ sample: [{ value }] }).encode()
  const types = { compat: 'nnbbbbbb', safe: 'nnnnnbnb', bigint: 'bbbbbbbb' }
  for (const [integers, letters] of Object.entries(types)) {
    for (const decoded of [Profile.decode(input, { integers }), await Profile.decodeAsync(input, { integers })]) {
      assert.deepEqual(
        decoded.sample[0].value,
        value.map((item, index) => (letters[index] === 'n' ? Number(item) : item)),
      )
      assert.equal(decoded.period, integers === 'bigint' ? 0n : 0)
    }
  }
})

test('decodeAsync reads its input at the call, and takes a range', async () => {
  const input = bytes('ff 6005 ff')
  const pending = Profile.decodeAsync(input, 1, 3)
  input.fill(0)
  assert.equal((await pending).period, 5)
})
