// The few things that a test does to a browser, in one form for all three. Pointer and keys are the browser's real ones.
//
// A pointer step is `[x, y]`, `'down'` or `'up'`. A chord is a key's name, or several joined by `+`.
'use strict'

const { launchFirefox } = require('./firefox.js')
const { launchChromium, needsChromium, needsFirefox, needsWebKit } = require('./tools.js')
const { launchWebKit } = require('./webkit.js')

const keysOf = chord => (chord.length === 1 ? [chord] : chord.split('+'))

async function inChromium() {
  const browser = await launchChromium()
  const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] })
  const faults = []
  page.on('pageerror', error => faults.push(error.message))
  page.on('request', request => /^(file|data|about|blob):/.test(request.url()) || faults.push(request.url()))
  return {
    faults,
    open: url => page.goto(url),
    go: way => ({ Back: () => page.goBack(), Forward: () => page.goForward(), Refresh: () => page.reload() })[way](),
    run: source => page.evaluate(source),
    resize: (width, height) => page.setViewportSize({ width, height }),
    setDark: isDark => page.emulateMedia({ colorScheme: isDark ? 'dark' : 'light' }),
    async point(steps) {
      let clickCount = 0
      for (const step of steps) {
        if (step === 'down') clickCount++
        await (Array.isArray(step) ? page.mouse.move(...step) : page.mouse[step]({ clickCount }))
      }
    },
    async press(chords) {
      for (const chord of chords) await (chord.length === 1 ? page.keyboard.type(chord) : page.keyboard.press(chord))
    },
    close: () => browser.close(),
  }
}

/** WebDriver's codes for the keys that are no letter. */
const KEY_CODES = {
  Backspace: '\ue003',
  Tab: '\ue004',
  Enter: '\ue006',
  Shift: '\ue008',
  Escape: '\ue00c',
  ArrowLeft: '\ue012',
  ArrowUp: '\ue013',
  ArrowRight: '\ue014',
  ArrowDown: '\ue015',
}

function throughWebDriver({ send, close }) {
  const run = source => send('ExecuteScript', { script: `return ${source}`, args: [] })
  // A browser may answer before the page has had the events.
  const perform = async (type, actions) => {
    await send('PerformActions', { actions: [{ type, id: type, actions }] })
    await run('new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))')
  }
  const toPointerAction = step =>
    Array.isArray(step)
      ? { type: 'pointerMove', x: Math.round(step[0]), y: Math.round(step[1]) }
      : { type: step === 'down' ? 'pointerDown' : 'pointerUp', button: 0 }
  function toKeyActions(chord) {
    const values = keysOf(chord).map(key => KEY_CODES[key] ?? key)
    return [
      ...values.map(value => ({ type: 'keyDown', value })),
      ...values.reverse().map(value => ({ type: 'keyUp', value })),
    ]
  }
  return {
    faults: [],
    open: url => send('Navigate', { url }),
    go: send,
    run,
    async resize(width, height) {
      const [frameWidth, frameHeight] = await run('[outerWidth - innerWidth, outerHeight - innerHeight]')
      await send('SetWindowRect', { width: width + frameWidth, height: height + frameHeight })
    },
    point: steps => perform('pointer', steps.map(toPointerAction)),
    press: chords => perform('key', chords.flatMap(toKeyActions)),
    close,
  }
}

const BROWSERS = {
  Chromium: { launch: inChromium, needs: needsChromium },
  WebKit: { launch: () => launchWebKit().then(throughWebDriver), needs: needsWebKit },
  Firefox: { launch: () => launchFirefox().then(throughWebDriver), needs: needsFirefox },
}

module.exports = { BROWSERS }
