'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { setTimeout: sleep } = require('node:timers/promises')
const { pathToFileURL } = require('node:url')
const { workspace } = require('../cli/run.js')
const { launchFirefox } = require('../helpers/firefox.js')
const { launchChromium, needsChromium, needsFirefox } = require('../helpers/tools.js')
const { service } = require('../reader/fixtures.js')

const { run, at } = workspace({ 'service.pb': service(), 'other.html': '<p>Another page' })

/** All that the controls and the graph show. */
const APPEARANCE = `JSON.stringify([
  Array.from(document.querySelectorAll('select, #search'), control => control.value),
  Array.from(document.querySelectorAll('.frame, #functions td, #matched'), part => part.textContent),
])`

async function inChromium() {
  const browser = await launchChromium()
  const page = await browser.newPage()
  return {
    open: url => page.goto(url),
    click: path => page.click(`xpath=${path}`),
    choose: (path, index) => page.selectOption(`xpath=${path}`, { index }),
    type: (path, text) => page.locator(`xpath=${path}`).pressSequentially(text),
    look: () => page.evaluate(APPEARANCE),
    go: way => ({ Back: () => page.goBack(), Forward: () => page.goForward(), Refresh: () => page.reload() })[way](),
    close: () => browser.close(),
  }
}

async function inFirefox() {
  const { send, close } = await launchFirefox()
  const element = async path => Object.values(await send('FindElement', { using: 'xpath', value: path }))[0]
  const click = async path => send('ElementClick', { id: await element(path) })
  return {
    open: url => send('Navigate', { url }),
    click,
    choose: (path, index) => click(`${path}/option[${index + 1}]`),
    type: async (path, text) => send('ElementSendKeys', { id: await element(path), text }),
    look: () => send('ExecuteScript', { script: `return ${APPEARANCE}`, args: [] }),
    go: send,
    close,
  }
}

for (const [name, launch, needs] of [
  ['Chromium', inChromium, needsChromium],
  ['Firefox', inFirefox, needsFirefox],
]) {
  test(`in ${name}, Back, Forward and reload restore the controls and the graph together`, needs(), async t => {
    assert.equal(run('flamegraph service.pb -o page.html').status, 0)
    const browser = await launch()
    t.after(browser.close)
    /** The page unpacks its data after it has loaded. */
    const settled = async isRight => {
      let found
      for (let tries = 0; tries < 200 && !isRight((found = await browser.look())); tries++) await sleep(50)
      return found
    }
    const shows = async expected => assert.equal(await settled(found => found === expected), expected)

    await browser.open(pathToFileURL(at('page.html')).href)
    const seen = [await settled(found => found.includes('hash'))]
    for (const act of [
      () => browser.choose('//select[@id="sample-type"]', 0),
      () => browser.choose('//select[@aria-label="route"]', 1),
      () => browser.click('//main//div[bdi="hash"]'),
      () => browser.type('//input[@id="search"]', 'has'),
    ])
      seen.push(await act().then(browser.look))
    assert.equal(new Set(seen).size, 5)

    for (const [way, expected] of [
      ['Refresh', 4],
      ['Back', 3],
      ['Back', 2],
      ['Back', 1],
      ['Back', 0],
      ['Forward', 1],
    ]) {
      await browser.go(way)
      await shows(seen[expected])
    }
    await browser.open(pathToFileURL(at('other.html')).href)
    await browser.go('Back')
    await shows(seen[1])
  })
}
