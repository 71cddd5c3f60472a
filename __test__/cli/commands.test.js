// What each command prints, and how it exits.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { gzipSync } = require('node:zlib')
const { MapleProfile } = require('../../js/maple/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { DEPTH, cpuProfile, deep, heapProfile, service, stacks } = require('../reader/fixtures.js')
const { workspace } = require('./run.js')

const MS = 1000000
const method = { class: 'Lapp/Main;', method: 'run', signature: '()V' }

const { run, at } = workspace({
  'service.pb.gz': gzipSync(service()),
  'before.pb': stacks([
    ['main;tag@/srv/tags.js#14', [1, 100 * MS]],
    ['main;io', [1, 900 * MS]],
  ]),
  'after.pb': stacks(
    [
      ['main;tag@/srv/tags.js#14', [1, 300000]],
      ['main;io', [1, 850000]],
    ],
    [
      ['samples', 'count'],
      ['wall', 'microseconds'],
    ],
  ),
  'empty.pb': stacks([]),
  'deep.pb': deep(),
  'cut.pb': service().subarray(0, 40),
  'app.cpuprofile': cpuProfile(),
  'app.heapprofile': heapProfile(),
  'energy.json': JSON.stringify([{ durationNs: 5 * MS, cpuEnergy: 50, ramEnergy: 5 }]),
  'calls.prof': new MapleProfile({
    sections: [{ name: 'function', blocks: [{ module: 'app', items: [{ ...method, callTimes: 42, layout: 0 }] }] }],
  }).encode(),
  'names.prof': new MapleProfile({
    sections: [{ name: 'classMeta', blocks: [{ module: 'app', items: ['Lapp/Main;'] }] }],
  }).encode(),
})

function output(words, options) {
  const { status, stdout, stderr } = run(words, options)
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' })
  return stdout
}

test('top prints readable units and where each function is', () => {
  assert.equal(
    output('top -n2 before.pb'),
    [
      'Total wall: 1s',
      '',
      ' flat  flat%    cum   cum%  function',
      '900ms  90.0%  900ms  90.0%  io',
      '100ms  10.0%  100ms  10.0%  tag       /srv/tags.js:14',
      '… and 1 more; --limit all shows them',
      '',
    ].join('\n'),
  )
  assert.equal(output('top empty.pb'), 'Nothing to show: the profile has no samples.\n')
})

test('top filters, reads standard input and prints JSON', () => {
  assert.deepEqual(
    JSON.parse(
      output('top - --json --by=package -s samples --label route=/a --label route=/b --ignore ^hash', {
        input: service(),
      }),
    ),
    {
      sampleType: { type: 'samples', unit: 'count' },
      total: '3',
      rows: [
        { name: 'lodash', flat: '2', cum: '2' },
        { name: '(project)', flat: '1', cum: '3' },
      ],
    },
  )
})

test('info describes the file', () => {
  assert.match(
    output('info service.pb.gz'),
    new RegExp(
      '^Format +pprof, gzip\n' +
        'Sample types +samples \\(count\\): 8\n' +
        ' +wall \\(nanoseconds\\): 1.05µs, the default\n' +
        'Samples +4\n',
    ),
  )
  assert.deepEqual(JSON.parse(output('info --json service.pb.gz')).labelKeys, ['route', 'size'])
})

test('diff puts the slowdown first, across units', () => {
  assert.match(
    output('diff before.pb after.pb'),
    /^Base wall: 1s, change: \+150ms \(\+15.0%\)\n\n.*\n\+200ms +\+20.0% .* tag +\/srv\/tags.js:14\n +-50ms/,
  )
  assert.match(output('diff before.pb before.pb --fail-above 0%'), /Nothing changed/)
  output('diff before.pb after.pb -o change.pb.gz')
  assert.equal(ProfileReader.open(at('change.pb.gz')).total(), 150000000n)
  assert.equal(output('diff before.pb after.pb --json -o change.json'), '')
  assert.equal(JSON.parse(fs.readFileSync(at('change.json'))).baseTotal, '1000000000')
})

test('diff --fail-above exits with 1 for growth only, whatever rows are shown', () => {
  const statuses = ['20% -n 0', '20.01%', '16% --sort cum --focus main', '1% --focus io'].map(
    rest => run(`diff before.pb after.pb --fail-above ${rest}`).status,
  )
  assert.deepEqual(statuses, [1, 0, 1, 0])
  assert.match(
    run('diff before.pb after.pb --fail-above 10%').stderr,
    /^pprof-format-native: tag grew by \+200ms .*\n$/,
  )
  assert.equal(run('diff after.pb before.pb --fail-above 10%').status, 0)
  assert.equal(run('diff empty.pb after.pb --fail-above 500%').status, 1)
})

test('merge adds up files of different formats, and says what it left out', () => {
  output('merge before.pb after.pb app.cpuprofile -o sum.pb.gz')
  assert.equal(ProfileReader.open(at('sum.pb.gz')).total(), 2155000000n)
  const { stdout, stderr } = run('merge --to folded service.pb.gz -', { input: 'gc 10\n' })
  assert.match(stdout, /^gc 11\n/)
  assert.match(stderr, /left out the sample types that some inputs lack: wall\n$/)
})

test('convert goes by the name of the output', () => {
  const folded = output('folded service.pb.gz')
  for (const [name, format, compression] of [
    ['a.pb', 'pprof', undefined],
    ['a.pprof', 'pprof', 'gzip'],
    ['a.folded', 'folded', undefined],
    ['a.txt.gz', 'folded', 'gzip'],
    ['a.otlp', 'otlp', undefined],
  ]) {
    output(`convert service.pb.gz -o ${name}`)
    const reader = ProfileReader.open(at(name))
    assert.deepEqual([reader.info().format, reader.info().compression, reader.folded()], [format, compression, folded])
  }
  assert.equal(output('convert --to folded app.heapprofile'), 'grow 4096\n')
})

test('validate reports on each file', () => {
  assert.equal(output('validate before.pb'), 'before.pb: valid\n')
  const { status, stdout } = run('validate --json cut.pb before.pb')
  assert.deepEqual(
    [status, JSON.parse(stdout).map(({ problems }) => problems.map(({ code }) => code))],
    [2, [['ERR_PPROF_TRUNCATED'], []]],
  )
})

test('Maple files show their counts, or that they have none', () => {
  assert.match(output('top calls.prof'), /42 +100.0% +app.Main.run\(\)V/)
  assert.match(output('info calls.prof'), /^Format +maple\n[^]*Sections +function: 1\n/)
  assert.match(output('top names.prof'), /^Nothing to show: this Maple file holds only hot-name lists/)
  assert.match(run('diff names.prof calls.prof').stderr, /names.prof: this Maple file holds only hot-name lists/)
})

test('account splits time and energy by owner', () => {
  const text = output('account app.cpuprofile --root /srv/none --metrics energy.json')
  assert.match(text, /^Total time: 5ms, CPU energy: 50mJ, RAM energy: 5mJ\n/)
  assert.match(text, /1ms +20.0% +4ms +80.0% +10mJ +1mJ +\(project\)\n +3ms +60.0% .* tiny\n +1ms .* \(runtime\)\n/)
  assert.match(text, /function +owner\n +3ms +60.0% +30mJ +3mJ +chunk +tiny +index.js:1\n/)
  assert.equal(JSON.parse(output('account --json -', { input: cpuProfile() })).totals.cpuTime, 5000)
})

test('every command takes a stack 30,000 frames deep', () => {
  assert.equal(output('folded deep.pb').split(';').length, DEPTH)
  assert.equal(output('top -n all deep.pb').split('\n').length, DEPTH + 4)
  assert.match(output('diff service.pb.gz deep.pb -n all'), /f29999/)
  output('merge deep.pb deep.pb -o deep.otlp')
  assert.match(output('info deep.otlp'), /Functions +30,000/)
})

test('every command has help with examples', () => {
  const commands = Array.from(output('--help').matchAll(/^ {2}([a-z]+) {2}/gm), match => match[1])
  assert.deepEqual(commands.sort(), [
    'account',
    'compare',
    'convert',
    'diff',
    'doctor',
    'flamegraph',
    'folded',
    'info',
    'labels',
    'list',
    'merge',
    'peek',
    'record',
    'stalls',
    'summary',
    'top',
    'validate',
  ])
  for (const name of commands)
    assert.match(output(`${name} --help`), new RegExp(`Examples:\n  pprof-format-native ${name} `))
  assert.equal(output('--version'), `${require('../../package.json').version}\n`)
})

test('misuse and bad files exit with 2 and one line', () => {
  for (const [words, message] of [
    [[], /expected a command/],
    ['tpo', /unknown command "tpo"/],
    ['top', /expected FILE..., got 0 files/],
    ['top --limt 3 before.pb', /unknown option --limt/],
    ['top before.pb -n', /--limit needs a value/],
    ['top before.pb --focus (', /--focus \(: Invalid regular expression/],
    ['top before.pb -s wal', /did you mean "wall"/],
    ['top absent.pb', /cannot read .*absent.pb: /],
    ['top - -', /given twice/],
    ['top before.pb cut.pb', /: cut.pb: Profile.sample\[1]/],
    ['top before.pb --max-bytes 10', /raise --max-bytes/],
    ['top - --max-bytes 10', /standard input.*raise --max-bytes/],
    ['diff before.pb after.pb --fail-above 0.1', /expected a percentage/],
    ['merge before.pb app.heapprofile', /app.heapprofile: incompatible sample types.*wall.*space/],
    ['convert before.pb -o out.cpuprofile', /choose one of folded, otlp, otlp-json, pprof with --to/],
    ['account app.heapprofile', /app.heapprofile: not a/],
  ]) {
    const { status, stdout, stderr } = run(words, { input: service() })
    assert.deepEqual([status, stdout, stderr.split('\n').length], [2, '', 2], `${words}: ${stderr}`)
    assert.match(stderr, message)
  }
})

test('merge does not replace an input that would lose a sample type', () => {
  const day = stacks([['a', [1, 5]]])
  const own = workspace({ 'day.pb': day, latest: stacks([['a', [1]]], [['samples', 'count']]) })
  const { status, stderr } = own.run('merge day.pb latest -o day.pb')
  assert.deepEqual([status, /day\.pb would lose wall/.test(stderr)], [2, true])
  assert.ok(fs.readFileSync(own.at('day.pb')).equals(day))
})
