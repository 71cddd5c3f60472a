'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const { test } = require('node:test')
const zlib = require('node:zlib')
const { MapleProfile } = require('pprof-format-native/maple')
const { forSeeds } = require('../helpers/random.js')
const { root } = require('../helpers/scratch.js')
const { FULL_SECTIONS, STRINGS, block, file, fullFile, words } = require('./fixtures.js')

const { decode, decodeAsync } = MapleProfile
const itemsOf = (profile, index = 0) => profile.sections[index].blocks.map(({ items }) => items)

/** A file with the word at `offset` replaced. */
function patched(bytes, offset, value) {
  const copy = Buffer.from(bytes)
  copy.writeUInt32LE(value, offset)
  return copy
}

// The directory entry is at 36, the block at 44, its item at 56 and the strings at 60.
const small = file(['m', 'C'], [[1, 1, block(0, 1, [1])]])
const withRange = (first, last) =>
  file(
    ['m'],
    [
      [7, 1, block(0, 2, [5, 6])],
      [6, 1, block(0, 1, [0, 0, 0, 0, 0, first, last, 0])],
    ],
  )

test('reads every type of section, whatever the padding holds', async () => {
  for (const profile of [decode(fullFile()), await decodeAsync(zlib.gzipSync(fullFile()))]) {
    assert.deepEqual(
      { ...profile },
      { version: [0, 0, 1], checksum: 0, fileType: 1, headerSize: 0, strings: STRINGS, sections: FULL_SECTIONS },
    )
    assert.equal(profile.packageName, 'shop.app')
  }
})

test('rejects a short file and a wrong magic', async () => {
  assert.throws(() => decode(file([], [])), { code: 'ERR_PPROF_TRUNCATED', offset: 36 })
  assert.throws(() => decode(patched(small, 6, 0)), { code: 'ERR_PPROF_WRONG_FORMAT', offset: 6 })
  await assert.rejects(decodeAsync(Buffer.from('{"nodes":[]}')), /looks like a V8 .cpuprofile/)
})

test('exposes the version, checksum and header size without checking them', () => {
  const header = { version: [9, 8, 7], checksum: 0xdeadbeef, headerSize: 12345 }
  const { version, checksum, headerSize } = decode(file([], [[5, 0]], header))
  assert.deepEqual({ version, checksum, headerSize }, header)
})

test('rejects a wrong string count', () => {
  for (const count of [1, 3, 2 ** 32 - 1])
    assert.throws(() => decode(patched(small, 28, count)), { offset: 28, message: /holds 2 strings/ })
})

test('rejects each offset, size and count past the end, with its place', () => {
  for (const value of [65, 2 ** 31, 2 ** 32 - 1]) {
    for (const [field, offset] of [
      [32, 32],
      [36, 36],
      [48, 48],
      [52, 56],
    ])
      assert.throws(() => decode(patched(small, field, value)), { offset })
  }
  assert.throws(() => decode(Buffer.from(small).fill(200, 21, 22)), { offset: 36, message: /directory of 200 entries/ })
  assert.throws(() => decode(Buffer.from(small).fill(2, 41, 42)), { offset: 60, path: 'sections[0].blocks[1]' })
  assert.throws(() => decode(file(['m'], [[255, 1, 'ab']])), { offset: 44 })
  assert.throws(() => decode(small.subarray(0, -1)), { offset: 63, message: /no NUL/ })
})

test('every cut of a file is an error with an offset', () => {
  const bytes = fullFile()
  for (let length = 0; length < bytes.length; length++) {
    assert.throws(
      () => decode(bytes.subarray(0, length)),
      error => error.code === 'ERR_PPROF_TRUNCATED' && error.offset <= length,
    )
  }
})

test('rejects a block smaller than its items, and skips extra bytes', () => {
  assert.throws(() => decode(file(['m'], [[1, 1, block(0, 2, [0, 0], 7)]])), {
    offset: 48,
    message: /2 items of 4 bytes/,
  })
  const roomy = file(['m', 'C'], [[1, 2, block(0, 1, [1], 7), 'xyz', block(0, 1, [0])]])
  assert.deepEqual(itemsOf(decode(roomy)), [['C'], ['m']])
})

test('rejects a string outside the table', () => {
  assert.throws(() => decode(patched(small, 44, 2)), { offset: 44, path: 'sections[0].blocks[0]' })
  assert.throws(() => decode(patched(small, 56, 2)), { offset: 56, path: 'sections[0].blocks[0].items[0]' })
  assert.throws(() => decode(file(['m'], [[255, 1, words(1)]])), { offset: 44 })
})

test('keeps and reports unknown sections', () => {
  const bytes = file(
    ['m'],
    [
      [8, 3, 'abc'],
      [1, 1, block(0, 1, [0])],
    ],
    { pad: 0 },
  )
  const profile = decode(bytes)
  assert.deepEqual(profile.unknownSections, [
    { name: 'unknown', type: 8, blockCount: 3, bytes: Uint8Array.of(97, 98, 99) },
  ])
  assert.deepEqual(itemsOf(profile, 1), [['m']])
  assert.deepEqual(Buffer.from(profile.encode()), bytes)
})

test('keeps a layout of 7 or more, and a function that appears twice', () => {
  const profile = decode(
    file(['m', 'n'], [[0, 2, block(0, 2, [0, 0, 0, 1, 7, 0, 0, 0, 2, 255]), block(1, 1, [0, 0, 0, 3, 0])]]),
  )
  assert.deepEqual(
    itemsOf(profile).map(items => items.map(item => [item.callTimes, item.layout])),
    [
      [
        [1, 7],
        [2, 255],
      ],
      [[3, 0]],
    ],
  )
})

