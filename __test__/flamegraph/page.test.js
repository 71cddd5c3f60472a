'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { describe, test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { launchChromium, needsChromium } = require('../helpers/tools.js')
const { DEPTH, deep, service, stacks } = require('../reader/fixtures.js')
const { frame: callFrame, fromStacks } = require('../v8/fixtures.js')
const { viewer } = require('./show.js')

const MARKUP = [
  '</script><script>document.title="run"</script>',
  '<img src=x onerror="document.title=1">',
  '<!-- {{script}} $& &amp;',
]
const GO_NAME = 'github.com/example/some/long/module/internal/storage.(*Engine).Compact'
const chain = (length, name = 'f') => Array.from({ length }, (_, level) => `${name}${level}`)

const hot = fromStacks(Array(10).fill([callFrame('work', 'hot.js')]))
hot.nodes[1].positionTicks = [
  { line: 3, ticks: 8 },
  { line: 5, ticks: 2 },
]

const space = workspace({
  'service.pb': service(),
  'next.pb': stacks([
    ['main@/app/main.js;parse@/app/parse.js', [1, 900]],
    ['gc', [1, 50]],
  ]),
  'markup.pb': stacks(
    MARKUP.map(name => [[name], [1], { [MARKUP[1]]: name }]),
    [[MARKUP[0], MARKUP[1]]],
  ),
  'deep.pb': deep(),
  'tall.pb': stacks([
    [chain(150), [1, 500]],
    [chain(150, 'g'), [1, 499_000]],
    [
      [...chain(120, 'g'), 'needle'],
      [1, 1],
    ],
    ['needle@b.js', [1, 2]],
    [[...chain(60, 'h')], [1, 500_000]],
  ]),
  'names.pb': stacks([
    [[GO_NAME], [1, 20]],
    [['(program)'], [1, 1]],
    [
      ['programmer', 'operator()'],
      [1, 4],
    ],
    [['operator+'], [1, 25]],
    ['handle@a.js', [1, 30]],
    ['handle@b.js', [1, 20]],
  ]),
  'spans.pb': stacks(
    Array.from({ length: 60 }, (_, at) => ['f', [1, 1], { request: `r${at}`, 'span id': 7, route: `/${at % 2}` }]),
  ),
  'zero.pb': stacks([['f', [3, 0]]]),
  'empty.pb': stacks([]),
  'hot.cpuprofile': JSON.stringify(hot),
  'hot.js': `function work () {\n  secretSetup()\n  ${MARKUP[0]}\n\n  finish()\n}\n`,
})

