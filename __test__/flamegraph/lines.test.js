// The hot lines of the selected function.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { workspace } = require('../cli/run.js')
const { recordedServer, stacks } = require('../reader/fixtures.js')
const { frame: callFrame, fromStacks } = require('../v8/fixtures.js')
const { frame, inBrowsers } = require('./show.js')

const MARKUP = '</script><script>document.title="run"</script>'

const hot = fromStacks(Array(10).fill([callFrame('work', 'hot.js')]))
hot.nodes[1].positionTicks = [
  { line: 3, ticks: 8 },
  { line: 5, ticks: 2 },
]
const at = milliseconds => ({ timestamp_ns: 1_800_000_000_000_000_000n + BigInt(milliseconds * 1e6) })

const space = workspace({
  'hot.cpuprofile': JSON.stringify(hot),
  'hot.js': `function work () {\n  secretSetup()\n  ${MARKUP}\n\n  finish()\n}\n`,
  'timed.pb': stacks([3, 3, 3, 5].map((line, index) => [`work@hot.js#${line}`, [1, 10], at(index)])),
  'server.pb': recordedServer(),
  'before.pb': stacks([
    ['work@hot.js#2', [1, 70]],
    ['work@hot.js#5', [1, 30]],
  ]),
  'after.pb': stacks([['work@hot.js#5', [1, 30]]]),
  'many.pb': stacks(Array.from({ length: 15 }, (_, index) => [`work@absent.js#${10 * index + 1}`, [1, 100 - index]])),
})

async function narrow(page, field, time) {
  await page.type(field, time)
  await page.press('Enter')
}

inBrowsers('hot lines', space, show => {
  test('have their source only when asked', async () => {
    await show('hot.cpuprofile', async page => {
      await page.click(frame('work'))
      assert.deepEqual(await page.cells('#lines'), [
        ['80µs', '80.0%', ':3', ''],
        ['20µs', '20.0%', ':5', ''],
      ])
      assert.ok(!fs.readFileSync(new URL(await page.run(() => location.href)), 'utf8').includes('secretSetup'))
    })
    await show('hot.cpuprofile --source', async page => {
      await page.click(frame('work'))
      const texts = (await page.cells('#lines')).map(row => row[3])
      assert.deepEqual(texts, ['  secretSetup()', `  ${MARKUP}`, '', '  finish()', '}'])
      assert.doesNotMatch((await page.text('#selection')) + (await page.text('#notes')), /found/)
    })
  })

  test('inside a window are exact where samples have their own lines, and else are marked', async () => {
    const values = async page => (await page.cells('#lines')).map(([value, , line]) => value + line)
    await show('timed.pb', async page => {
      await page.click(frame('work'))
      await narrow(page, '#since', '2')
      assert.deepEqual(await values(page), ['10ns:3', '10ns:5'])
    })
    await show('hot.cpuprofile', async page => {
      await page.click(frame('work'))
      await narrow(page, '#until', '0.05')
      assert.deepEqual(await values(page), ['≈40µs:3', '≈10µs:5'])
      assert.match(await page.text('#selection'), /These are estimates/)
    })
    await show('server.pb', async page => {
      await page.click(frame('hash'))
      assert.deepEqual(await values(page), ['30ms:3', '130ms:4'])
      await narrow(page, '#since', '200')
      assert.deepEqual(await values(page), ['≈80ms:4'])
    })
  })

  test("of a difference put only the next side's values beside the text", () =>
    show('--base before.pb after.pb --source', async page => {
      await page.click(frame('work'))
      const brief = async table => (await page.cells(table)).map(([value, , line, text]) => [value, line, text])
      assert.deepEqual(await brief('#lines'), [
        ['', ':4', ''],
        ['30ns', ':5', '  finish()'],
        ['', ':6', '}'],
      ])
      assert.deepEqual(await brief('#base-lines'), [
        ['70ns', ':2', ''],
        ['30ns', ':5', ''],
      ])
    }))

  test('say how many are not shown, and that no source was found', () =>
    show('many.pb --source', async page => {
      await page.click(frame('work'))
      assert.equal((await page.cells('#lines')).length, 12)
      assert.match(await page.text('#selection'), /3 more lines have 261ns.*The source of this file was not found/)
      assert.match(await page.text('#notes'), /No source was found/)
    }))
})
