// Makes pages with the command, and opens them in a browser.
'use strict'

const assert = require('node:assert/strict')
const { after, before } = require('node:test')
const { pathToFileURL } = require('node:url')

/** Call it inside `describe`. The result fails if a page throws or loads anything. */
function viewer(launch, { run, at }) {
  let browser
  before(async () => {
    browser = await launch()
  })
  after(() => browser.close())

  return async function show(words, check, options) {
    const { status, stderr } = run([
      'flamegraph',
      ...(Array.isArray(words) ? words : words.split(' ')),
      '-o',
      'page.html',
    ])
    assert.equal(status, 0, stderr)
    const page = await browser.newPage(options)
    page.setDefaultTimeout(15_000)
    const [url, faults] = [pathToFileURL(at('page.html')).href, []]
    page.on('pageerror', error => faults.push(error.message))
    page.on('request', request => /^(file|data|about):/.test(request.url()) || faults.push(request.url()))
    const ready = () => page.waitForSelector('#functions table', { state: 'attached' })
    await page.goto(url)
    await ready()
    await check(page, {
      ready,
      frame: name =>
        page
          .locator('.frame')
          .filter({ has: page.getByText(name, { exact: true }) })
          .first(),
      cells: selector =>
        page
          .locator(`${selector} tbody tr`)
          .evaluateAll(rows =>
            rows.map(row => [...row.cells].map(cell => (cell.querySelector('.own') ?? cell).textContent)),
          ),
    })
    assert.deepEqual(faults, [])
    await page.close()
  }
}

module.exports = { viewer }
