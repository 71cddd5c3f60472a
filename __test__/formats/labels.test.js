'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile, StringTable } = require('../../index.js')
const { ProfileReader, merge } = require('../../js/reader/index.js')
const { stacks } = require('../reader/fixtures.js')
const { read, rows } = require('./fixtures.js')

test('labels are compared by value', () => {
  const values = [404, '404', '404 Not Found', { value: 404, unit: 'bytes' }, '404 bytes', '(none)', undefined]
  const reader = read(stacks(values.map((status, index) => ['f', [1, 2 ** index], status ? { status } : {}])))
  assert.equal(reader.filter({ labels: { status: 404 } }).total(), 0b1011n)
  assert.equal(reader.filter({ labels: { status: '404 Not Found' } }).total(), 0b100n)
  assert.equal(reader.top({ by: 'status' }).length, values.length)
})

test('an empty label is no label', () => {
  const reader = read(
    stacks([
      ['f', [1, 1], { route: '', other: 0 }],
      ['f', [1, 2]],
      ['f', [1, 4], { route: '/a' }],
    ]),
  )
  assert.deepEqual(
    [rows(reader, { by: 'route' }), reader.info().labelKeys],
    [
      [
        ['/a', 4],
        ['(none)', 3],
      ],
      ['route'],
    ],
  )
  assert.deepEqual([reader.filter({ labels: { route: 0 } }).total(), merge([reader]).getSampleCount()], [0n, 2])
})

test('a function without a name goes by its system name', () => {
  const stringTable = new StringTable()
  const [type, systemName] = ['cpu', '_Z1fv'].map(text => stringTable.dedup(text))
  const reader = ProfileReader.from(
    new Profile({
      stringTable,
      sampleType: [{ type }],
      function: [{ id: 1, systemName }],
      location: [{ id: 1, line: [{ functionId: 1 }] }],
      sample: [{ locationId: [1], value: [7] }],
    }),
  )
  assert.deepEqual(
    [reader.folded(), reader.getSamplesValueSum('_Z1fv'), reader.getSampleFunctionNames({ locationId: [1] })],
    ['_Z1fv 7\n', 7n, ['_Z1fv']],
  )
})

test("OpenTelemetry's units merge with Go's", () => {
  const merged = merge(['By', 'bytes', 'kilobytes'].map(unit => stacks([['f', [2]]], [['space', unit]])))
  assert.equal(merged.total(), 2052n)
})
