// Where the command line writes: files, pipes, full disks and terminals.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { ProfileReader } = require('../../js/reader/index.js')
const { deep, service, stacks } = require('../reader/fixtures.js')
const { main, workspace } = require('./run.js')

const onLinux = { skip: process.platform !== 'linux' }
const files = () => ({ 'a.pb': service(), 'deep.pb': deep(), 'cut.pb': service().subarray(0, 40) })

test('an output may be one of the inputs, and survives a failure', () => {
  const { run, at, folder } = workspace(files())
  assert.equal(run('merge a.pb a.pb -o a.pb').status, 0)
  assert.equal(run('merge a.pb cut.pb -o a.pb').status, 2)
  assert.equal(ProfileReader.open(at('a.pb')).total(), 2100n)
  assert.deepEqual(fs.readdirSync(folder), ['a.pb', 'cut.pb', 'deep.pb'])
})

test('replacing a file keeps its mode and the links to it', onLinux, () => {
  const { run, at } = workspace(files())
  fs.chmodSync(at('a.pb'), 0o600)
  fs.symlinkSync('a.pb', at('link.pb'))
  run('merge a.pb a.pb -o link.pb')
  assert.deepEqual([fs.statSync(at('a.pb')).mode & 0o777, ProfileReader.open(at('a.pb')).total()], [0o600, 2100n])
})

test('a full disk is an error, and leaves the old file whole', onLinux, () => {
  const { shell, at, folder } = workspace(files())
  for (const [line, message] of [
    ['pprof convert a.pb -o /dev/full', 'cannot write /dev/full: no space left on device'],
    ['pprof top a.pb > /dev/full', 'cannot write to standard output: no space left on device'],
    ['ulimit -f 8; pprof convert deep.pb -o a.pb', 'cannot write a.pb: file too large'],
    ['ulimit -f 8; pprof folded deep.pb > cut.pb', 'cannot write to standard output: file too large'],
  ]) {
    const { status, stderr } = shell(line)
    assert.deepEqual([status, stderr], [2, `pprof-format-native: ${message}\n`])
  }
  assert.deepEqual(fs.readFileSync(at('a.pb')), Buffer.from(service()))
  assert.deepEqual(fs.readdirSync(folder), ['a.pb', 'cut.pb', 'deep.pb'])
})

test('an unwritable output is an error', () => {
  const { run, at } = workspace(files())
  fs.chmodSync(at('cut.pb'), 0o444)
  // Root may write to any file.
  for (const target of ['absent/out.pb', '.', 'a.pb/out.pb', ...(process.getuid?.() === 0 ? [] : ['cut.pb'])]) {
    const { status, stderr } = run(['convert', 'a.pb', '-o', target])
    assert.equal(status, 2)
    assert.match(stderr, /^pprof-format-native: cannot write [^\n]+\n$/)
  }
})

test('a closed pipe is not an error, and does not hide growth', onLinux, () => {
  const { shell } = workspace(files())
  const { status, stdout, stderr } = shell('set -o pipefail; pprof top -n all deep.pb | head -c 5')
  assert.deepEqual([status, stdout, stderr], [0, 'Total', ''])
  assert.equal(shell('set -o pipefail; pprof diff -n all --fail-above 0.1% a.pb deep.pb | head -c 5').status, 1)
})

test('control characters in names are never printed', () => {
  const nasty = 'x\x1b[2J\x07\r\x9b\x7f'
  const profile = stacks([[[`${nasty}@${nasty}`], [1], { [nasty]: nasty }]], [[nasty, nasty]], { comments: [nasty] })
  const { run } = workspace({ 'a.pb': profile, 'none.pb': stacks([], [[nasty, nasty]]) })
  for (const words of [
    'top a.pb',
    'top --json a.pb',
    ['top', '--by', nasty, 'a.pb'],
    'top -s y a.pb',
    'info a.pb',
    'folded a.pb',
    'flamegraph a.pb',
    'diff none.pb a.pb --fail-above 1%',
    ['validate', nasty],
  ]) {
    const { stdout, stderr } = run(words)
    assert.match(stdout + stderr, /x\\u\{?(00)?1b/)
    assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n]/u)
  }
  assert.equal(JSON.parse(run('top --json a.pb').stdout).rows[0].name, nasty)
})

test('a terminal gets colour and no binary', { skip: onLinux.skip || !fs.existsSync('/usr/bin/script') }, () => {
  const { shell } = workspace(files())
  const onTerminal = (words, variables = '') =>
    shell(`TERM=xterm NO_COLOR= ${variables} script -qec '"${process.execPath}" "${main}" ${words}' /dev/null`).stdout
  assert.ok(onTerminal('top a.pb').includes('\x1b[1mflat'))
  assert.ok(!onTerminal('top a.pb', 'NO_COLOR=1').includes('\x1b[1m'))
  assert.match(onTerminal('convert a.pb'), /pprof is binary; give -o FILE/)
})
