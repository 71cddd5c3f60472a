// The page adds up in the browser, so its numbers are held equal to those of the commands.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { Random } = require('../helpers/random.js')
const { launchChromium, needsChromium } = require('../helpers/tools.js')
const { arbitrary } = require('../reader/fixtures.js')
const { frame, fromStacks } = require('../v8/fixtures.js')
const { viewer } = require('./show.js')

const random = new Random(17)
// A plain count is printed in full.
const profile = () => arbitrary(random, { types: [['calls', 'count']], negative: false })
const withoutBareSamples = it =>
  Object.assign(it, { sample: it.sample.filter(sample => sample.locationId.length > 0) }).encode()
const timed = fromStacks(
  Array.from({ length: 400 }, (_, at) => [
    'main',
    ...random.list(3, () => frame(`f${random.below((1 + at / 80) | 0)}`, '/a.js')),
  ]),
  25_000,
)
const space = workspace({
  a: withoutBareSamples(profile()),
  b: withoutBareSamples(profile()),
  timed: JSON.stringify(timed),
})

const json = words => JSON.parse(space.run(`${words} --json -n all --by definition`).stdout)
const number = text => Number(text.replaceAll(',', ''))
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`
const sorted = rows => rows.map(String).sort()

describe("the page's numbers", needsChromium(), () => {
  const show = viewer(launchChromium, space)
  const table = async cells =>
    sorted(
      (await cells('#functions')).map(([own, ownShare, total, totalShare, name]) => [
        name,
        number(own),
        number(total),
        ownShare,
        totalShare,
      ]),
    )
  const top = (words, whole) =>
    sorted(
      json(`top ${words}`).rows.map(({ name, flat, cum }) => [
        name,
        flat,
        cum,
        percent(flat, whole),
        percent(cum, whole),
      ]),
    )

  test("are top's, also under a label", () =>
    show('a', async (page, { cells }) => {
      const { total } = json('top a')
      assert.deepEqual(await table(cells), top('a', total))
      await page.getByLabel('route').selectOption({ label: 'route: x' })
      assert.deepEqual(await table(cells), top('a --label route=x', total))
    }))

  test("are top's in a window that is dragged or typed", () =>
    show('timed -s samples', async (page, { cells }) => {
      const { x, y, width } = await page.locator('#bars').boundingBox()
      await page.mouse.move(x + 0.7 * width, y + 9)
      await page.mouse.down()
      await page.mouse.move(x + 0.2 * width, y + 9)
      await page.mouse.up()
      assert.deepEqual(
        [await page.inputValue('#since'), await page.inputValue('#until'), await table(cells)],
        ['2', '7', top('timed -s samples --since 2s --until 7s', 400)],
      )
      await page.fill('#until', '2.5')
      await page.press('#until', 'Enter')
      assert.deepEqual(await table(cells), top('timed -s samples --since 2s --until 2.5s', 400))
    }))

  test("are peek's", () =>
    show('a', async (page, { cells }) => {
      const { functions } = json('peek . a')
      assert.ok(functions.length > 8)
      for (const { name, file, callers, callees } of functions) {
        await page.locator(`#functions [title^="${name}\\a ${file ?? ''}"]`).click()
        const ours = await Promise.all(
          ['#callers', '#callees'].map(async side =>
            sorted((await cells(side)).map(([value, , other]) => [other, number(value)])),
          ),
        )
        assert.deepEqual(
          ours,
          [callers, callees].map(calls => sorted(calls.map(call => [call.name, call.value]))),
          name,
        )
      }
    }))

  for (const flags of ['', ' --normalize', ' --focus work1']) {
    test(`are those of diff${flags}`, () =>
      show(`--base a b${flags}`, async (page, { cells }) => {
        const rows = (await cells('#functions')).map(([before, after, own, total, name]) => [
          name,
          ...[own, total, before, after].map(number),
        ])
        const { rows: expected, change, baseTotal } = json(`diff a b${flags}`)
        assert.deepEqual(
          sorted(rows.filter(row => row[1] || row[2]).map(row => row.slice(0, 3))),
          sorted(expected.map(({ name, flat, cum }) => [name, flat, cum])),
        )
        assert.ok(
          rows.every(
            ([, own, , before, after], at) => own === after - before && own <= (rows[at - 1]?.[1] ?? Infinity),
          ),
          'sorted by growth',
        )
        assert.ok((await page.textContent('#details')).includes(`${percent(change, baseTotal)} of the base`))
      }))
  }
})
