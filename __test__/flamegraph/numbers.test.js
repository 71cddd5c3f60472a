// The page adds up in the browser, so its numbers are held equal to those of the commands.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { Random } = require('../helpers/random.js')
const { arbitrary, recordedServer, stacks } = require('../reader/fixtures.js')
const { frame: callFrame, fromStacks } = require('../v8/fixtures.js')
const { inBrowsers } = require('./show.js')

const random = new Random(17)
// A plain count is printed in full.
const profile = () => arbitrary(random, { types: [['calls', 'count']], negative: false })
const withoutBareSamples = it =>
  Object.assign(it, { sample: it.sample.filter(sample => sample.locationId.length > 0) }).encode()
const timed = fromStacks(
  Array.from({ length: 400 }, (_, at) => [
    'main',
    ...random.list(3, () => callFrame(`f${random.below((1 + at / 80) | 0)}`, '/a.js')),
  ]),
  25_000,
)
/** As dd-trace writes it: a sample for every 10 ms of a minute, which has the time of its end. */
const ddTrace = Array.from({ length: 6000 }, (_, at) => {
  const labels = { end_timestamp_ns: 1_800_000_000_000_000_000n + BigInt(at + 1) * 10_000_000n }
  return [`main@/a.js#1;f${(at / 700) | 0}@/a.js#${2 + (at % 3)}`, [1, 1e7], labels]
})
const space = workspace({
  a: withoutBareSamples(profile()),
  b: withoutBareSamples(profile()),
  timed: JSON.stringify(timed),
  dd: stacks([...ddTrace, ['other threads', [1500, 0]]], undefined, {
    timeNanos: 1_800_000_060_000_000_000n,
    durationNanos: 6e10,
  }),
  server: recordedServer(),
  namesakes: stacks([
    ['handle@/a.js#3', [1, 1]],
    ['handle@/a.js#40', [1, 9]],
    ['handle@/b.js#7', [5, 2]],
    ['handle@/b.js#9', [1, 3]],
  ]),
})

