'use strict'

/** A valid profile with `count` samples, built from one package's classes. */
function sampleProfile ({ Profile, StringTable }, count = 3) {
  const stringTable = new StringTable()
  const names = ['main', 'parse', 'hash']
  return new Profile({
    stringTable,
    sampleType: [{ type: stringTable.dedup('wall'), unit: stringTable.dedup('nanoseconds') }],
    function: names.map((name, index) => ({ id: index + 1, name: stringTable.dedup(name) })),
    location: names.map((_, index) => ({ id: index + 1, line: [{ functionId: index + 1, line: 10 * index }] })),
    mapping: [{ id: 1, hasFunctions: true }],
    sample: Array.from({ length: count }, (_, index) => ({
      locationId: Array.from({ length: 1 + index % 40 }, (_, depth) => 1 + (index + depth) % 3),
      value: [1000 + index],
      label: [{ key: stringTable.dedup('at'), num: 1798197718090820000n + BigInt(index) }],
    })),
    periodType: { type: 1, unit: 2 },
    period: 1000,
    comment: [stringTable.dedup('a comment')],
    timeNanos: 1798197718863000064,
  })
}

module.exports = { sampleProfile }
