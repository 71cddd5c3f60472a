'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { compare, compareAsync, diff, diffAsync } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { Random } = require('../helpers/random.js')
const { frame, fromStacks } = require('../v8/fixtures.js')
const { stacks } = require('./fixtures.js')

/** Each entry is a frame and its number of samples of 1 ms. */
const run = entries => stacks(entries.map(([name, count]) => [[name], [count, count * 1e6]]))
const five = profile => Array(5).fill(profile)
const WORK = [600, 450, 300, 200, 150, 100, 80, 60, 40, 20]

/** A busy machine: each run has its own speed, each function its own luck, and sampling adds its noise. */
function noisyRun(random, planted) {
  const normal = () =>
    Math.sqrt(-2 * Math.log((1 + random.below(1e6)) / 1e6)) * Math.cos((2 * Math.PI * random.below(1e6)) / 1e6)
  const speed = Math.exp(0.08 * normal())
  const counts = WORK.map((work, at) => (work + (at === planted ? 400 : 0)) * speed * Math.exp(0.05 * normal()))
  return run([
    ...counts.map((count, at) => [`f${at}@/app/a.js#${at + 1}`, Math.round(count + Math.sqrt(count) * normal())]),
    ['(idle)', random.below(5000)],
  ])
}

test('with five noisy runs a side, few alarms are false and a regression of 20% is named', () => {
  const random = new Random(16)
  const side = planted => Array.from({ length: 5 }, () => noisyRun(random, planted))
  let [alarms, named] = [0, 0]
  for (let trial = 0; trial < 200; trial++) {
    alarms += compare(side(), side()).regressed
    const [first] = compare(side(), side(trial % WORK.length)).rows
    named += first.regressed && first.name === `f${trial % WORK.length}`
  }
  assert.ok(alarms <= 10 && named >= 190, `${alarms} false alarms and ${named} named, of 200`)
})

test('judges the total too, and leaves out idle time', async () => {
  const spread = count => Buffer.from(Array.from({ length: 20 }, (_, at) => `main;f${at} ${count}\n`).join(''))
  const doubled = await compareAsync([spread(100)], [spread(200)], { failAbove: 0.1 })
  assert.deepEqual(
    [doubled.regressed, doubled.total.change, doubled.rows.some(row => row.regressed)],
    [true, 2000, false],
  )
  assert.equal(compare([spread(100)], [spread(200)], { normalize: true }).regressed, false)
  const idle = compare(
    five(
      run([
        ['f', 9000],
        ['(idle)', 100],
      ]),
    ),
    five(
      run([
        ['f', 9000],
        ['(idle)', 90000],
      ]),
    ),
  )
  assert.deepEqual([idle.regressed, idle.total.change, idle.rows.length, idle.warnings], [false, 0, 1, []])
})

test('follows a function whose line or checkout moved, and keeps namesakes apart', () => {
  const callbacks = (folder, lines, counts) =>
    fromStacks(
      lines.flatMap((line, at) => Array(counts[at]).fill([frame('', `file://${folder}/src/app.js`, line, 13)])),
    )
  const changes = (base, next) =>
    compare(five(base), five(next))
      .rows.filter(row => row.change !== 0)
      .map(row => [row.name, row.file, row.regressed])
  assert.deepEqual(changes(callbacks('/ci/1', [9, 10], [300, 700]), callbacks('/ci/2/x', [10, 11], [300, 700])), [])
  assert.deepEqual(changes(callbacks('/a', [9, 10], [300, 700]), callbacks('/b', [10, 11], [300, 1400])), [
    ['(anonymous app.js:12:14)', '/b/src/app.js', true],
  ])
  const tree = (root, users, orders) =>
    run([
      [`get@${root}/users/index.js#1`, users],
      [`get@${root}/orders/index.js#1`, orders],
      [`f@${root}/node_modules/p/a.js`, 500],
    ])
  assert.deepEqual(changes(tree('/a', 900, 300), tree('/b', 300, 900)), [
    ['get', '/b/orders/index.js', true],
    ['get', '/b/users/index.js', false],
  ])
  assert.deepEqual(changes(run([['(anonymous:L#3:C#7)@/a.js', 900]]), run([['(anonymous:L#4:C#7)@/a.js', 900]])), [])
})

test('says when there is too little to tell', () => {
  const few = compare(five(run([['f', 10]])), five(run([['f', 12]])))
  assert.deepEqual([few.regressed, /too few samples/.test(few.warnings)], [false, true])
  assert.match(compare([run([['f', 1e5]])], [run([['f', 1e5]])]).warnings[0], /too few runs/)
  assert.match(
    compare(
      [1e4, 2e4, 3e4].map(count => run([['f', count]])),
      five(run([['f', 2e4]])),
    ).warnings[0],
    /too much noise/,
  )
  assert.throws(() => compare([run([['f', 1]])], [run([['(idle)', 1]])]), /nothing to compare/)
  assert.throws(() => compare([], []), /base: expected a list/)
})

test('the command gates, and writes a comment in which names stay text', () => {
  const name = '<b>a|b</b> `@`.*[x](//y)'.replace('@', '#')
  const { run: cli } = workspace({ a: run([[name, 9000]]), b: run([[name, 18000]]), c: 'nothing' })
  const status = words => cli(`compare ${words}`).status
  assert.deepEqual(
    [
      '--base a a --next b --next b --fail-above 5%',
      '--base a --next b',
      '--base b --next a --fail-above 5%',
      '--base a',
      '--base a --next c',
    ].map(status),
    [1, 0, 0, 2, 2],
  )
  const { stdout } = cli('compare --base a a a --next b b b --markdown')
  assert.match(stdout, /^### Profile comparison: regression\n/)
  assert.ok(stdout.includes('| `` <b>a\\|b</b> `#`.*[x](//y) `` |  | 9s | 18s | **+100.0%** |'), stdout)
  assert.deepEqual(
    JSON.parse(cli('compare --base a --next b --json').stdout).regressions.map(row => row.name),
    [name],
  )
})

test('diff --normalize compares shares, and says where rounding spoils that', async () => {
  const [base, next] = [
    run([
      ['a', 300],
      ['b', 300],
    ]),
    run([
      ['a', 100],
      ['b', 150],
    ]),
  ]
  for (const change of [diff(base, next, { normalize: true }), await diffAsync(base, next, { normalize: true })]) {
    assert.deepEqual(
      change.top({ sampleType: 'samples' }).map(row => [row.name, row.flat]),
      [
        ['a', -60n],
        ['b', 60n],
      ],
    )
  }
  assert.match(workspace({ base, next }).run('diff --normalize base next').stdout, /\+60ms +\+10.0% .* b/)
  assert.match(
    diff(Buffer.from('a 1'), Buffer.from('a 1\nb 1\nc 1'), { normalize: true }).warnings[0],
    /"samples" are too small to normalize/,
  )
})