const answers = new Map()
const output = words => answers.get(words) ?? answers.set(words, space.run(words).stdout).get(words)
const json = words => JSON.parse(output(`${words} --json -n all --by definition`))
const number = text => Number(text.replaceAll(',', ''))
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`
const sorted = rows => rows.map(String).sort()

const table = async page =>
  sorted(
    (await page.cells('#functions')).map(([own, ownShare, total, totalShare, name]) => [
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
const windowIn = async page => [await page.value('#since'), await page.value('#until')]

async function typeWindow(page, since, until) {
  await page.type('#since', since)
  await page.press('Tab')
  await page.type('#until', until)
  await page.press('Enter')
}

inBrowsers("the page's numbers", space, show => {
  test("are top's, also under a label", () =>
    show('a', async page => {
      const { total } = json('top a')
      assert.deepEqual(await table(page), top('a', total))
      await page.choose('route: x')
      assert.deepEqual(await table(page), top('a --label route=x', total))
    }))

  test("are top's in a window that is dragged or typed", () =>
    show('timed -s samples', async page => {
      const { x, y, width } = await page.box('#bars')
      await page.browser.point([[x + 0.7 * width, y + 9], 'down', [x + 0.2 * width, y + 9], 'up'])
      assert.deepEqual(
        [await windowIn(page), await table(page)],
        [['2', '7'], top('timed -s samples --since 2s --until 7s', 400)],
      )
      await typeWindow(page, '2', '2.53')
      assert.deepEqual(await table(page), top('timed -s samples --since 2s --until 2.53s', 400))
    }))

  test("are top's in a window that cuts a recording's samples, and for one thread", () =>
    show('server -s samples', async page => {
      const { total } = json('top server -s samples')
      await typeWindow(page, '115', '187')
      assert.deepEqual(await table(page), top('server -s samples --since 115ms --until 187ms', total))
      await page.choose('thread: main')
      assert.deepEqual(
        await table(page),
        top('server -s samples --since 115ms --until 187ms --label thread=main', total),
      )
    }))

  test('a window can be typed past the present one, and says what it leaves out for having no time', () =>
    show('dd -s samples', async page => {
      assert.equal(await page.text('#notes'), '')
      for (const window of [
        ['10', '20'],
        ['30', '40'],
        ['1', '5'],
      ]) {
        await typeWindow(page, ...window)
        const flags = `--since ${window[0]}s --until ${window[1]}s`
        assert.deepEqual([await windowIn(page), await table(page)], [window, top(`dd -s samples ${flags}`, 7500)])
      }
      assert.equal(await page.text('#notes'), 'Samples without a time: 1,500 (20.0%), left out')
    }))

  for (const [file, whole] of [
    ['timed', 400],
    ['dd', 7500],
  ]) {
    test(`a page of ${file} that is made with --since counts time as that flag does`, () =>
      show(`${file} -s samples --since 4s --until 9s --ignore ^f1$`, async page => {
        assert.deepEqual([await windowIn(page), (await page.texts('#time-axis span'))[0]], [['4', '9'], '4s'])
        await typeWindow(page, '5', '6.5')
        assert.deepEqual(await table(page), top(`${file} -s samples --since 5s --until 6.5s --ignore ^f1$`, whole))
      }))
  }

  test("a function's place is top's", () =>
    show('namesakes', async page => {
      for (const type of ['wall', 'samples']) {
        await page.choose(type)
        const places = await page.each('#functions .name', name => name.title.split('\n')[1])
        assert.deepEqual(
          places,
          json(`top namesakes -s ${type}`).rows.map(({ file, line }) => `${file}:${line}`),
        )
      }
    }))

  test("are peek's, and so are their percentages", () =>
    show('a', async page => {
      const { functions } = json('peek . a')
      assert.ok(functions.length > 8)
      const printed = output('peek . a -n all --by definition').split('\n\n').slice(1)
      for (const [at, { name, file, callers, callees }] of functions.entries()) {
        await page.click(`#functions [title^="${name}\\a ${file ?? ''}"]`)
        const shown = [await page.cells('#callers'), await page.cells('#callees')]
        assert.deepEqual(
          shown.map(rows => sorted(rows.map(([value, , other]) => [other, number(value)]))),
          [callers, callees].map(calls => sorted(calls.map(call => [call.name, call.value]))),
          name,
        )
        const shares = printed[at]
          .split('\n')
          .slice(2)
          .flatMap(line => /\S+%/.exec(line) ?? [])
        assert.deepEqual(
          shown.flat().map(([, share]) => share),
          shares,
          name,
        )
      }
    }))

  test("with only the project's code, are those of top with the rest hidden", () =>
    show('server -s samples', async page => {
      await page.click('#own')
      const hidden = top('server -s samples --hide ^node:|node_modules', json('top server -s samples').total)
      const shown = (await table(page)).map(row => row.replace('(outside your code)', '(garbage collector)'))
      assert.deepEqual(shown, hidden)
      assert.deepEqual((await page.texts('.frame')).sort(), [
        '(outside your code)',
        'all',
        'hash',
        'login',
        'resize',
        'setUp',
      ])
      assert.match(await page.text('#notes'), /Self includes/)
    }))

  test('idle time is left out, and the page says how much', async () => {
    await show('server', async page => {
      assert.deepEqual(
        [await page.text('#notes'), await page.text('#details')],
        ['Idle: 440ms, left out', 'all: 400ms (100.0%), self 0'],
      )
      await page.choose('thread: worker')
      assert.equal(await page.text('#notes'), 'Idle: 80ms, left out')
    })
    await show('server --idle', async page => {
      assert.deepEqual([await page.text('#notes'), await page.text('#details')], ['', 'all: 840ms (100.0%), self 0'])
    })
    await show('server --hide idle', async page =>
      assert.equal(await page.text('#details'), 'all: 400ms (100.0%), self 0'),
    )
  })

  for (const flags of ['', ' --normalize', ' --focus work1']) {
    test(`are those of diff${flags}`, () =>
      show(`--base a b${flags}`, async page => {
        const rows = (await page.cells('#functions')).map(([before, after, own, total, name]) => [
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
        assert.ok((await page.text('#details')).includes(`${percent(change, baseTotal)} of the base`))
      }))
  }
})
