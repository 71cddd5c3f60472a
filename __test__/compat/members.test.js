// The members that pprof-format declares beyond encode and decode.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const peer = require('pprof-format-2.4.0')
const oldPeer = require('pprof-format-2.2.1')
const ours = require('../../index.js')
const { bytes, hex, plain } = require('../helpers/bytes.js')
const { sampleProfile } = require('../helpers/profiles.js')

const ENTRIES = [
  [ours, peer],
  [ours, oldPeer],
  [require('../../js/otel/index.js'), require('pprof-format-2.4.0/otel')],
]

function members(object) {
  const isBuiltIn = object === null || object === Object.prototype || object === Function.prototype
  return isBuiltIn ? [] : [...Object.getOwnPropertyNames(object), ...members(Object.getPrototypeOf(object))]
}

test('has every export and member of pprof-format', () => {
  for (const [mine, theirs] of ENTRIES) {
    for (const [name, exported] of Object.entries(theirs)) {
      assert.equal(typeof mine[name], typeof exported, name)
      if (typeof exported !== 'function') continue
      assert.deepEqual(
        members(exported).filter(member => !(member in mine[name])),
        [],
        name,
      )
      assert.deepEqual(
        members(exported.prototype).filter(member => !(member in mine[name].prototype)),
        [],
        name,
      )
    }
  }
})

test('each part of a profile is written as 2.2.1 writes it, with or without a context', async () => {
  const parts = ['SampleTypes', 'Samples', 'Mappings', 'Locations', 'Functions', 'BasicValues', '']
  for (const method of [...parts.map(part => `_encode${part}ToBuffer`), '_encodeToBufferAsync']) {
    for (const args of [[], [7], [7, { lengths: [], cursor: 0 }]]) {
      const [mine, theirs] = [new Uint8Array(400).fill(255), new Uint8Array(400).fill(255)]
      assert.equal(
        await sampleProfile(ours)[method](mine, ...args),
        await sampleProfile(oldPeer)[method](theirs, ...args),
      )
      assert.deepEqual(mine, theirs, method)
    }
  }
})

test('length and _measure give the encoded size', () => {
  const profile = sampleProfile(ours, 500)
  const { length } = sampleProfile(peer, 500)
  assert.deepEqual([profile.length, profile._measure(), profile.sample[0].label[0].length], [length, length, 12])
})

test('a string table is written under any field number', () => {
  const [mine, theirs] = [ours, peer].map(({ StringTable }) => {
    const table = new StringTable()
    for (const text of ['é', 'x'.repeat(200)]) table.dedup(text)
    return [5, 6, 16, 3000].map(field => {
      const buffer = new Uint8Array(230)
      return [table._measure(field), table._encodeToBuffer(buffer, 3, field), buffer]
    })
  })
  assert.deepEqual(mine, theirs)
})

test('one string is encoded and decoded alone', () => {
  assert.equal(hex(ours.StringTable._encodeString('é')), '3202c3a9')
  assert.equal(hex(ours.StringTable._encodeString('')), '3200')
  assert.equal(hex(ours.StringTable._encodeStringFromUtf8(bytes('ff00'))), '3202ff00')
  const table = new ours.StringTable()
  const source = bytes('61ff')
  table._decodeString(source)
  source.fill(0)
  assert.deepEqual([table.strings, table.dedup('a\ufffd'), hex(table.encode())], [['', 'a\ufffd'], 1, '3200320261ff'])
})

test("decodeValue adds to the caller's object as 2.4.0 does", () => {
  const calls = [
    [2, bytes('0a020102 1a020801')],
    [2, bytes('ff1001ff'), 1, 3],
    [6, bytes('')],
    [6, bytes('61'), 0, 1, 2],
    [12, bytes('8080808001')],
    [7, bytes('')],
    [7, bytes('05'), 0, 1, 2],
    [11, bytes('0801')],
    [11, bytes('1002')],
    [13, bytes('0102')],
    [13, bytes('03'), 0, 1, 0],
    [99, bytes('01')],
  ]
  const [mine, theirs] = [ours, peer].map(({ Profile }) => {
    const data = {}
    for (const call of calls) Profile.decodeValue(data, ...call)
    return plain(data)
  })
  assert.deepEqual(mine, theirs)
})

test('a failed decodeValue changes nothing', () => {
  const data = { value: [1] }
  assert.throws(() => ours.Sample.decodeValue(data, 2, bytes('0203ff')), { code: 'ERR_PPROF_TRUNCATED', offset: 2 })
  assert.deepEqual(data, { value: [1] })
})
