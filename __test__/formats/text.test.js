'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { merge } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { stacks } = require('../reader/fixtures.js')
const { PERF, asSaved, read, readJson, rows, speedscope } = require('./fixtures.js')

test('reads perf script output however it was saved', () => {
  const folded =
    '<unknown>;[libc.so.6] 4000\n' +
    'node::Start(int, char**);(anonymous main.mjs:1:1);get total 1000\n' +
    'node::Start(int, char**);get total 2000\n'
  for (const saved of [...asSaved(PERF), PERF.replace(/^#.*\n/gm, ''), PERF.replaceAll('\t', '        ')]) {
    const reader = read(saved)
    assert.deepEqual(
      [reader.info().format, reader.totals(), reader.folded(), reader.warnings],
      ['perf', [3n, 7000n], folded, []],
    )
    assert.deepEqual(rows(reader, { by: 'process' }), [
      ['V8 Worker 2', 4000],
      ['node', 3000],
    ])
  }
  assert.deepEqual(rows(read(PERF), { by: 'line' })[1], ['get total /srv/my app/cart.js:12', 3000])
  assert.deepEqual(
    [read(PERF).sampleTypes[1], read(PERF).info().durationNanos],
    [{ type: 'cpu', unit: 'nanoseconds' }, 2_000_000n],
  )
})

test('any of the fields of a perf sample may be left out', () => {
  for (const [header, labels, totals] of [
    ['my app 12/13 [000] 5.000001: 7 cycles:u: ', { process: 'my app', pid: '12', tid: '13', cpu: '0' }, [1n, 7n]],
    ['kworker/0:1 12 [011] 5.000001123: cpu-clock: ', { process: 'kworker/0:1', pid: '12', cpu: '11' }, [1n]],
    ['node 12 cycles: ', { process: 'node', pid: '12' }, [1n]],
    ['node 12 250 task-clock: ', { process: 'node', pid: '12' }, [1n, 250n]],
    ['node 5.1: cpu-clock:', { process: 'node' }, [1n]],
    [
      'node 12 [001] 5.1: sched:sched_switch: prev_comm=node prev_pid=12',
      { process: 'node', pid: '12', cpu: '1' },
      [1n],
    ],
    [':-1 -1/-1 5.1: ', { process: ':-1', pid: '-1', tid: '-1' }, [1n]],
    ['node 12 ', { process: 'node', pid: '12' }, [1n]],
  ]) {
    const reader = read(`${header}\n\t ab f(int) const\n\t cd main\n`)
    const found = Object.fromEntries(reader.info().labelKeys.map(key => [key, reader.top({ by: key })[0].name]))
    assert.deepEqual(
      [found, reader.totals(), reader.folded({ sampleType: 'samples' })],
      [labels, totals, 'main;f(int) const 1\n'],
      header,
    )
  }
  assert.equal(
    read('            node 12 5.1:  9 cpu-clock:  ffff81 do_exit+0x1 ([kernel.kallsyms])\n'.repeat(2)).folded(),
    'do_exit 18\n',
  )
})

test('perf events of different kinds are not added up unnoticed', () => {
  const reader = read(
    'Warning:\nnode 1 5.1: 7 cycles:\n\t1 f (/a)\nnode 1 5.2: 90 instructions:\n\t1 g (/a)\n' +
      'node 1 5.3: PERF_RECORD_LOST lost 3\n',
  )
  assert.deepEqual([reader.defaultSampleType, reader.totals()], ['cycles', [2n, 7n, 90n]])
  assert.match(
    reader.warnings.join('\n'),
    /^skipped 2 lines .* line 1: "Warning:"\n"samples" counts all of the events "cycles", "instructions"/,
  )
})

test('reads every profile of a speedscope file, in its unit', () => {
  for (const saved of asSaved(JSON.stringify(speedscope(), null, 1))) {
    const reader = read(saved)
    assert.deepEqual(
      [reader.info().format, reader.defaultSampleType, reader.totals()],
      ['speedscope', 'time', [4_009_000n, 64n]],
    )
    assert.deepEqual(
      [reader.folded(), rows(reader, { by: 'profile' })],
      [
        'main 1006000\nmain;parse 3003000\n',
        [
          ['one', 4_000_000],
          ['two', 9000],
        ],
      ],
    )
  }
  const broken = (index, change) => () =>
    readJson({ ...speedscope(), profiles: [change(speedscope().profiles[index])] })
  assert.throws(
    broken(0, it => ({ ...it, weights: [1] })),
    /profiles\[0].samples\[1]: there are more samples than weights/,
  )
  assert.throws(
    broken(0, it => ({ ...it, samples: [[2], [], []] })),
    /frame 2 is outside the 2/,
  )
  assert.throws(
    broken(1, it => ({ ...it, events: it.events.slice(0, 3) })),
    /never closed/,
  )
  assert.throws(
    broken(1, it => ({ ...it, events: [it.events[1], it.events[0]] })),
    /events\[1]: events are out of order/,
  )
  assert.throws(
    broken(1, it => ({ ...it, events: [it.events[0], it.events[2]] })),
    /not the innermost/,
  )
})

test('reads folded text however it was saved', () => {
  const text = '#private 4\n<main>;a b;é -2\n[unknown];ė 9007199254740993\n'
  for (const saved of [
    ...asSaved(text),
    `# taken on 3\n${text}`,
    text.replace(/ (?=\S+\n)/g, '\t'),
    text.replace(/^/gm, '\ufeff'),
  ]) {
    assert.deepEqual([read(saved).info().format, read(saved).folded(), read(saved).warnings], ['folded', text, []])
  }
  assert.throws(() => read('a 1\nb 9223372036854775808\n'), {
    code: 'ERR_PPROF_MALFORMED',
    message: /line 2: .* within 64 bits/,
  })
  assert.throws(() => read('a 1,500\n'), /line 1: the count 1,500 is not a plain decimal/)
  assert.throws(() => read('a;b\n', { format: 'folded' }), /line 1: expected a stack/)
})

test('a stack whose sum is past 64 bits is written in lines that read back', () => {
  const reader = read('a 6000000000000000000\nb -6000000000000000000\n'.repeat(2))
  const text = 'a 9223372036854775807\na 2776627963145224193\nb -9223372036854775808\nb -2776627963145224192\n'
  assert.equal(reader.folded(), text)
  assert.equal(read(text).filter({ focus: 'a' }).total(), 12_000_000_000_000_000_000n)
})

test('odd lines of folded text are counted, and the commands say so', () => {
  const text = '// today\nmain;a 2\n 7\nmain;b 3\n\x1b[33mlost\x1b[0m'
  const warning = 'skipped 2 lines that are not a stack and a count; the first is line 1: "// today"'
  assert.deepEqual([read(text).folded(), read(text).warnings], ['<unknown> 7\nmain;a 2\nmain;b 3\n', [warning]])
  assert.deepEqual(
    [merge([read(text), read(text)]).warnings, read(text).filter({ focus: 'a' }).warnings],
    [[warning], [warning]],
  )
  const { run } = workspace({ a: text })
  for (const command of ['top', 'info', 'folded', 'validate'])
    assert.equal(run([command, 'a']).stderr, `pprof-format-native: a: ${warning}\n`)
})

test('two counts on every line are before and after, unless the format is given', () => {
  const text = 'main;parse 10 30\nmain;print 20 5\n'
  assert.deepEqual(
    [read(text).totals(), read(text).folded(), read(text).defaultSampleType],
    [[30n, 35n], 'main;parse 30\nmain;print 5\n', 'after'],
  )
  assert.match(read(text).warnings[0], /two counts/)
  assert.equal(read(text, { format: 'folded' }).folded(), text)
  assert.deepEqual(read(`${text}main 1\n`).totals(), [36n])
})

test('a number stays in the name where two counts cannot be meant', () => {
  for (const text of ['worker 12 7\nworker 13 3\n', 'shard 1 5\nshard 1;retry 2 4\n']) {
    assert.deepEqual([read(text).folded(), read(text).warnings], [text, []])
  }
})

test('speedscope profiles whose name is shared or missing are numbered', () => {
  const profiles = ['Worker', 'Main', 'Worker', undefined, 'Worker #1'].map((name, index) => {
    return { type: 'sampled', name, unit: 'none', samples: [[0]], weights: [9 - index] }
  })
  const labels = rows(readJson({ ...speedscope(), profiles }), { by: 'profile' })
  assert.deepEqual(labels, [
    ['Worker #1 #1', 9],
    ['Main', 8],
    ['Worker #3', 7],
    ['profile #4', 6],
    ['Worker #1', 5],
  ])
})

test('fractions keep their proportions, also in a merge with whole counts', () => {
  assert.deepEqual([read('a 1.0\nb 2.\n').folded(), read('a 1.0').warnings], ['a 1\nb 2\n', []])
  const reader = read('a 1.5\nb 2.25\nc 1e-3\n')
  assert.deepEqual([reader.folded(), reader.sampleTypes[0].unit], ['a 1500\nb 2250\nc 1\n', 'millicount'])
  assert.match(reader.info().comments[0], /scaled by 1000/)
  assert.equal(merge([reader, read('a 2')]).getSamplesValueSum('a'), 3500n)
  const profiles = [{ type: 'sampled', unit: 'none', samples: [[0], [1]], weights: [0.25, 1] }]
  assert.equal(readJson({ ...speedscope(), profiles }).folded(), 'main 250\nparse 1000\n')
  assert.match(workspace({ a: 'f 1.5' }).run('top a').stdout, /^Total samples: 1.5\n/)
})

test('folded text escapes what reorders or breaks a line', () => {
  assert.equal(
    read(stacks([[['a\u202eb\u2028c\u2066\u200f'], [1, 1]]])).folded(),
    'a\\u202eb\\u2028c\\u2066\\u200f 1\n',
  )
})
