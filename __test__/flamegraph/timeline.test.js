// The timeline, its stalls, and the graph in the order of time.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { recordedServer, recording, service, stacks } = require('../reader/fixtures.js')
const { fromStacks } = require('../v8/fixtures.js')
const { frame, inBrowsers } = require('./show.js')

const TIMER = 'processTimers@node:internal/timers#500'
const endsAt = step => ({ end_timestamp_ns: 1_800_000_000_000_000_000n + BigInt(step + 1) * 10_000_000n })
const ddSamples = [...Array(3).fill('Idle'), ...Array(9).fill(`${TIMER};slow@/app/a.js#1`), ...Array(8).fill('Idle')]
const period = { periodType: { type: 'wall', unit: 'nanoseconds' }, period: 1e7 }

const space = workspace({
  'server.pb': recordedServer(),
  'service.pb': service(),
  'dd.pb': stacks(
    ddSamples.map((stack, step) => [stack, [1, 1e7], endsAt(step)]),
    undefined,
    { ...period, timeNanos: 1_800_000_000_200_000_000n, durationNanos: 2e8 },
  ),
  'short.pb': recording({
    main: Array.from({ length: 4000 }, (_, at) => [`f${at % 2}@/app/a.js;leaf@/app/a.js`, 1, at + 1]),
  }),
  'huge.cpuprofile': JSON.stringify(
    fromStacks(
      Array.from({ length: 600_001 }, (_, at) => [at < 150_000 ? 'early' : 'late']),
      100,
    ),
  ),
})

/** Each frame of one row of the graph, with where it starts and ends as a part of the graph's width. */
async function rowOf(page, depth, scale) {
  const boxes = await page.each('.frame', box => [
    box.offsetTop / 19,
    box.textContent,
    box.offsetLeft,
    box.offsetWidth + 1,
  ])
  const { width: whole } = await page.box('#graph')
  const time = pixels => Math.round((scale * pixels) / whole / 10) * 10
  return boxes
    .filter(([row]) => row === depth)
    .map(([, name, left, width]) => `${name} ${time(left)}-${time(left + width)}`)
}

inBrowsers('the timeline', space, show => {
  test('has an axis, and tells busy from idle and from garbage collection', () =>
    show('server.pb', async page => {
      await page.choose('thread: main')
      const { x, width } = await page.box('#bars')
      assert.ok(Math.abs((await page.box(['#time-axis span', '300ms'])).x - (x + width / 2)) < 2)
      const heights = await page.each('#bars i', bar =>
        ['busy', 'collecting', 'idle'].map(part => parseInt(bar.style.getPropertyValue(`--${part}-top`))),
      )
      const barAt = milliseconds => heights[(milliseconds * heights.length) / 600]
      assert.deepEqual([110, 140, 400].map(barAt), [
        [100, 100, 100],
        [0, 100, 100],
        [0, 0, 100],
      ])
    }))

  test('marks the stalls that the command finds, and choosing one narrows the page to it', () =>
    show('server.pb', async page => {
      const { stalls } = JSON.parse(space.run('stalls --json server.pb').stdout)
      const marks = (await page.each('#stall-marks button', mark => mark.title)).reverse()
      assert.deepEqual(
        marks.map(title => title.split(' · ')[0]),
        stalls.map(({ duration, since }) => `${duration}ms at ${since && `${since}ms`}`),
      )
      assert.equal(marks[0], '200ms at 100ms · hash · main')
      await page.click('#stall-marks [title^="80ms"]')
      assert.deepEqual(
        [await page.value('#since'), await page.value('#until'), await page.text('#notes')],
        ['500', '580', 'Idle: 80ms, left out'],
      )
      await page.choose('200ms at')
      assert.equal(await page.text('#details'), 'all: 200ms (50.0%), self 0')
      assert.deepEqual(
        [await page.count(frame('resize')), await page.count('#stall-marks [aria-pressed=true]')],
        [0, 1],
      )
      await page.choose(`${stalls.length} stalls`)
      assert.equal(await page.text('#details'), 'all: 400ms (100.0%), self 0')
    }))

  test("a stall of dd-trace's is marked as an estimate, and its window holds all its samples and no other", () =>
    show('dd.pb', async page => {
      await page.choose('≈90ms at 30ms · slow')
      assert.deepEqual([await page.text('#details'), await page.text('#notes')], ['all: 90ms (100.0%), self 0', ''])
    }))

  test('shows what one thread did in the order of time', () =>
    show('server.pb', async page => {
      await page.press('t')
      assert.deepEqual(await rowOf(page, 2, 600), ['setUp 0-40', 'login 100-130', 'login 150-300', 'build 500-580'])
      await page.hover(frame('map'))
      assert.equal(await page.text('#details'), 'map: 20ms (5.0%), self 20ms; from 280ms for 20ms')
      await page.choose('200ms at')
      assert.deepEqual(await rowOf(page, 1, 200), [
        'processTimers 0-30',
        '(garbage collector) 30-50',
        'processTimers 50-200',
      ])
      assert.equal((await page.texts('#graph-axis span'))[0], '100ms')

      await page.type('#search', 'hash')
      await page.press('Enter Escape Enter')
      assert.equal(await page.text('#details'), 'hash: 130ms (32.5%), self 130ms; from 150ms for 130ms')
      await page.browser.go('Refresh').then(page.ready)
      assert.deepEqual(await rowOf(page, 3, 130), ['hash 0-130'])

      await page.click('#whole-time')
      await page.choose('thread: worker')
      assert.deepEqual(await rowOf(page, 1, 600), ['resize 40-200'])
    }))

  test('calls that are too short to draw are blocks, which lead into them', () =>
    show('short.pb', async page => {
      await page.click('#order')
      const covered = (await page.each('.block', block => block.getBoundingClientRect().width)).reduce(
        (sum, width) => sum + width,
      )
      assert.ok(covered > 0.95 * (await page.box('#graph')).width && (await page.count('.frame')) === 1)
      const { x, y, width } = await page.box('#graph')
      await page.browser.point([[x + width / 2, y + 28], 'down', 'up'])
      assert.ok(Math.abs((await page.value('#since')) - 1.9) < 0.1 && (await page.count('.block')) <= 2)
    }))

  test('is absent without times, and in steps past the most samples', async () => {
    await show('service.pb', async page =>
      assert.deepEqual([await page.isShown('#timeline'), await page.isShown('#order')], [false, false]),
    )
    await show('huge.cpuprofile -s samples', async page => {
      assert.deepEqual(
        [await page.isShown('#order'), /Too many samples/.test(await page.text('#notes'))],
        [false, true],
      )
      await page.type('#until', '20.1')
      await page.press('Enter')
      const totals = (await page.cells('#functions')).map(([own]) => own)
      assert.deepEqual([await page.value('#until'), totals], ['20', ['150,000', '50,000']])
    })
  })
})
