// Finding functions in the page.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { service, stacks } = require('../reader/fixtures.js')
const { frame, inBrowsers, row } = require('./show.js')

const chain = (length, name = 'f') => Array.from({ length }, (_, level) => `${name}${level}`)
const ANONYMOUS = '(anonymous a.js:1:2)'

const space = workspace({
  'service.pb': service(),
  'next.pb': stacks([
    ['main@/app/main.js;parse@/app/parse.js', [1, 900]],
    ['gc', [1, 50]],
  ]),
  'names.pb': stacks([
    [`${ANONYMOUS}@/app/a.js#1`, [1, 19]],
    [`${'a'.repeat(60)}!`, [1, 1]],
    ['(program)', [1, 1]],
    ['programmer;operator()', [1, 4]],
    ['operator+', [1, 25]],
    ['handle@/app/a.js#1', [1, 30]],
    ['handle@/app/a.jsx#10', [1, 20]],
  ]),
  'tall.pb': stacks([
    [chain(150), [1, 500]],
    [chain(150, 'g'), [1, 499_000]],
    [
      [...chain(120, 'g'), 'needle'],
      [1, 1],
    ],
    ['needle@b.js', [1, 2]],
    [chain(60, 'h'), [1, 500_000]],
  ]),
  // The widest inverted frame of `flush` is neither its own time, nor below its widest upright frame.
  'writes.pb': stacks([
    ['a;flush', [1, 31]],
    ['a;flush;copy', [1, 1200]],
    ['b;flush;write', [1, 1000]],
    ['c;flush;write', [1, 1000]],
  ]),
  'rows.pb': stacks(Array.from({ length: 300 }, (_, at) => [`f${at}`, [1, 1000 - at]])),
})

const finds = (page, text, expected) =>
  page.paste('#search', text).then(() => page.shows(() => page.text('#matched'), expected))

inBrowsers('the search', space, show => {
  test('takes plain text, or on request a pattern, in names and files', () =>
    show('names.pb', async page => {
      await finds(page, '(program)', '1 match · self 1.0% · total 1.0%')
      await finds(page, 'operator()', '1 match · self 4.0% · total 4.0%')
      await finds(page, 'program', '2 matches · self 1.0% · total 5.0%')
      await finds(page, 'handle', '2 matches · self 50.0% · total 50.0%')
      await finds(page, 'A.jsx', '1 match · self 20.0% · total 20.0%')
      await finds(page, '^op', 'No match')
      await page.click('#regexp')
      await finds(page, '^op', '2 matches · self 29.0% · total 29.0%')
      await finds(page, '(', 'Not a valid regular expression')
    }))

  test('takes a name as the page shows or copies it, also when patterns are on', () =>
    show('names.pb', async page => {
      for (const mode of ['plain', 'patterns']) {
        for (const text of ['handle /app/a.js:1', 'handle\ta.js ', 'handle /app/a.js:1 · (project)']) {
          await finds(page, text, '1 match · self 30.0% · total 30.0%')
        }
        for (const text of [ANONYMOUS, `${ANONYMOUS} /app/a.js:1`])
          await finds(page, text, '1 match · self 19.0% · total 19.0%')
        await finds(page, '/app/a.jsx', '1 match · self 20.0% · total 20.0%')
        if (mode === 'plain') await page.click('#regexp')
      }
    }))

  test('stops a pattern that would run for ever, and the page goes on working', () =>
    show('names.pb', async page => {
      await page.click('#regexp')
      await page.paste('#search', '^(a+)+$')
      await page.click('#invert')
      assert.equal(await page.first('#invert', button => button.ariaPressed), 'true')
      // WebKit gives up by itself, as if nothing had matched.
      await page.shows(async () => /takes too long|No match/.test(await page.text('#matched')), true)
      await finds(page, '^a+!', '1 match · self 1.0% · total 1.0%')
    }))

  test('colours its matches, and in a difference keeps red and blue', async () => {
    await show('service.pb', async page => {
      await page.type('#search', 'hash')
      const [match, ...owners] = await page.each('#legend .swatch', swatch => getComputedStyle(swatch).backgroundColor)
      assert.ok(!owners.includes(match))
      assert.equal(await page.first(frame('hash'), box => getComputedStyle(box).backgroundColor), match)
    })
    await show('--base service.pb next.pb', async page => {
      await finds(page, 'parse', '2 matches · self +800ns · total 400ns → 900ns, +500ns (+47.6% of the base)')
      const tints = []
      for (const name of ['parse', 'hash', 'gc'])
        tints.push(await page.colour(frame(name)).then(([red, , blue]) => Math.sign(red - blue)))
      assert.deepEqual(tints, [1, -1, 0])
    })
  })

  test('steps to matches that are too thin or too deep to see, and resets to the overview', () =>
    show('tall.pb', async page => {
      for (const isInverted of [false, true]) {
        await page.type('#search', 'needle')
        for (const number of [1, 2]) {
          await page.press('Enter')
          const [box, view] = [await page.box('.selected'), await page.box('main')]
          assert.ok(box.width > 50 && box.y >= view.y && box.y < view.y + view.height)
          assert.deepEqual(
            [await page.text('.selected'), (await page.text('#matched')).slice(0, 6)],
            ['needle', `${number} of 2`],
          )
        }
        assert.equal((await page.scrollTop('main')) > 1000, !isInverted)
        await page.click('#reset')
        assert.deepEqual([await page.scrollTop('main'), await page.count(frame('all'))], [0, 1])
        await page.click('#invert')
      }
    }))

  test("in the inverted graph, goes to a function's widest frame, as Show does", () =>
    show('writes.pb', async page => {
      const widest = 'flush: 2µs (61.9%), self 0'
      await page.click('#invert')
      await page.click(row('flush'))
      await page.click('#locate')
      assert.equal(await page.text('#details'), widest)
      await page.click('#deselect')
      await page.type('#search', 'flush')
      await page.press('Enter')
      assert.equal(await page.text('#details'), widest)
    }))

  test('the table grows when it is scrolled to its end', () =>
    show('rows.pb', async page => {
      assert.equal(await page.text('#more'), '260 more')
      await page.scroll('#functions', 5000)
      await page.shows(() => page.text('#more'), '140 more')
    }))

  test('the table goes back to its top when its rows change, and only then', () =>
    show('rows.pb', async page => {
      await page.click(row('f30'))
      const scrolled = await page.scrollTop('#functions')
      await page.press('ArrowDown Enter')
      assert.ok(scrolled > 300 && (await page.scrollTop('#functions')) >= scrolled)
      await page.paste('#search', 'f1')
      assert.equal(await page.scrollTop('#functions'), 0)
    }))
})
