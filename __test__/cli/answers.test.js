// What the commands print for a recording: its stalls, its summary, and the idle time that they leave out.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { ProfileReader } = require('../../js/reader/index.js')
const { TIMER, heapProfile, recordedServer, recording, service } = require('../reader/fixtures.js')
const { frame, fromStacks } = require('../v8/fixtures.js')
const { workspace } = require('./run.js')

const ODD_NAME = "it's ```a|b``` $(touch made) <b>\n"
const ODD_FILE = "-my app's.pb"

const { run, shell, at } = workspace({
  'app.pb': recordedServer(),
  'quiet.pb': recording({
    main: [
      ['(idle)', 900],
      ['resize@/app/worker.js#7', 160, 1],
    ],
  }),
  [ODD_FILE]: recording({ [ODD_NAME]: [[[TIMER, `${ODD_NAME}@/app/a.js#2`], 50, 1]] }),
  'app.cpuprofile': JSON.stringify(fromStacks(Array(30).fill([frame('timer', 'node:timers'), 'block']), 1000)),
  'app.heapprofile': heapProfile(),
  'service.pb': service(),
})

function output(words) {
  const { status, stdout, stderr } = run(words)
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' })
  return stdout
}

test('stalls prints when each was, and what held it', () => {
  assert.equal(
    output('stalls -n 1 app.pb'),
    [
      '4 stalls of 20ms or more, 480ms in all.',
      '',
      '200ms in main, from 100ms to 300ms; 20ms collecting garbage',
      '  160ms  hash           /app/hash.js:4',
      '  180ms  login          /app/app.js:10',
      '  180ms  processTimers  node:internal/timers:500',
      '… and 3 more; --limit all shows them',
      '',
    ].join('\n'),
  )
  assert.match(output('stalls app.pb'), /from 500ms to 580ms; 80ms waiting\n[^]*from 0ms to 40ms; start-up\n/)
  assert.equal(output('stalls --min-duration 1s app.pb'), 'No stall of 1s or more.\n')
  const { count, stalls } = JSON.parse(output('stalls --json --label thread=worker app.pb'))
  assert.deepEqual([count, stalls[0].since, stalls[0].stack[0].name], [1, 40, 'resize'])
})

test('stalls says what is an estimate, and refuses a profile without times', () => {
  assert.match(output('stalls app.cpuprofile'), /\nAn estimate misses [^]*\n30ms, from 0ms to 30ms; an estimate\n/)
  const { status, stderr } = run('stalls service.pb')
  assert.equal(status, 2)
  assert.match(stderr, /service.pb: the samples have no times/)
})

test('summary has the parts that apply to the profile', () => {
  const titles = words => Array.from(output(words).matchAll(/^### (.*)/gm), match => match[1])
  assert.deepEqual(titles('summary app.pb'), [
    'By owner',
    'Heaviest own functions',
    'Stalls of the event loop',
    'Garbage collection',
  ])
  assert.deepEqual(titles('summary app.heapprofile'), ['By owner', 'Heaviest own functions'])
  const page = output('summary app.pb')
  for (const line of [
    'Total `wall`: 400ms. Idle: 440ms, left out.',
    '| `lodash` | 20ms (5.0%) | 20ms (5.0%) |',
    '   - Its own lines: 4 (130ms), 3 (30ms)',
    '   - Called by: `login` `/app/app.js:10` (160ms)',
    '| 80ms | 500ms to 580ms in `main` | `build` `/app/app.js:20`, in `spawnSync` | 80ms waiting |',
    'npx pprof-format-native top --by line --since 100ms --until 300ms --label thread=main app.pb',
  ]) {
    assert.ok(page.split('\n').includes(line), `${line} is not in:\n${page}`)
  }
  assert.equal(JSON.parse(output('summary --json app.pb')).garbageCollection, '20000000')
})

test("summary's commands run as they are printed, whatever the names", { skip: process.platform === 'win32' }, () => {
  const page = output(['summary', '--focus', "it's|/x", '-s', 'wall', '--', ODD_FILE])
  assert.ok(page.includes("1. ```` it's ```a|b``` $(touch made) <b>\\u000a ```` `/app/a.js:2`"), page)
  const commands = page.split('\n').filter(line => line.startsWith('npx '))
  assert.equal(commands.length, 5)
  for (const command of commands) {
    const { status, stdout, stderr } = shell(command.replace('npx pprof-format-native', 'pprof'))
    assert.deepEqual([status, stderr, stdout.includes('50ms')], [0, '', true], command)
    assert.match(command, /--focus/)
  }
})

test('reports leave idle time out, and say how much there was', () => {
  for (const command of ['top', 'peek hash', 'list hash', 'labels', 'account']) {
    assert.match(output(`${command} app.pb`), /^Total \w+: 400ms\nIdle: 440ms, left out; --idle shows it\n\n/, command)
    assert.match(output(`${command} --idle app.pb`), /^Total \w+: 840ms\n\n/, command)
  }
  assert.match(output('top -n 1 app.pb'), /\n160ms +40.0% +160ms +40.0% +hash/)
  assert.match(output('top -n 1 --idle app.pb'), /\n440ms +52.4% .*\(idle\)/)
  assert.doesNotMatch(output('account app.pb'), /\(idle\)/)
})

test('the idle time that is told is that of the filters', () => {
  const { total, idle } = JSON.parse(output('top --json --label thread=main --since 290ms --until 350ms app.pb'))
  assert.deepEqual([total, idle], ['10000000', '50000000'])
  assert.equal(JSON.parse(output('top --json --hide idle app.pb')).total, '400000000')
  assert.equal(output('top --focus spawnSync app.pb').split('\n')[1], 'Idle: 80ms, left out; --idle shows it')
  assert.match(run('peek spawnSync app.pb').stderr, /no function matches.*--idle shows it/)
})

test('diff tells the idle time of both sides', () => {
  assert.match(output('diff quiet.pb app.pb'), /^Base wall: 160ms, change: \+240ms .*\nIdle: 900ms → 440ms, left out/)
  assert.match(output('diff --idle quiet.pb app.pb'), /^Base wall: 1.06s, change: -220ms [^]*\n-460ms .*\(idle\)/)
})

test('files keep their idle time', () => {
  output('merge app.pb quiet.pb -o sum.pb')
  output('convert app.pb -o app.otlp')
  output('diff quiet.pb app.pb -o change.pb')
  const idleOf = name => Number(ProfileReader.open(at(name)).idleTotal('wall')) / 1e6
  assert.deepEqual(['sum.pb', 'app.otlp', 'change.pb'].map(idleOf), [1340, 440, -460])
  assert.match(output('folded app.pb'), /^\(idle\) 360000000$/m)
  assert.equal(output('stalls app.otlp'), output('stalls app.pb'))
})

test('labels only counts the values that tell the time, unless they are asked for', () => {
  assert.match(output('labels app.pb'), /\ntimestamp_ns: .*\n {2}6 values that tell the time; --limit shows them\n/)
  assert.match(output('labels -n 1 app.pb'), /\ntimestamp_ns: .*\n.* 1800000000\d+\n/)
})
