// The graph, its colours, its keys, and small screens.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { DEPTH, deep, recordedServer, service, stacks } = require('../reader/fixtures.js')
const { frame, inBrowsers } = require('./show.js')

const MARKUP = [
  '</script><script>document.title="run"</script>',
  '<img src=x onerror="document.title=1">',
  '<!-- {{script}} $& &amp;',
]
const GO_NAME = 'example.com/some/long/module/internal/storage.(*Engine).Compact'
const ENDPOINT = 'GET /api/v2/customers/:customerId/orders/:orderId/attachments'
const chain = (length, name) => Array.from({ length }, (_, level) => `${name}${level}`)

const space = workspace({
  'service.pb': service(),
  'server.pb': recordedServer(),
  'markup.pb': stacks(
    MARKUP.map(name => [[name], [1], { [MARKUP[1]]: name }]),
    [[MARKUP[0], MARKUP[1]]],
  ),
  'deep.pb': deep(),
  'tall.pb': stacks([
    [chain(150, 'g'), [1, 500]],
    [chain(60, 'h'), [1, 500]],
  ]),
  'go.pb': stacks([
    [
      ['runtime.main@/usr/local/go/src/runtime/proc.go', `${GO_NAME}@/src/storage/engine.go`],
      [1, 20],
    ],
    ['runtime.gcDrain@/usr/local/go/src/runtime/mgcmark.go', [1, 80]],
  ]),
  'spans.pb': stacks(
    Array.from({ length: 60 }, (_, at) => [
      'f',
      [1, 1],
      { request: `r${at}`, 'span id': 7, route: at % 2 ? ENDPOINT : '/' },
    ]),
  ),
  'thin.pb': stacks([
    ['thin@/app/a.js', [1, 1]],
    ['wide', [1, 99]],
  ]),
  'zero.pb': stacks([['f', [3, 0]]]),
  'empty.pb': stacks([]),
})

/** Whether all of an element's text is within it, and it within the window. */
const isWhole = (page, target) =>
  page.first(target, element => {
    const { left, right } = element.getBoundingClientRect()
    return (
      element.scrollWidth <= element.clientWidth &&
      element.scrollHeight <= element.clientHeight &&
      left >= 0 &&
      right <= innerWidth
    )
  })