describe('the flame graph', needsChromium(), () => {
  const show = viewer(launchChromium, space)
  const colour = box =>
    box.evaluate(element => globalThis.getComputedStyle(element).backgroundColor.match(/\d+/g).map(Number))
  const scrollTop = page => page.locator('main').evaluate(view => view.scrollTop)

  test("shows a frame's value, place and owner, and zooms", () =>
    show('service.pb', async (page, { frame }) => {
      const share = async name =>
        ((await frame(name).boundingBox()).width / (await frame('all').boundingBox()).width).toFixed(1)
      assert.deepEqual([await share('hash'), await share('map')], ['0.6', '0.3'])
      await frame('map').hover()
      assert.deepEqual(
        [await page.textContent('#details'), await page.textContent('#where')],
        ['map: 300ns (28.6%), self 300ns', '/app/node_modules/lodash/map.js:5 · lodash'],
      )
      assert.deepEqual(await page.locator('#legend li').allTextContents(), [
        '(project) 9.5%',
        '(runtime) 61.9%',
        'lodash 28.6%',
      ])
      const colours = await Promise.all(['main', 'hash', 'map', 'parse'].map(name => colour(frame(name))))
      assert.deepEqual(colours, [
        ...(await Promise.all([0, 1, 2].map(at => colour(page.locator('#legend .swatch').nth(at))))),
        colours[0],
      ])
      assert.equal(new Set(colours.map(String)).size, 3)
      await frame('parse').click()
      await frame('all').hover()
      assert.deepEqual(
        [await frame('hash').count(), await page.textContent('#selection h2'), await page.locator('.marked').count()],
        [0, 'parse', 2],
      )
    }))

  test('sorts the table, and inverts the graph', () =>
    show('service.pb', async (page, { frame, cells }) => {
      const names = async () => (await cells('#functions')).map(row => row.at(-1)).join()
      assert.equal(await names(), 'hash,map,parse,gc,main')
      await page.getByRole('button', { name: 'Total' }).click()
      assert.equal(await names(), 'main,hash,parse,map,gc')
      for (const expected of ['gc,hash,main,map,parse', 'parse,map,main,hash,gc']) {
        await page.getByRole('button', { name: 'Function' }).click()
        assert.equal(await names(), expected)
      }
      await page.click('#invert')
      const rows = await page
        .locator('.frame')
        .evaluateAll(boxes => boxes.map(box => `${box.offsetTop / 19} ${box.textContent}`))
      assert.deepEqual(rows, [
        '0 all',
        '1 hash',
        '2 main',
        '1 map',
        '2 parse',
        '3 parse',
        '4 main',
        '1 parse',
        '2 main',
        '1 gc',
      ])
      await frame('parse').click()
      assert.equal(await page.textContent('#details'), 'parse: 300ns (28.6%), self 0')
    }))

  test('searches for plain text, or on request a pattern, in names and files', () =>
    show('names.pb', async (page, { frame }) => {
      const found = async text => page.fill('#search', text).then(() => page.textContent('#matched'))
      assert.equal(await found('(program)'), '1 match · self 1.0% · total 1.0%')
      assert.equal(await found('operator()'), '1 match · self 4.0% · total 4.0%')
      assert.equal(await found('program'), '2 matches · self 1.0% · total 5.0%')
      assert.deepEqual(
        [await found('handle'), await found('B.js'), await found('^op')],
        ['2 matches · self 50.0% · total 50.0%', '1 match · self 20.0% · total 20.0%', 'No match'],
      )
      await page.click('#regexp')
      assert.deepEqual(
        [await found('^op'), await found('(')],
        ['2 matches · self 29.0% · total 29.0%', 'Not a valid regular expression'],
      )
      const [box, text] = [await frame(GO_NAME).boundingBox(), await frame(GO_NAME).locator('bdi').boundingBox()]
      assert.ok(text.x < box.x && text.x + text.width <= box.x + box.width, 'a long name shows its end')
    }))

  test('steps to matches that are too thin or too deep to see, and resets to the overview', () =>
    show('tall.pb', async (page, { frame }) => {
      for (const isInverted of [false, true]) {
        await page.fill('#search', 'needle')
        for (const number of [1, 2]) {
          await page.press('#search', 'Enter')
          const [box, view] = [await page.locator('.selected').boundingBox(), await page.locator('main').boundingBox()]
          assert.ok(box.width > 50 && box.y >= view.y && box.y < view.y + view.height)
          assert.deepEqual(
            [await page.textContent('.selected'), (await page.textContent('#matched')).slice(0, 6)],
            ['needle', `${number} of 2`],
          )
        }
        assert.equal((await scrollTop(page)) > 1000, !isInverted)
        await page.click('#reset')
        assert.deepEqual([await scrollTop(page), await frame('all').isVisible()], [0, true])
        await page.click('#invert')
      }
    }))

  test('a click after scrolling hits its frame, and moves nothing', () =>
    show('tall.pb', async (page, { frame }) => {
      for (const click of ['click', 'dblclick']) {
        await page.locator('main').evaluate(view => view.scrollTo(0, 1050))
        const { x, y } = await frame('h58').boundingBox()
        await page.mouse[click](x + 20, y + 8)
        await page.mouse.move(x + 21, y + 8)
        assert.deepEqual(
          [await page.textContent('#selection h2'), (await frame('h58').boundingBox()).y, await scrollTop(page)],
          ['h58', y, 1050],
        )
        assert.match(await page.textContent('#details'), /^h58: /)
        await page.keyboard.press('Escape')
      }
    }))

  test('works from the keyboard alone, and copies a name and place', () =>
    show(
      'service.pb',
      async (page, { frame }) => {
        const press = async keys => {
          for (const key of keys.split(' ')) await page.keyboard.press(key)
        }
        await press('ArrowDown ArrowDown ArrowRight')
        assert.deepEqual([await page.textContent('.selected'), await frame('hash').count()], ['parse', 1])
        await press('Enter c')
        assert.deepEqual(
          [await frame('hash').count(), await page.evaluate(() => navigator.clipboard.readText())],
          [0, 'parse /app/parse.js:10'],
        )
        await press('Escape / g c Enter Escape')
        assert.equal(await page.textContent('.selected'), 'gc')
        await press('/ Backspace Escape Tab Tab Tab Tab ArrowUp Enter')
        assert.equal(await page.textContent('#selection h2'), 'parse')
        await press('Tab Tab Tab Tab Enter')
        assert.equal(await page.textContent('#selection h2'), 'main')
      },
      { permissions: ['clipboard-read', 'clipboard-write'] },
    ))

  test('shows hot lines, with their source only when asked', async () => {
    await show('hot.cpuprofile', async (page, { frame, cells }) => {
      await frame('work').click()
      assert.deepEqual(await cells('#lines'), [
        ['80µs', '80.0%', ':3', ''],
        ['20µs', '20.0%', ':5', ''],
      ])
      assert.ok(!fs.readFileSync(space.at('page.html'), 'utf8').includes('secretSetup'))
    })
    await show('hot.cpuprofile --source', async (page, { frame, cells }) => {
      await frame('work').click()
      assert.deepEqual(
        (await cells('#lines')).map(row => row[3]),
        ['  secretSetup()', `  ${MARKUP[0]}`, '', '  finish()', '}'],
      )
    })
  })

  test('offers the labels that group samples, and no others', () =>
    show('spans.pb', async page => {
      assert.deepEqual(await page.locator('#labels option').allTextContents(), ['route: all', 'route: /0', 'route: /1'])
      assert.equal(await page.isVisible('#timeline'), false)
    }))

  test('a difference stays red and blue in a search, and names its filter', async () => {
    await show('--base service.pb next.pb', async (page, { frame }) => {
      const tints = () =>
        Promise.all(
          ['parse', 'hash', 'gc'].map(name => colour(frame(name)).then(([red, , blue]) => Math.sign(red - blue))),
        )
      assert.deepEqual(await tints(), [1, -1, 0])
      await page.fill('#search', 'parse')
      assert.deepEqual(
        [await tints(), await page.textContent('#matched')],
        [[1, -1, 0], '2 matches · self +800ns · total 400ns → 900ns, +500ns (+47.6% of the base)'],
      )
    })
    await show('--base service.pb next.pb --focus parse', async page => {
      assert.deepEqual(
        [await page.textContent('#notes'), await page.textContent('#details')],
        ['Filtered: focus /parse/', 'all: 400ns → 900ns, +500ns (+47.6% of the base), self 0'],
      )
    })
  })

  test('fits 400 px, and is dark in dark mode', () =>
    show(
      'hot.cpuprofile --source',
      async (page, { frame }) => {
        await frame('work').click()
        assert.equal(await page.evaluate(() => globalThis.document.documentElement.scrollWidth), 400)
        for (const part of ['#search', '#bars', 'main', '#selection h2', '#copy']) {
          const { x, y, width } = await page.locator(part).boundingBox()
          assert.ok(x >= 0 && x + width <= 400 && y < 700, part)
        }
        assert.ok(Math.max(...(await colour(page.locator('body')))) < 40)
      },
      { viewport: { width: 400, height: 700 }, colorScheme: 'dark' },
    ))

  test('shows markup as text', () =>
    show(['markup.pb', '--title', MARKUP[1], '--focus', '</script>|.'], async (page, { frame }) => {
      for (const name of MARKUP) await frame(name).hover()
      await frame(MARKUP[1]).click()
      assert.deepEqual(
        [await page.title(), await page.locator('img').count(), await page.textContent('#selection h2')],
        [MARKUP[1], 0, MARKUP[1]],
      )
    }))

  test('scrolls to the end of a stack 30,000 frames deep, either way up', () =>
    show('deep.pb', async (page, { frame }) => {
      for (const [name, own] of [
        [`f${DEPTH - 1}`, '7ns'],
        ['f0', '0'],
      ]) {
        await page.locator('main').evaluate(view => view.scrollTo(0, view.scrollHeight))
        await frame(name).click()
        assert.equal(await page.textContent('#details'), `${name}: 7ns (100.0%), self ${own}`)
        assert.ok((await page.locator('.frame').count()) < 200)
        await page.click('#invert')
      }
    }))

  test('opens on a type that has data, or says that there is none', async () => {
    await show('zero.pb', async page =>
      assert.deepEqual(
        [await page.inputValue('#sample-type'), await page.textContent('#notes')],
        ['samples', 'wall is all zero, so the page opens on samples'],
      ),
    )
    await show('empty.pb', async page => assert.match(await page.textContent('#graph'), /No sample/))
  })

  test('takes any fragment', () =>
    show('service.pb', async (page, { ready }) => {
      for (const fragment of [
        'zoom=1e9&frame=-1&function=length',
        'inverted=1&zoom=2.99&function=1.5&sort=<b>',
        'window=1-x&type=%&label.route=no&zoom=length',
      ]) {
        await page.goto(`${page.url().split('#')[0]}#${fragment}`)
        await page.reload().then(ready)
        assert.equal(await page.locator('.frame').first().textContent(), 'all')
      }
    }))
})