test('rejects counters outside their table, and allows an empty range', () => {
  for (const range of [
    [0, 2],
    [2, 2],
    [2, 0],
    [1, 2 ** 32 - 1],
  ]) {
    assert.throws(() => decode(withRange(...range)), { offset: 104, path: 'sections[1].blocks[0].items[0]' })
  }
  const counters = range => itemsOf(decode(withRange(...range)), 1)[0][0].counters
  assert.deepEqual(
    [
      [0, 1],
      [1, 1],
      [2, 1],
      [0, 2 ** 32 - 1],
    ].map(counters),
    [[5, 6], [6], [], []],
  )
})

test('a module is known by its name, not by its place in the string table', () => {
  const bytes = file(
    ['m', 'm'],
    [
      [7, 1, block(0, 1, [5])],
      [6, 1, block(1, 1, [0, 0, 0, 0, 0, 0, 0, 0])],
    ],
  )
  assert.deepEqual(itemsOf(decode(bytes), 1)[0][0].counters, [5])
})

test('filters by module', () => {
  const modules = module =>
    decode(fullFile(), { module }).sections[8].blocks.map(({ module, items }) => [module, items[0].counters])
  assert.deepEqual(modules('libmapleextra.so'), [['extra', [41, 42]]])
  assert.deepEqual(modules('core'), [['core', [0, 30]]])
  assert.deepEqual(modules('cor'), [])
  assert.equal(modules('').length, 2)
})

test('reads text with CRLF or no last line feed, and rejects a line without a count', () => {
  const { sections } = decode(
    file(
      [],
      [
        [5, 0, 'a\nb'],
        [6, 0, 'x:1\r\n\ny:18446744073709551615'],
      ],
    ),
  )
  assert.deepEqual(
    [sections[0].lines, sections[1].items],
    [
      ['a', 'b'],
      [
        { name: 'x', count: 1 },
        { name: 'y', count: 2n ** 64n - 1n },
      ],
    ],
  )
  for (const line of ['y', 'y:-1', 'y:18446744073709551616'])
    assert.throws(() => decode(file([], [[6, 0, `x:1\n${line}\n`]])), { offset: 48 })
})

test('shows invalid UTF-8 as U+FFFD, and writes it back unchanged', () => {
  const bytes = file(['m', [0x61, 0xc0]], [[1, 1, block(0, 1, [1])]], { pad: 0 })
  assert.deepEqual(itemsOf(decode(bytes)), [['a\ufffd']])
  assert.deepEqual(Buffer.from(decode(bytes).encode()), bytes)
})

test('strings that differ only in invalid bytes stay apart', () => {
  const bytes = file(['m', [0x61, 0xc0], [0x61, 0xc1]], [[1, 1, block(0, 2, [1, 2])]], { pad: 0 })
  assert.deepEqual(itemsOf(decode(bytes)), [['a\ufffd', 'a\ufffd#1']])
  assert.deepEqual(Buffer.from(decode(bytes).encode()), bytes)
})

test('damage gives a profile that converts and writes, or one of our errors', () => {
  forSeeds(2000, random => {
    const bytes = fullFile()
    bytes[random.below(bytes.length)] = random.pick([0, 1, 6, 10, 255, random.below(256)])
    let profile
    try {
      profile = decode(bytes)
    } catch (error) {
      assert.match(error.code, /TRUNCATED|MALFORMED|WRONG_FORMAT|INVALID_PROFILE/)
      return assert.equal(typeof error.offset, 'number')
    }
    assert.deepEqual(decode(profile.encode()).toPprofBytes(), profile.toPprofBytes())
  })
})

test('a small file cannot expand without end', () => {
  const tooLarge = message => ({ name: 'RangeError', code: 'ERR_PPROF_TOO_LARGE', message })
  const shared = file([], [...Array(254).fill([5, 0]), [5, 0, '\n'.repeat(100_000)]])
  assert.throws(() => decode(shared), tooLarge(/sections overlap/))

  const ranges = Array(2000).fill([0, 0, 0, 0, 0, 0, 1999, 0]).flat()
  assert.throws(
    () =>
      decode(
        file(
          ['m'],
          [
            [7, 1, block(0, 2000, Array(2000).fill(1))],
            [6, 1, block(0, 2000, ranges)],
          ],
        ),
      ),
    tooLarge(/ranges overlap/),
  )

  const named = decode(file(['m', 'x'.repeat(1e6)], [[0, 1, block(0, 2000, Array(2000).fill([1, 1, 1, 1, 0]).flat())]]))
  assert.throws(() => named.toPprof(), tooLarge(/full names/))
  assert.throws(() => decode(zlib.gzipSync(fullFile()), { maxBytes: 400 }), tooLarge(/maxBytes/))
})

test('a file too large for the heap is refused', () => {
  const input = file([], [[5, 0, 'ab\n'.repeat(3e6)]])
  const script =
    'try { require("./js/maple").MapleProfile.decode(fs.readFileSync(0)) } ' +
    'catch (error) { console.log(error.name, error.code) }'
  const { stdout } = spawnSync(process.execPath, ['--max-old-space-size=32', '-e', script], {
    cwd: root,
    encoding: 'utf8',
    input,
  })
  assert.equal(stdout.trim(), 'RangeError ERR_PPROF_TOO_LARGE')
})
