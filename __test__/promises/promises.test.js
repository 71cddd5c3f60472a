// A program written against a release keeps working, and what it stored keeps opening.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { toPprof } = require('pprof-format-native/otel')
const { bytes } = require('../helpers/bytes.js')
const { resolve } = require('../helpers/resolve.js')
const { ENTRIES, surface } = require('./surface.js')

const promised = fs.readFileSync(path.join(__dirname, 'surface.txt'), 'utf8').trim().split(/\r?\n/)
const current = surface()

test('no export, member, option, error code, command or flag has disappeared', () => {
  assert.deepEqual(promised.filter(item => !current.includes(item)), [])
})

test('whatever is new has been listed, and so promised', () => {
  assert.deepEqual(current.filter(item => !promised.includes(item)), [])
})

test('the entries export exactly the promised values, with their static members and methods', async () => {
  for (const [entry] of ENTRIES) {
    const specifier = `pprof-format-native${entry.slice(1)}`
    const [required, imported] = [require(specifier), await import(specifier)]
    const items = promised.filter(item => item.startsWith(`value ${entry} `)).map(item => item.split(' ')[2])
    assert.deepEqual(Object.keys(required).sort(), items.filter(item => !/[.#]/.test(item)))
    for (const [name, separator, member] of items.map(item => item.split(/([.#])(.*)/))) {
      assert.equal(imported[name], required[name], name)
      if (separator === '.') assert.ok(member in required[name], `${name}.${member}`)
      // Fields are on instances; the other tests read them.
      if (separator === '#' && /^(_|encode|get|find|to[A-Z]|close)/.test(member)) assert.ok(member in required[name].prototype, `${name}#${member}`)
    }
  }
})

test('OTLP that 1.0.0 wrote, with the forms that are our own, opens whole', () => {
  const [{ mappings, samples }] = toPprof(bytes(fs.readFileSync(path.join(__dirname, 'otlp-1.0.0.hex'), 'utf8'))).map(resolve)
  assert.deepEqual(mappings.map(({ filename, memoryStart, buildId, hasFunctions }) => [filename, memoryStart, buildId, hasFunctions]), [['app', 4096, 'ab', true]])
  assert.deepEqual(samples, [{ stack: [], values: [3], labels: [['size', 1, 'bytes'], ['size', 2, 'kb']] }])
})
