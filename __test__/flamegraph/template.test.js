// The generated page that every flame graph is made from.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { TEMPLATE, template } = require('../../scripts/bundle-viewer.js')

const checkedIn = fs.readFileSync(TEMPLATE, 'utf8')

test("the page is that of the viewer's sources; `npm run generate` rewrites it", () => {
  assert.ok(checkedIn === template())
})

test('the page has one place for the settings, and one for the data', () => {
  assert.deepEqual(checkedIn.match(/\{\{\w+}}/g), ['{{settings}}', '{{data}}'])
})

test('the content security policy lets the page load nothing', () => {
  const [, policy] = /http-equiv="Content-Security-Policy"\s+content="(.*?)"/.exec(checkedIn)
  assert.equal(
    policy,
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; worker-src blob:; img-src data:",
  )
})
