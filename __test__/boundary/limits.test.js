// Input past a limit is refused with an error, under a small heap and a cap on memory.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { runNode } = require('../helpers/child.js')

const capped = { flags: ['--max-old-space-size=256'], memoryCapMB: process.platform === 'linux' ? 900 : undefined }
const onLinux = { skip: process.platform !== 'linux' }

test('decompression bombs stop at maxBytes, without taking that much memory', () => {
  const codes = runNode(async require => {
    const zlib = require('node:zlib')
    const { Profile, backend } = require('./index.js')
    const { lz4Frame, zstdFrame } = require('./__test__/helpers/compress.js')
    // Each unpacks to 4 GiB.
    const bombs = [Buffer.concat(Array(512).fill(zlib.gzipSync(Buffer.alloc(2 ** 23, 1))))]
    const decoders = [
      bytes => Profile.decodeAsync(bytes, { maxBytes: 2 ** 25 }),
      async bytes => Profile.decode(bytes, { maxBytes: 2 ** 25 }),
    ]
    if (backend === 'native') {
      const run = count => ({ byte: 1, count })
      bombs.push(
        zstdFrame(Array(2 ** 15).fill(run(2 ** 17))),
        Buffer.concat(Array(256).fill(lz4Frame(Array(256).fill(run(2 ** 16))))),
      )
      decoders.push(
        async bytes => Profile.decode(bytes),
        bytes => require('./js/reader/index.js').ProfileReader.fromAsync(bytes),
      )
    }
    const codes = []
    for (const bomb of bombs)
      for (const decode of decoders) codes.push(await decode(bomb).catch(error => `${error.name} ${error.code}`))
    return [...new Set(codes), Profile.decode(Uint8Array.of(0x60, 5)).period]
  }, capped)
  assert.deepEqual(codes, ['RangeError ERR_PPROF_TOO_LARGE', 5])
})

test('floods of empty messages are refused before they fill the heap', () => {
  const codes = runNode(async require => {
    const { gzipSync } = require('node:zlib')
    const { Profile } = require('./index.js')
    const otel = require('./js/otel/index.js')
    const { delimited } = require('./__test__/helpers/bytes.js')
    const flood = hex => Buffer.alloc(2 ** 25, hex, 'hex')
    const attempts = [
      ...['0a00', '1200', '1a00', '2200', '2a00', '32026162', '3201ff'].map(hex => () => Profile.decode(flood(hex))),
      () => Profile.decodeAsync(gzipSync(flood('1200'), { level: 1 })),
      () => Profile.decode(delimited(2, flood('1a00'))),
      () => Profile.decode(delimited(2, delimited(1, flood('01')))),
      () => Profile.decodeValue({}, 2, flood('1a00')),
      () => otel.ProfilesData.decode(delimited(2, flood('2200'))),
      () => otel.ArrayValue.decodeInput(flood('0a00')),
      () => otel.ArrayValue.decode(flood('0a023a00').subarray(0, 6e6)),
    ]
    const codes = []
    for (const attempt of attempts)
      codes.push(
        await Promise.resolve()
          .then(attempt)
          .then(
            () => 'accepted',
            error => error.code,
          ),
      )
    return codes
  }, capped)
  assert.deepEqual(codes, Array(14).fill('ERR_PPROF_TOO_LARGE'))
})

test('the largest flood that is accepted does fit in the heap', () => {
  for (const hex of ['1200', '12021a00', '120b0a01011206808080808001', '3203616263', '3201ff', '22022200']) {
    const accepted = runNode(
      (require, hex) => {
        const { Profile } = require('./index.js')
        for (let count = 4e6; ; count = Math.floor(count * 0.93)) {
          try {
            return Profile.decode(Buffer.alloc((count * hex.length) / 2, hex, 'hex')) && count
          } catch (error) {
            if (error.code !== 'ERR_PPROF_TOO_LARGE') throw error
          }
        }
      },
      { argument: hex, flags: ['--max-old-space-size=48'] },
    )
    assert.ok(accepted > 50_000 && accepted < 4e6, `${hex}: ${accepted}`)
  }
})

test('garbage that is not yet collected never causes a refusal', () => {
  const counts = runNode(
    require => {
      const bytes = Buffer.alloc(500_000, '1200', 'hex')
      return Array.from({ length: 8 }, () => require('./index.js').Profile.decode(bytes).sample.length)
    },
    { flags: ['--max-old-space-size=64'] },
  )
  assert.deepEqual(counts, Array(8).fill(250_000))
})

test('a result that cannot be allocated is an error, not an abort', onLinux, () => {
  const outcomes = runNode(async require => {
    const { Profile } = require('./index.js')
    const sample = { locationId: Array(8000).fill(2 ** 60) }
    const outcomes = []
    // The first fails while the tape grows, and the second while the bytes do.
    for (const count of [30_000, 7000]) {
      const profile = Object.assign(new Profile(), { sample: Array(count).fill(sample) })
      outcomes.push(
        await profile.encodeAsync().then(
          () => 'encoded',
          error => error.name,
        ),
      )
    }
    return [...outcomes, new Profile().encode().length]
  }, capped)
  assert.deepEqual(outcomes, ['RangeError', 'RangeError', 2])
})

test('a profile of 80 MB works', () => {
  const [size, isSame] = runNode(
    async require => {
      const { Profile } = require('./index.js')
      const profile = require('./__test__/helpers/profiles.js').sampleProfile(require('./index.js'), 1000)
      for (const sample of profile.sample) sample.locationId = Array(7).fill(sample.locationId).flat()
      profile.sample = Array(480).fill(profile.sample).flat()
      const bytes = await profile.encodeAsync()
      return [bytes.length, Buffer.compare((await Profile.decodeAsync(bytes)).encode(), bytes) === 0]
    },
    { flags: ['--max-old-space-size=2048'] },
  )
  assert.ok(size > 80e6 && isSame, String(size))
})
