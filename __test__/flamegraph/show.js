// Makes pages with the command, and opens them in each browser.
'use strict'

const assert = require('node:assert/strict')
const { after, before, describe } = require('node:test')
const { setTimeout: sleep } = require('node:timers/promises')
const { isDeepStrictEqual } = require('node:util')
const { pathToFileURL } = require('node:url')
const { BROWSERS } = require('../helpers/browsers.js')

const DESKTOP = [1280, 720]

/** A target is a selector, or a selector and the text that the element must have. */
const frame = name => ['.frame', name]
const row = name => ['#functions .own', name]

/** Runs in the page. */
function elementsOf(target) {
  const [selector, text] = [target].flat()
  return [...document.querySelectorAll(selector)].filter(element => text === undefined || element.textContent === text)
}

/** A page that is open. Functions that its methods take run in the browser. */
class Page {
  constructor(browser) {
    this.browser = browser
  }

  run(work, ...values) {
    return this.browser.run(`(${work})(...${JSON.stringify(values)})`)
  }

  /** What `read` gives for each element of a target. */
  each(target, read, ...values) {
    const call = `element => (${read})(element, ...${JSON.stringify(values)})`
    return this.browser.run(`(${elementsOf})(${JSON.stringify(target)}).map(${call})`)
  }

  async first(target, read, ...values) {
    const found = await this.each(target, read, ...values)
    assert.ok(found.length > 0, `there is no ${target}`)
    return found[0]
  }

  /** Waits until `look` gives what is expected. */
  async shows(look, expected) {
    let found
    for (let tries = 0; tries < 300 && !isDeepStrictEqual((found = await look()), expected); tries++) await sleep(50)
    assert.deepEqual(found, expected)
  }

  ready = () => this.shows(() => this.count('#functions table'), 1)
  count = async target => (await this.each(target, () => 1)).length
  texts = target => this.each(target, element => element.textContent)
  text = target => this.first(target, element => element.textContent)
  value = target => this.first(target, element => element.value)
  box = target => this.first(target, element => element.getBoundingClientRect().toJSON())
  isShown = target => this.first(target, element => element.getClientRects().length > 0)
  scrollTop = target => this.first(target, element => element.scrollTop)
  colour = target => this.first(target, element => getComputedStyle(element).backgroundColor.match(/\d+/g).map(Number))
  focused = () =>
    this.run(() => document.activeElement.id || document.activeElement.dataset.key || document.activeElement.tagName)
  cells = table =>
    this.each(`${table} tbody tr`, row => [...row.cells].map(cell => (cell.querySelector('.own') ?? cell).textContent))

  /** The page draws the rows that come into view at the next frame. */
  async scroll(target, top) {
    await this.each(target, (element, top) => element.scrollTo(0, top), top)
    await this.run(() => new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(() => resolve()))))
  }

  async #middleOf(target) {
    await this.first(target, element => element.closest('#graph') || element.scrollIntoView({ block: 'center' }))
    const { x, y, width, height } = await this.box(target)
    return [x + width / 2, y + height / 2]
  }

  hover = async target => this.browser.point([await this.#middleOf(target)])
  click = async target => this.browser.point([await this.#middleOf(target), 'down', 'up'])
  press = chords => this.browser.press(chords.split(' '))

  /** Replaces a field's text by typing. */
  async type(target, text) {
    await this.first(target, field => [field.focus(), field.select()].length)
    await this.browser.press(text === '' ? ['Backspace'] : [...text])
  }

  /** Replaces a field's text at once, as pasting does. */
  paste(target, text) {
    return this.first(target, (field, value) => Object.assign(field, { value }).dispatchEvent(new Event('input')), text)
  }

  /** Chooses the option whose text starts so. A menu's list is the system's, and out of a pointer's reach. */
  async choose(start) {
    const isChosen = await this.run(start => {
      const option = [...document.querySelectorAll('option')].find(({ text }) => text.startsWith(start))
      if (option) option.selected = true
      return option?.parentElement.dispatchEvent(new Event('change', { bubbles: true }))
    }, start)
    assert.ok(isChosen, `no option starts with ${start}`)
  }

  async resize(width, height) {
    await this.browser.resize(width, height)
    await this.shows(() => this.run(() => [innerWidth, innerHeight]), [width, height])
  }
}

/**
 * Declares the same tests for each browser. `declare` gets the browser's name, and `show(words, check)`, which opens
 * the page for those words of the command. That fails if the page throws or loads anything.
 */
function inBrowsers(title, { run, at }, declare, names = ['Chromium', 'WebKit']) {
  const urls = new Map()
  function urlOf(given) {
    const words = Array.isArray(given) ? given : given.split(' ')
    if (!urls.has(String(words))) {
      const file = at(`page-${urls.size}.html`)
      const { status, stderr } = run(['flamegraph', ...words, '-o', file])
      assert.equal(status, 0, stderr)
      urls.set(String(words), pathToFileURL(file).href)
    }
    return urls.get(String(words))
  }

  for (const name of names) {
    describe(`${title}, in ${name}`, BROWSERS[name].needs(), () => {
      let page
      before(async () => {
        page = new Page(await BROWSERS[name].launch())
        await page.resize(...DESKTOP)
      })
      after(() => page?.browser.close())
      async function show(words, check, size) {
        await page.browser.open('about:blank')
        if (size) await page.resize(...size)
        try {
          await page.browser.open(urlOf(words))
          await page.ready()
          await page.run(() => addEventListener('error', ({ message }) => (globalThis.fault = message)))
          await check(page)
          assert.deepEqual([page.browser.faults.splice(0), await page.run(() => globalThis.fault ?? '')], [[], ''])
        } finally {
          if (size) await page.resize(...DESKTOP)
        }
      }
      declare(show, name)
    })
  }
}

module.exports = { frame, inBrowsers, row }