inBrowsers('the flame graph', space, (show, browser) => {
  test("shows a frame's value, place and owner, and zooms", () =>
    show('service.pb', async page => {
      const share = async name =>
        ((await page.box(frame(name))).width / (await page.box(frame('all'))).width).toFixed(1)
      assert.deepEqual([await share('hash'), await share('map')], ['0.6', '0.3'])
      await page.hover(frame('map'))
      assert.deepEqual(
        [await page.text('#details'), await page.text('#where')],
        ['map: 300ns (28.6%), self 300ns', '/app/node_modules/lodash/map.js:5 · lodash'],
      )
      assert.deepEqual(await page.texts('#legend li'), ['(project) 9.5%', '(runtime) 61.9%', 'lodash 28.6%'])
      const colours = []
      for (const [at, name] of ['main', 'hash', 'map'].entries()) {
        colours.push(await page.colour(frame(name)))
        assert.deepEqual(colours[at], await page.colour(`#legend li:nth-child(${at + 1}) .swatch`))
      }
      assert.equal(new Set(colours.map(String)).size, 3)
      await page.click(frame('parse'))
      await page.hover(frame('all'))
      assert.deepEqual(
        [await page.count(frame('hash')), await page.text('#selection h2'), await page.count('.marked')],
        [0, 'parse', 2],
      )
    }))

  test("colours Go's runtime as the runtime, and shows the end of a long name", () =>
    show('go.pb', async page => {
      assert.deepEqual(await page.texts('#legend li'), ['(project) 20.0%', '(runtime) 80.0%'])
      const [box, text] = [await page.box(frame(GO_NAME)), await page.box(['.frame bdi', GO_NAME])]
      assert.ok(text.x < box.x && text.right <= box.right)
    }))

  test('sorts the table, and inverts the graph', () =>
    show('service.pb', async page => {
      const names = async () => (await page.cells('#functions')).map(row => row.at(-1)).join()
      assert.equal(await names(), 'hash,map,parse,gc,main')
      await page.click(['th button', 'Total'])
      assert.equal(await names(), 'main,hash,parse,map,gc')
      for (const expected of ['gc,hash,main,map,parse', 'parse,map,main,hash,gc']) {
        await page.click(['th button', 'Function'])
        assert.equal(await names(), expected)
      }
      await page.click('#invert')
      const rows = await page.each('.frame', box => `${box.offsetTop / 19} ${box.textContent}`)
      assert.equal(rows.join(), '0 all,1 hash,2 main,1 map,2 parse,3 parse,4 main,1 parse,2 main,1 gc')
      await page.click(frame('parse'))
      assert.equal(await page.text('#details'), 'parse: 300ns (28.6%), self 0')
    }))

  test('a frame that is too narrow for its name has its colour, and can be pointed at', () =>
    show('thin.pb', async page => {
      const pixel = await page.first('#slivers', canvas =>
        [...canvas.getContext('2d').getImageData(2, 8, 1, 1).data].slice(0, 3),
      )
      const expected = await page.colour('#legend .swatch')
      assert.ok(
        pixel.every((part, at) => Math.abs(part - expected[at]) <= 1),
        `${pixel} is not ${expected}`,
      )
      const { x, y } = await page.box('#graph')
      await page.browser.point([[x + 3, y + 28]])
      assert.equal(await page.text('#details'), 'thin: 1ns (1.0%), self 1ns')
      await page.browser.point(['down', 'up'])
      assert.deepEqual(await page.texts('.frame'), ['all', 'thin'])
    }))

  test('a click after scrolling hits its frame, and moves nothing', () =>
    show('tall.pb', async page => {
      for (const [offset, steps] of [
        [20, ['down', 'up']],
        [60, ['down', 'up', 'down', 'up']],
      ]) {
        await page.scroll('main', 1050)
        const { x, y } = await page.box(frame('h58'))
        await page.browser.point([[x + offset, y + 8], ...steps, [x + offset + 1, y + 8]])
        assert.deepEqual(
          [await page.text('#selection h2'), (await page.box(frame('h58'))).y, await page.scrollTop('main')],
          ['h58', y, 1050],
        )
        assert.match(await page.text('#details'), /^h58: /)
        await page.press('Escape')
      }
    }))

  test('works from the keyboard alone, and copies a name and place', () =>
    show('service.pb', async page => {
      await page.press('ArrowDown ArrowDown ArrowRight')
      assert.deepEqual([await page.text('.selected'), await page.count(frame('hash'))], ['parse', 1])
      await page.press('Enter c')
      assert.deepEqual([await page.count(frame('hash')), await page.text('#copy')], [0, 'Copied'])
      // Only Chromium lets a test read the clipboard.
      if (browser === 'Chromium')
        assert.equal(await page.run(() => navigator.clipboard.readText()), 'parse /app/parse.js:10')
      await page.press('Escape / g c Enter Escape')
      assert.equal(await page.text('.selected'), 'gc')
      await page.press('/ Backspace Escape Tab Tab Tab Tab ArrowUp Enter')
      assert.equal(await page.text('#selection h2'), 'parse')
      await page.press('Tab Tab Tab Tab Enter')
      assert.equal(await page.text('#selection h2'), 'main')
    }))

  test('offers the labels that group samples, and no others', () =>
    show('spans.pb', async page =>
      assert.deepEqual(await page.texts('#labels option'), ['route: all', 'route: /', `route: ${ENDPOINT}`]),
    ))

  test('names the filter of a difference', () =>
    show('--base service.pb service.pb --focus parse', async page => {
      assert.deepEqual(
        [await page.text('#notes'), await page.text('#details')],
        ['Filtered: focus /parse/', 'all: 400ns → 400ns, 0 (0.0% of the base), self 0'],
      )
    }))

  // WebKit's window cannot be made as narrow as a phone.
  const upright = browser === 'Chromium' ? [400, 700] : [600, 700]

  for (const size of [[1000, 720], upright]) {
    test(`at ${size[0]} px, neither a long label nor the count of matches is cut off`, () =>
      show(
        'spans.pb',
        async page => {
          await page.choose('route: GET')
          await page.type('#search', 'f')
          assert.deepEqual([await isWhole(page, '#matched'), await isWhole(page, '#notes')], [true, true])
          assert.equal(await page.text('#notes'), `route: ${ENDPOINT}`)
          assert.ok((await page.box('#labels select')).width > 350)
        },
        size,
      ))
  }

  for (const [name, size, leastShare] of [
    ['upright', upright, 0.25],
    ['sideways', [667, 375], 0.6],
    ['sideways', [844, 340], 0.6],
  ]) {
    test(`on a phone of ${size.join(' × ')}, held ${name}, there is room for the graph`, () =>
      show(
        'server.pb',
        async page => {
          await page.click(frame('login'))
          assert.equal(await page.run(() => document.documentElement.scrollWidth), size[0])
          for (const part of ['#search', '#bars', '#stall', 'main', '#selection h2', '#copy']) {
            const { left, right, top } = await page.box(part)
            assert.ok(left >= 0 && right <= size[0] && top < size[1], part)
          }
          const { height } = await page.box('main')
          assert.ok(height > leastShare * size[1], `the graph has ${height} px`)
        },
        size,
      ))
  }

  test('is dark in dark mode', { skip: browser !== 'Chromium' && 'only Chromium can be told to be dark' }, () =>
    show('service.pb', async page => {
      await page.browser.setDark(true)
      assert.ok(Math.max(...(await page.colour('body'))) < 40)
      await page.browser.setDark(false)
    }),
  )

  test('shows markup as text', () =>
    show(['markup.pb', '--title', MARKUP[1], '--focus', '</script>|.'], async page => {
      for (const name of MARKUP) await page.hover(frame(name))
      await page.click(frame(MARKUP[1]))
      assert.deepEqual(
        [await page.run(() => document.title), await page.count('img'), await page.text('#selection h2')],
        [MARKUP[1], 0, MARKUP[1]],
      )
    }))

  test('scrolls to the end of a stack 30,000 frames deep, either way up', () =>
    show('deep.pb', async page => {
      for (const [name, own] of [
        [`f${DEPTH - 1}`, '7ns'],
        ['f0', '0'],
      ]) {
        await page.scroll('main', 19 * DEPTH)
        await page.click(frame(name))
        assert.equal(await page.text('#details'), `${name}: 7ns (100.0%), self ${own}`)
        assert.ok((await page.count('.frame')) < 200)
        await page.click('#invert')
      }
    }))

  test('opens on a type that has data, or says that there is none', async () => {
    await show('zero.pb', async page =>
      assert.deepEqual(
        [await page.value('#sample-type'), await page.text('#notes')],
        ['samples', 'wall is all zero, so the page opens on samples'],
      ),
    )
    await show('empty.pb', async page => assert.match(await page.text('#graph'), /No sample/))
  })

  test('takes any fragment', async () => {
    const fragments = [
      'zoom=1e9&frame=-1&function=length&thread=length',
      'inverted=1&zoom=2.99&function=1.5&sort=<b>&own=1',
      'window=1-x&type=%&label.route=no&zoom=length',
      'ordered=1&zoom=3.1e9&frame=-1.-1&thread=7&window=0-0.0000001',
      'ordered=1&own=1&zoom=x&window=100-100.000001',
    ]
    for (const file of ['service.pb', 'server.pb']) {
      await show(file, async page => {
        for (const fragment of fragments) {
          await page.run(hash => void (location.hash = hash), fragment)
          await page.browser.go('Refresh').then(page.ready)
          assert.equal(await page.count(frame('all')), 1, fragment)
        }
      })
    }
  })
})
