// The same bytes out and the same objects back as pprof-format 2.4.0, for every message of both entries.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { SCHEMAS, arbitrary, messageNames } = require('../helpers/arbitrary.js')
const { hex, plain } = require('../helpers/bytes.js')
const { forSeeds } = require('../helpers/random.js')

const ENTRIES = {
  pprof: [require('../../index.js'), require('pprof-format-2.4.0')],
  otel: [require('../../js/otel/index.js'), require('pprof-format-2.4.0/otel')],
}

/** pprof-format reads pprof's int64 fields as unsigned. */
function withSigns(schema, message) {
  for (const { name, kind, message: inner, isList } of schema.fields) {
    const signed = value =>
      inner ? value && withSigns(inner, value) : typeof value === 'bigint' ? BigInt.asIntN(64, value) : value
    if (inner || kind === 'int64') message[name] = isList ? message[name].map(signed) : signed(message[name])
  }
  return message
}

for (const [entry, [ours, peer]] of Object.entries(ENTRIES)) {
  for (const name of messageNames(entry)) {
    test(`${entry} ${name} matches pprof-format`, () => {
      forSeeds(60, random => {
        const input = arbitrary(random, entry, name)
        const [mine, theirs] = [ours, peer].map(exported => new exported[name](input(exported)))
        assert.deepEqual(plain(mine), plain(theirs))
        const encoded = theirs.encode()
        assert.equal(hex(mine.encode()), hex(encoded))
        assert.equal(mine.length, encoded.length)

        // Two messages in a row merge into one.
        const joined = Buffer.concat([encoded, new peer[name](arbitrary(random, entry, name)(peer)).encode()])
        for (const bytes of [encoded, joined]) {
          assert.deepEqual(
            plain(ours[name].decode(bytes)),
            plain(withSigns(SCHEMAS[entry][name], peer[name].decode(bytes))),
          )
          if (entry === 'otel')
            assert.deepEqual(plain(ours[name].decodeInput(bytes)), plain(peer[name].decodeInput(bytes)))
        }
      })
    })
  }
}

test("lists and strings match across the tape's chunks and every size of length prefix", async () => {
  const [ours, peer] = ENTRIES.pprof
  for (const length of [127, 128, 8127, 8128, 8129, 8192, 16383, 16384, 2 ** 21 - 1, 2 ** 21]) {
    const [mine, theirs] = [ours, peer].map(({ Profile }) => {
      const ids = Array.from({ length: Math.min(length, 20000) }, (_, index) => index % 100)
      const mixed = ids.map((id, index) => [id, BigInt(id) << 40n, id * 2 ** 33][index % 3])
      const profile = new Profile({
        sample: [{ locationId: ids, value: mixed }, { locationId: mixed }, { locationId: ids }],
      })
      for (const letter of 'ab') profile.stringTable.dedup(letter.repeat(length))
      return profile
    })
    const expected = theirs.encode()
    assert.equal(Buffer.compare(mine.encode(), expected), 0)
    assert.equal(Buffer.compare(await mine.encodeAsync(), expected), 0)
    assert.equal(Buffer.compare(ours.Profile.decode(expected).encode(), expected), 0)
  }
})
