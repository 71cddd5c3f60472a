'use strict'

const assert = require('node:assert/strict')
const { after, before, describe, test } = require('node:test')
const { pathToFileURL } = require('node:url')
const { launchChromium, needsChromium } = require('../helpers/tools.js')
const { DEPTH, deep, service, stacks } = require('../reader/fixtures.js')
const { workspace } = require('./run.js')

const MARKUP = ['</script><script>document.title="run"</script>', '<img src=x onerror="document.title=1">', '<!-- {{script}} $& &amp;']

const { run, at } = workspace({
  'service.pb': service(),
  'next.pb': stacks([['main;parse', [1, 900]], ['gc', [1, 50]]]),
  'markup.pb': stacks(MARKUP.map(name => [[name], [1]]), [[MARKUP[0], MARKUP[1]]]),
  'deep.pb': deep(),
  'empty.pb': stacks([]),
})

describe('the flame graph', needsChromium(), () => {
  let browser
  before(async () => { browser = await launchChromium() })
  after(() => browser.close())

  /** Fails if the page throws or loads anything. */
  async function show (words, check) {
    assert.equal(run(['flamegraph', ...words, '-o', 'page.html']).status, 0)
    const page = await browser.newPage({ offline: true })
    const events = []
    page.on('pageerror', error => events.push(error.message))
    page.on('request', request => events.push(request.url()))
    const url = pathToFileURL(at('page.html')).href
    await page.goto(url)
    await check(page, name => page.locator('.frame').getByText(name, { exact: true }).first())
    assert.deepEqual(events, [url])
    await page.close()
  }

  test('zooms, searches, shows values and switches sample type', () => show(['service.pb'], async (page, frame) => {
    const share = async name => ((await frame(name).boundingBox()).width / (await frame('all').boundingBox()).width).toFixed(2)
    assert.deepEqual([await share('hash'), await share('map')], ['0.57', '0.29'])
    await frame('parse').hover()
    assert.equal(await page.textContent('#details'), 'parse: 400ns (38.1%), self 100ns')
    await frame('parse').click()
    assert.deepEqual([await share('map'), await frame('hash').count()], ['0.75', 0])
    await page.click('#reset')
    await page.fill('#search', '^par')
    assert.deepEqual([await page.locator('.match').allTextContents(), await page.textContent('#matched')], [['parse', 'parse'], '38.1% matched'])
    await page.selectOption('#sample-type', 'samples')
    assert.equal(await share('hash'), '0.50')
  }))

  test('paints growth red and shrinkage blue', () => show(['--base', 'service.pb', 'next.pb'], async (page, frame) => {
    const tint = async name => {
      const [red, , blue] = (await frame(name).evaluate(box => box.style.backgroundColor)).match(/\d+/g)
      return Math.sign(red - blue)
    }
    assert.deepEqual([await tint('parse'), await tint('hash'), await tint('gc')], [1, -1, 0])
    await frame('parse').hover()
    assert.equal(await page.textContent('#details'), 'parse: 400ns → 900ns, +500ns (47.6% of the base), self +800ns')
  }))

  test('shows markup as text', () => show(['markup.pb', '--title', MARKUP[1]], async (page, frame) => {
    for (const name of MARKUP) await frame(name).hover()
    assert.deepEqual([await page.title(), await page.locator('img').count()], [MARKUP[1], 0])
  }))

  test('scrolls to the end of a stack 30,000 frames deep', () => show(['deep.pb'], async (page, frame) => {
    await page.locator('main').evaluate(view => view.scrollTo(0, view.scrollHeight))
    await frame(`f${DEPTH - 1}`).click()
    assert.equal(await page.textContent('#details'), `f${DEPTH - 1}: 7ns (100.0%), self 7ns`)
    assert.ok(await page.locator('.frame').count() < 200)
  }))

  test('says when there is nothing to draw', () => show(['empty.pb'], async page => {
    assert.match(await page.textContent('#graph'), /No sample/)
  }))
})
