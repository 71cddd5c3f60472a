// `diff --fail-above` and `compare` are one gate: they pair functions alike, and leave out idle time alike.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { gunzipSync } = require('node:zlib')
const { ProfileBuilder } = require('../../index.js')
const { ProfileReader, compare, diff } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { Random } = require('../helpers/random.js')

const WALL = [
  { type: 'samples', unit: 'count' },
  { type: 'wall', unit: 'nanoseconds' },
]

/**
 * Each key is a stack such as `main@a.js:1;leaf@a.js:9`, with where each function starts. Each value counts samples of
 * 1 ms.
 */
function run(counts, options) {
  const builder = new ProfileBuilder({ sampleTypes: WALL, ...options })
  for (const [stack, count] of Object.entries(counts)) {
    const frames = stack.split(';').map(frame => {
      const [, name, file, line = 0] = /^([^@]*)(?:@(.*):(\d+))?$/.exec(frame)
      return builder.addFrame({ name, file: file && `/app/${file}`, line: Number(line), startLine: Number(line) })
    })
    builder.addSample(frames.reverse(), [Math.round(count), Math.round(count * 1e6)])
  }
  return builder.encode()
}

const five = profile => Array(5).fill(profile)
const MAIN = 'main@main.js:1'
const thirty = count =>
  Object.fromEntries(
    Array.from({ length: 30 }, (_, index) => [`${MAIN};render@view.js:1;part${index}@view.js:${index + 2}`, count]),
  )

/** The base, the next, the exit code, and what both commands must say. */
const CASES = {
  'namesakes in two files': [
    { 'get@a.js:1': 3000, 'get@b.js:1': 7000 },
    { 'get@a.js:1': 7000, 'get@b.js:1': 3000 },
    1,
    /get +\/app\/a\.js:1\n.*get +\/app\/b\.js:1\n/s,
  ],
  'namesakes in one file': [
    { 'run@a.js:3': 100, 'run@a.js:21': 9900 },
    { 'run@a.js:3': 9900, 'run@a.js:21': 100 },
    1,
    /\+98\.0%.*run +\/app\/a\.js:3\n/,
  ],
  'namesakes that also moved': [
    { 'run@a.js:3': 2500, 'run@a.js:21': 7500 },
    { 'run@a.js:5': 7500, 'run@a.js:23': 2500 },
    1,
    /\+50\.0%.*run +\/app\/a\.js:5\n/,
  ],
  'a named function that moved down': [{ 'f@a.js:3': 9000 }, { 'f@a.js:30': 9000 }, 0],
  'an anonymous function that moved down': [
    { '(anonymous a.js:3:9)@a.js:3': 9000 },
    { '(anonymous a.js:5:9)@a.js:5': 9000 },
    0,
  ],
  'a renamed function': [
    { [`${MAIN};old@a.js:3`]: 6000, [MAIN]: 3000 },
    { [`${MAIN};fresh@a.js:8`]: 6000, [MAIN]: 3000 },
    0,
    /aired .?fresh.*old.*renamed/,
  ],
  'a renamed function that also grew': [
    { 'old@a.js:3': 1000, 'g@a.js:9': 8000 },
    { 'fresh@a.js:3': 5000, 'g@a.js:9': 4000 },
    1,
    /\+44\.4%.*fresh/,
  ],
  'a function in another file': [
    { [`${MAIN};f@a.js:3`]: 9000 },
    { [`${MAIN};f@lib/b.js:40`]: 9000 },
    0,
    /aired .*lib\/b\.js.*a\.js.*moved/,
  ],
  'a bundle with a new hash': [
    { 'f@app.3f9a1c7e.js:3': 4000, '(anonymous app.3f9a1c7e.js:9:1)@app.3f9a1c7e.js:9': 5000 },
    { 'f@app.b81d04aa.js:3': 4000, '(anonymous app.b81d04aa.js:9:1)@app.b81d04aa.js:9': 5000 },
    0,
    /aired .*b81d04aa.*3f9a1c7e.*hash/,
  ],
  'a new function beside the old ones': [{ 'f@a.js:3': 9000 }, { 'f@a.js:3': 6000, 'g@a.js:9': 3000 }, 1, /\bg\b/],
  'only idle time': [{ 'f@a.js:1': 9000, '(idle)': 100 }, { 'f@a.js:1': 9000, '(idle)': 90000 }, 0],
  'thirty callees that each grew a little': [
    { ...thirty(200), [`${MAIN};other@b.js:1`]: 4000 },
    { ...thirty(300), [`${MAIN};other@b.js:1`]: 4000 },
    1,
    /the callees of render at \/app\/view\.js:1 \(\+30\.0%\)/,
  ],
}

for (const [name, [base, next, status, pattern = /./]] of Object.entries(CASES)) {
  describe(name, () => {
    const { run: cli } = workspace({ base: run(base), next: run(next) })
    for (const command of [
      'diff base next',
      'compare --base base base base base base --next next next next next next',
    ]) {
      test(command.split(' ')[0], () => {
        const result = cli(`${command} --fail-above 10%`)
        assert.equal(result.status, status, result.stdout + result.stderr)
        assert.match(result.stdout + result.stderr, pattern)
      })
    }
  })
}

