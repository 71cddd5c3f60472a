// Maple files built byte by byte, apart from the code under test.
'use strict'

/** Real files have garbage where C++ structs have padding. */
const PAD = 0xaa

const words = (...values) =>
  Buffer.concat(
    values.map(value => {
      const word = Buffer.alloc(4)
      word.writeUInt32LE(value)
      return word
    }),
  )

/** A block of `count` items. The size is that of `items` unless given. */
const block = (module, count, items, size = 4 * items.length) => words(module, count, size, ...items)

/** `sections` are `[type, block count, ...parts of the body]`. */
function file(strings, sections, { pad = PAD, version = [0, 0, 1], checksum = 0, headerSize = 0 } = {}) {
  const bodies = sections.map(([, , ...parts]) => Buffer.concat(parts.map(part => Buffer.from(part))))
  let offset = 36 + 8 * sections.length
  const directory = sections.map(([type, count], index) => {
    const entry = Buffer.concat([words(offset), Buffer.from([type, count, pad, pad])])
    offset += bodies[index].length
    return entry
  })
  return Buffer.concat([
    Buffer.from('maple.profile\0'),
    Buffer.from(version),
    words(checksum),
    Buffer.from([sections.length, 1, pad]),
    words(headerSize, strings.length, offset),
    ...directory,
    ...bodies,
    ...strings.flatMap(text => [Buffer.from(text), Buffer.alloc(1)]),
  ])
}

const STRINGS = ['shop.app', 'core', 'extra', 'Lshop/Cart;', 'Lshop/Größe;', 'add', '(I)V', 'size', '()I']

/** Every type of section, in two modules. */
function fullFile(pad = PAD) {
  const layout = value => value + pad * 0x01010100
  const padding = pad * 0x01010101
  return file(
    STRINGS,
    [
      [255, 1, words(0)],
      [1, 2, block(1, 1, [3]), block(2, 1, [4])],
      [3, 1, block(1, 1, [3])],
      [2, 1, block(2, 1, [4])],
      [4, 1, block(1, 1, [layout(2), 5])],
      [9, 1, block(1, 1, [5, 6])],
      [
        0,
        2,
        block(1, 2, [3, 5, 6, 4_000_000_000, layout(0), 3, 7, 8, 5, layout(1)]),
        block(2, 1, [4, 7, 8, 70, layout(2)]),
      ],
      [7, 2, block(1, 3, [10, 0, 30]), block(2, 2, [41, 42])],
      [6, 2, block(2, 1, [255, 0, 4, 7, 8, 0, 1, padding]), block(1, 1, [1, 0xf0000000, 3, 5, 6, 1, 2, padding])],
      [5, 0, 'first\nsecond\n'],
      [6, 0, 'a::b:12\n'],
    ],
    { pad },
  )
}

const ADD = { class: 'Lshop/Cart;', method: 'add', signature: '(I)V' }
const SIZE = { class: 'Lshop/Cart;', method: 'size', signature: '()I' }
const OTHER_SIZE = { ...SIZE, class: 'Lshop/Größe;' }

/** What `fullFile` holds. */
const FULL_SECTIONS = [
  { name: 'fileDesc', type: 255, packageName: 'shop.app' },
  {
    name: 'classMeta',
    type: 1,
    blocks: [
      { module: 'core', items: ['Lshop/Cart;'] },
      { module: 'extra', items: ['Lshop/Größe;'] },
    ],
  },
  { name: 'methodMeta', type: 3, blocks: [{ module: 'core', items: ['Lshop/Cart;'] }] },
  { name: 'fieldMeta', type: 2, blocks: [{ module: 'extra', items: ['Lshop/Größe;'] }] },
  { name: 'reflectionStr', type: 4, blocks: [{ module: 'core', items: [{ layout: 2, string: 'add' }] }] },
  { name: 'methodSig', type: 9, blocks: [{ module: 'core', items: [{ method: 'add', signature: '(I)V' }] }] },
  {
    name: 'function',
    type: 0,
    blocks: [
      {
        module: 'core',
        items: [
          { ...ADD, callTimes: 4_000_000_000, layout: 0 },
          { ...SIZE, callTimes: 5, layout: 1 },
        ],
      },
      { module: 'extra', items: [{ ...OTHER_SIZE, callTimes: 70, layout: 2 }] },
    ],
  },
  {
    name: 'irCounter',
    type: 7,
    blocks: [
      { module: 'core', items: [10, 0, 30] },
      { module: 'extra', items: [41, 42] },
    ],
  },
  {
    name: 'bbInfo',
    type: 6,
    blocks: [
      { module: 'extra', items: [{ hash: 255n, ...OTHER_SIZE, counterStart: 0, counterEnd: 1, counters: [41, 42] }] },
      {
        module: 'core',
        items: [{ hash: 0xf000000000000001n, ...ADD, counterStart: 1, counterEnd: 2, counters: [0, 30] }],
      },
    ],
  },
  { name: 'literal', type: 5, lines: ['first', 'second'] },
  { name: 'bbText', type: 6, items: [{ name: 'a::b', count: 12 }] },
]

module.exports = { ADD, FULL_SECTIONS, STRINGS, block, file, fullFile, words }
