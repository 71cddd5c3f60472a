// `npm run bench -- --suite scale` times these shapes at ten times the size.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { SHAPES } = require('../helpers/shapes.js')

for (const [name, [prepare, expected]] of Object.entries(SHAPES).filter(([, [, expected]]) => expected !== undefined)) {
  test(name, async () => assert.equal(await prepare(1)(), expected))
}

test('large output does not pass through the heap', () => {
  assert.equal(SHAPES['top -n all of many functions'][0](10)(), 250_004)
})
