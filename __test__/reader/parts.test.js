'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile } = require('../../index.js')
const { fromPprofToBytes } = require('../../js/otel/index.js')
const { ProfileReader, merge } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { PERF, read, readJson, trace } = require('../formats/fixtures.js')
const { fromStacks } = require('../v8/fixtures.js')
const { service, stacks } = require('./fixtures.js')

const SECOND = 1_000_000_000n
const seconds = (names, startTime = 0) => ({
  ...fromStacks(
    [...names].map(name => [name]),
    1e6,
  ),
  startTime,
  endTime: startTime + 1e6 * names.length,
})
const names = reader =>
  reader
    .top()
    .map(row => row.name)
    .join('')

test('a window counts from the start of the profile, in every format with times', () => {
  const start = 1_700_000_000n * SECOND
  const stamped = (key, timeNanos) =>
    stacks(
      [...'abcd'].map((name, at) => [name, [1, SECOND], { [key]: start + BigInt(at) * SECOND + 5n }]),
      undefined,
      { timeNanos, durationNanos: 4n * SECOND },
    )
  const datadog = stamped('end_timestamp_ns', start + 4n * SECOND)
  for (const source of [
    seconds('abcd'),
    trace([['Main', seconds('abcd', 7e6)]]),
    stamped('timestamp_ns', start),
    datadog,
    fromPprofToBytes(datadog, { datadog: true }),
  ]) {
    const reader = ProfileReader.from(source)
    const part = reader.filter({ since: '1s', until: 3000 })
    assert.deepEqual(
      [names(part), part.total(), part.info().durationNanos, part.warnings],
      ['bc', 2n * SECOND, 2n * SECOND, []],
    )
    assert.deepEqual(
      [
        names(part.filter({ since: '1s' })),
        names(reader.filter({ until: '0.5s' })),
        names(reader.filter({ focus: /[cd]/, since: '3s' })),
      ],
      ['c', 'a', 'd'],
    )
  }
  assert.equal(read(PERF).filter({ since: '1ms', until: '2ms' }).total(), 2000n)
})

test('threads of one run share a start, and other runs have their own', () => {
  assert.equal(
    names(merge([seconds('abc'), seconds('de', 1e6), seconds('fg', 60e6)]).filter({ since: '1s', until: '2s' })),
    'bdg',
  )
  assert.equal(
    names(
      readJson(
        trace([
          ['A', seconds('a')],
          ['B', seconds('b', 5e6)],
        ]),
      ).filter({ since: '2s' }),
    ),
    'b',
  )
})

test('a window on samples without times is an error, or a warning if only some have none', () => {
  assert.throws(() => read(service()).filter({ since: '1s' }), {
    code: 'ERR_PPROF_NOT_FOUND',
    message: /the samples have no times/,
  })
  assert.match(
    merge([seconds('ab'), service()])
      .filter({ since: '1s' })
      .warnings.join(),
    /no time were left out/,
  )
  assert.throws(() => readJson(seconds('a')).filter({ since: '2' }), /since: expected a time such as/)
  assert.throws(() => readJson(seconds('a')).filter({ since: '2s', until: '1s' }), /the window is empty/)
})

test('labels are chosen by pattern and by range, in any unit', () => {
  const sizes = [{ value: 512, unit: 'bytes' }, { value: 2, unit: 'kilobytes' }, 4096, '1..2']
  const { run } = workspace({ a: stacks(sizes.map((size, at) => ['f', [1, 2 ** at], { size, 'a~b': 'c' }])) })
  const total = condition => JSON.parse(run(['top', '--json', '--label', condition, 'a']).stdout).total
  assert.deepEqual(['size=1kb..4kb', 'size=..512', 'size=2049..', 'size~^\\d+ ', 'size=1..2', 'a~b=c'].map(total), [
    '6',
    '1',
    '4',
    '3',
    '8',
    '15',
  ])
})

test('hide drops frames by name or file, and keeps their samples', () => {
  const hidden = read(service()).filter({ hide: /node_modules|^gc|^main/ })
  assert.deepEqual([hidden.folded(), hidden.total()], ['(no stack) 50\nhash 600\nparse 100\nparse;parse 300\n', 1050n])
})

test("prune takes a profile's pattern in linear time, or says why not", () => {
  const withPattern = pattern => {
    const profile = Profile.decode(stacks([[`main;${'a'.repeat(5000)}!;aaa;inner`, [1, 1]]]))
    profile.dropFrames = profile.stringTable.dedup(pattern)
    return ProfileReader.from(profile)
  }
  assert.equal(withPattern('(a+)+').filter({ prune: true }).folded(), `main;${'a'.repeat(5000)}! 1\n`)
  assert.throws(() => withPattern('a(').filter({ prune: true }), /Profile.dropFrames: cannot use the pattern "a\("/)
  assert.match(read(service()).filter({ prune: true }).warnings[0], /no dropFrames/)
})

test('a filter that matches nothing suggests near values, and fails a gate', () => {
  const { run } = workspace({ a: service() })
  for (const [flags, message] of [
    ['--focus prase', /no function matches \/prase\/; did you mean "parse"/],
    ['--ignore ^hsah$', /did you mean "hash"/],
    ['--hide prase', /no function or file matches/],
    ['--file prase\\.js', /did you mean "\/app\/parse.js"/],
    ['--label route=/a --label route=/c', /no value of the label "route" matches "\/c"; did you mean "\/a", "\/b"/],
    ['--label size=1..2', /is in 1..2/],
    ['--focus gc --label route=/a', /no sample matches the filters/],
  ]) {
    const results = ['top a', 'diff a a --fail-above 5%', 'compare --base a --next a --fail-above 5%'].map(command =>
      run(`${command} ${flags}`),
    )
    assert.deepEqual(
      results.map(result => result.status),
      [0, 2, 2],
      flags,
    )
    results.forEach(result => assert.match(result.stderr, message))
  }
})
