// @ts-check
// From navigation to the first drawn flame graph in Chromium, beside speedscope on the same file, and then each redraw.
'use strict'

const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { launchChromium } = require('../../__test__/helpers/tools.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const SPEEDSCOPE = path.join(path.dirname(require.resolve('speedscope/package.json')), 'dist', 'release', 'index.html')

/**
 * Runs in the page. Sets the global `drawn` to a promise of the time of the first frame after `selector` appears.
 * @param {string} selector
 */
function whenDrawn(selector) {
  // @ts-expect-error The browser's globals have no types here.
  const { document, requestAnimationFrame } = globalThis
  const drawn = new Promise(resolve => {
    function look() {
      const hasAppeared = document.querySelector(selector) && /input/.test(document.title)
      requestAnimationFrame(hasAppeared ? () => resolve(performance.now()) : look)
    }
    look()
  })
  Object.assign(globalThis, { drawn })
}

/**
 * Runs in the page. Does one thing after another, and gives the milliseconds from each until its result is painted.
 * @returns {Promise<Record<string, number>>}
 */
async function timeRedraws() {
  // @ts-expect-error The browser's globals have no types here.
  const { document, requestAnimationFrame } = globalThis
  const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
  /** @param {string} id */
  const press = id => document.getElementById(id).click()
  /** @param {string} value */
  const type = value => Object.assign(document.getElementById('search'), { value }).dispatchEvent(new Event('input'))
  /** @param {() => unknown} act */
  async function time(act) {
    await painted()
    const start = performance.now()
    act()
    do await painted()
    while (document.getElementById('matched').textContent === 'Searching…')
    return performance.now() - start
  }
  const named = document.querySelectorAll('.frame:has(bdi)')
  const zoom = await time(() => named[named.length >> 1].click())
  const overview = await time(() => press('reset'))
  const search = await time(() => type('e'))
  const narrowSearch = await time(() => type('get'))
  type('')
  press('regexp')
  const pattern = await time(() => type('^(get|is).*e$'))
  type('')
  return { zoom, overview, search, narrowSearch, pattern, invert: await time(() => press('invert')) }
}

const REDRAWS = {
  zoom: 'a zoom',
  overview: 'back to the overview',
  search: 'a search for one letter',
  narrowSearch: 'a search for a word',
  pattern: 'a regular expression',
  invert: 'inverting',
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ files, rounds }) {
  const rows = []
  const browser = await launchChromium()
  const folder = scratch()
  const ours = path.join(folder, 'page.html')
  const loader = path.join(folder, 'load.js')
  /**
   * @param {string} url
   * @param {string} selector What is there once the graph is drawn.
   * @param {number} [size] The page's size in KB.
   */
  const contender = (url, selector, size) => async () => {
    const page = await browser.newPage()
    await page.addInitScript(whenDrawn, selector)
    await page.goto(url)
    const ms = await page.evaluate(() => Reflect.get(globalThis, 'drawn'))
    await page.close()
    return { ms, size, digest: 'drawn' }
  }
  for (const { name, file } of pprofInputs(files)) {
    execFileSync(process.execPath, [CLI, 'flamegraph', file, '--title', 'input', '-o', ours])
    // This is how speedscope's own command hands it a file.
    fs.writeFileSync(loader, `speedscope.loadFileFromBase64("input.pb", "${fs.readFileSync(file, 'base64')}")`)
    const contenders = {
      'pprof-format-native': contender(pathToFileURL(ours).href, '.frame', fs.statSync(ours).size / 1000),
      speedscope: contender(`${pathToFileURL(SPEEDSCOPE)}#localProfilePath=${loader}`, 'canvas'),
    }
    const metrics = { ms: { label: 'first drawn', unit: 'ms', target: 1 }, size: { label: 'size', unit: 'KB' } }
    rows.push(...(await compare({ input: name, operation: 'page', contenders, metrics, rounds })))

    async function redraw() {
      const page = await browser.newPage()
      await page.goto(pathToFileURL(ours).href)
      await page.waitForSelector('.frame')
      const times = await page.evaluate(timeRedraws)
      await page.close()
      return { ...times, digest: 'drawn' }
    }
    const redraws = Object.fromEntries(Object.entries(REDRAWS).map(([key, label]) => [key, { label, unit: 'ms' }]))
    const redrawers = { 'pprof-format-native': redraw }
    rows.push(...(await compare({ input: name, operation: 'redraw', contenders: redrawers, metrics: redraws, rounds })))
  }
  await browser.close()
  return rows
}

module.exports = { run }