test("a definition includes where it starts, also in dd-trace's profiles, which give no start line", () => {
  const lines = profile =>
    ProfileReader.from(profile)
      .top({ by: 'definition' })
      .map(row => row.line)
  assert.deepEqual(lines(run({ 'run@a.js:3': 2, 'run@a.js:21': 1 })), [3, 21])
  const withoutStarts = labels => {
    const builder = new ProfileBuilder({ sampleTypes: WALL })
    for (const line of [3, 3, 21])
      builder.addSample([builder.addFrame({ name: 'run', file: 'a.js', line })], [1, 1], labels)
    return builder.encode()
  }
  assert.deepEqual([lines(withoutStarts({ 'os thread id': '7' })), lines(withoutStarts({}))], [[3, 21], [3]])
})

test('diff() keeps names unless it is told to follow renames', () => {
  const sides = [run({ 'old@a.js:3': 900, 'g@a.js:9': 900 }), run({ 'fresh@a.js:3': 900, 'g@a.js:11': 900 })]
  assert.deepEqual(
    diff(...sides)
      .top({ by: 'definition' })
      .map(row => row.name),
    ['fresh', 'old'],
  )
  assert.deepEqual(diff(...sides, { followRenames: true }).top({ by: 'definition' }), [])
})

test('base runs from several commits are paired too', () => {
  const base = [3, 3, 5, 5, 9].map(line => run({ [`(anonymous a.js:${line}:9)@a.js:${line}`]: 9000 }))
  assert.equal(compare(base, five(run({ '(anonymous a.js:12:9)@a.js:12': 9000 }))).rows.length, 1)
})

test('one very slow run hides nothing, on either side', () => {
  const runs = counts => counts.map(count => run({ 'f@a.js:1': count }))
  assert.ok(compare(runs([1000, 1020, 980, 1010, 990]), runs([1800, 1820, 1790, 1810, 20000])).regressed)
  const disturbed = compare(runs([1000, 1020, 980, 1010, 20000]), runs([1800, 1820, 1790, 1810, 1800]))
  assert.deepEqual(
    [disturbed.regressed, disturbed.runs.base, /left out 1 of the base runs/.test(disturbed.warnings)],
    [true, 4, true],
  )
})

test('both say how the elapsed time changed', () => {
  const [base, next] = [1, 3].map(seconds =>
    run({ 'f@a.js:1': 900, '(idle)': 1000 * seconds - 900 }, { durationNanos: seconds * 1e9 }),
  )
  const { run: cli } = workspace({ base, next })
  for (const command of [
    'diff base next',
    'compare --base base --next next',
    'compare --base base --next next --markdown',
  ]) {
    assert.match(cli(command).stdout, /Elapsed time, waiting included: 1s → 3s \(\+200\.0%\)/)
  }
})

test('with 150 rows that did not change and a limit of 0%, few comparisons fail', () => {
  const random = new Random(21)
  const normal = () =>
    Math.sqrt(-2 * Math.log((1 + random.below(1e6)) / 1e6)) * Math.cos((2 * Math.PI * random.below(1e6)) / 1e6)
  const noisy = () =>
    run(
      Object.fromEntries(
        Array.from({ length: 150 }, (_, index) => [`f${index}@a.js:${index + 1}`, 2000 * (1 + 0.1 * normal())]),
      ),
    )
  const side = () => Array.from({ length: 5 }, noisy)
  const results = Array.from({ length: 100 }, () => compare(side(), side(), { failAbove: 0 }))
  const alarms = results.filter(result => result.regressed).length
  assert.ok(alarms <= 5 && results[0].confidence > 0.99, `${alarms} false alarms`)
})

test('warns of inlining unless every run was recorded without', () => {
  const blames = comments =>
    compare(...[900, 1800].map(count => five(run({ 'f@a.js:1': count }, { comments })))).mayBlameCaller
  assert.deepEqual([blames([]), blames(['v8:no-inlining'])], [true, false])
})

test('a page of several runs shows their means, and says so', () => {
  const { run: cli } = workspace({ a: run({ f: 10 }), b: run({ f: 10 }), c: run({ f: 13 }) })
  const page = cli('flamegraph --base a b c').stdout
  assert.match(page, /the mean of 2 next runs against 1 base run/)
  const { rows } = JSON.parse(gunzipSync(Buffer.from(/H4sI[\w+/=]+/.exec(page)[0], 'base64')))
  assert.deepEqual(rows.values, [
    [11_500, -10_000],
    [11_500_000, -10_000_000],
  ])
})

test('in Markdown, a name that looks like a link stays text', () => {
  const names = ['https://example.com/a', 'www.example.com', 'GH-12', '#12', 'a\\|b']
  const profile = count => run(Object.fromEntries(names.map(name => [name, count])))
  const { stdout } = workspace({ a: profile(900), b: profile(1800) }).run(
    'compare --base a a a --next b b b --markdown',
  )
  assert.doesNotMatch(stdout.replace(/`[^`\n]+`/g, ''), /example|12/)
  assert.ok(stdout.includes('| `a\\\\u007cb` |'), stdout)
})
