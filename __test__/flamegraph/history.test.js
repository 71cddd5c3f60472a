// Back, Forward and reload, and where the keyboard's focus goes.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { pathToFileURL } = require('node:url')
const { workspace } = require('../cli/run.js')
const { recordedServer, service } = require('../reader/fixtures.js')
const { frame, inBrowsers, row } = require('./show.js')

const space = workspace({ 'service.pb': service(), 'server.pb': recordedServer(), 'other.html': '<p>Another page' })

/** All that the controls and the graph show. */
const appearance = () => [
  Array.from(document.querySelectorAll('select, #search'), control => control.value),
  Array.from(document.querySelectorAll('.frame, #functions td, #matched, #selection h2'), part => part.textContent),
]

function declare(show) {
  /** Does each act, and returns what the page showed before the first and after each. */
  async function appearances(page, acts) {
    const seen = [await page.run(appearance)]
    for (const act of acts) seen.push(await act().then(() => page.run(appearance)))
    assert.equal(new Set(seen.map(String)).size, seen.length)
    return seen
  }
  const goes = (page, way, expected) =>
    page.browser.go(way).then(() => page.shows(() => page.run(appearance), expected))

  test('Back, Forward and reload restore the controls and the graph together', () =>
    show('service.pb', async page => {
      const seen = await appearances(page, [
        // WebKit's Back skips an entry that no key or click has made.
        () => page.first('#sample-type', menu => menu.focus()).then(() => page.press('ArrowUp')),
        () => page.first('[aria-label=route]', menu => menu.focus()).then(() => page.press('ArrowDown')),
        () => page.click(frame('hash')),
        () => page.type('#search', 'has'),
      ])
      await goes(page, 'Refresh', seen[4])
      for (const step of [3, 2, 1, 0]) await goes(page, 'Back', seen[step])
      await goes(page, 'Forward', seen[1])
      await page.browser.open(pathToFileURL(space.at('other.html')).href)
      await goes(page, 'Back', seen[1])
    }))

  test('a run of arrow keys or of letters is one entry, and overwrites none', () =>
    show('service.pb', async page => {
      const seen = await appearances(page, [
        () => page.type('#search', 'a'),
        () => page.click(frame('main')),
        () => page.press('ArrowDown ArrowRight ArrowDown'),
        () => page.type('#search', 'map'),
      ])
      await goes(page, 'Back', seen[3])
      await page.first('main', main => main.focus())
      await page.press('ArrowUp')
      for (const step of [3, 2, 1, 0]) await goes(page, 'Back', seen[step])
    }))

  test('the focus stays where a control is drawn again, turned off or removed', () =>
    show('server.pb', async page => {
      async function focusAfterEnterOn(target) {
        await page.first(target, control => control.focus())
        await page.press('Enter')
        return page.focused()
      }
      await page.choose('200ms at')
      await page.click(frame('login'))
      const controls = ['#reset', '#whole-time', '[data-key=total]', '#callers tr', '#deselect']
      const focused = []
      for (const control of controls) focused.push(await focusAfterEnterOn(control))
      assert.deepEqual(focused, ['reset', 'whole-time', 'total', 'selection', 'selection'])
      await page.click(row('hash'))
      assert.match(await page.focused(), /^f\d+$/)
    }))
}

inBrowsers('history and focus', space, declare, ['Chromium', 'WebKit', 'Firefox'])
