// The flags of the `record` command, and its errors.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const fs = require('node:fs')
const esbuild = require('esbuild')
const { main, workspace } = require('../cli/run.js')
const { root } = require('../helpers/scratch.js')
const { permission } = require('./behaviour-cases.js')
const { ENGINES, environmentFor, launch, spin, threadsOf, totalIn } = require('./programs.js')

const { run, at, folder } = workspace({
  'child.js': `${spin('inChild')}inChild(50)`,
  'stays.js': `${spin('hot')}setInterval(hot, 20, 10); process.stdin.on('end', () => process.exit(4)).resume()`,
})

test('-o with .html writes the page, and --json ends with the outcome', () => {
  const { status, stdout } = run('record --json --source -o flame.html -- node child.js')
  assert.deepEqual([status, JSON.parse(stdout)], [0, { files: ['flame.html'], code: 0, signal: null, warnings: [] }])
  assert.match(fs.readFileSync(at('flame.html'), 'utf8'), /^<!doctype html>.*<title>flame/is)
})

test('--duration writes the profile while the command goes on, and leaves no folder', async () => {
  const env = environmentFor('', { TMPDIR: fs.mkdtempSync(at('tmp')) })
  const words = 'record --duration 1s -o part.pb.gz -- node stays.js'.split(' ')
  const { child, printed, result } = launch([process.execPath, main, ...words], { cwd: folder, env })
  await printed('wrote part.pb.gz', 'stderr')
  assert.deepEqual([threadsOf(at('part.pb.gz'), 'hot'), fs.readdirSync(env.TMPDIR)], [['stays.js main'], []])
  child.stdin.end()
  assert.deepEqual(await result, {
    stdout: '',
    stderr: 'pprof-format-native: wrote part.pb.gz\n',
    code: 4,
    signal: null,
  })
})

test(
  'the flags that it names let a command with permissions be recorded',
  { skip: !ENGINES.includes('direct') },
  () => {
    const node = ['node', '--no-warnings', permission(parseInt(process.versions.node)), `--allow-fs-read=${folder}/*`]
    const record = (...flags) => run(['record', '-o', 'allowed.pb.gz', '--', ...node, ...flags, 'child.js'])
    const flags = /add (.*)/.exec(record().stderr)[1].split(' ')
    assert.ok(flags.includes(`--allow-fs-read=${root}/*`) && !fs.existsSync(at('allowed.pb.gz')))
    assert.equal(record(...flags).stderr, 'pprof-format-native: wrote allowed.pb.gz\n')
    assert.ok(totalIn(at('allowed.pb.gz'), 'inChild') > 0)
  },
)

test('says what is wrong before or instead of recording', () => {
  for (const [words, message] of [
    ['-- node child.js', /give -o FILE/],
    ['-o no/a.pb -- node child.js', /cannot write no\/a.pb/],
    ['-o a.pb -- absent-program', /no such program/],
    ['-o a.pb -- node -v', /left no profile; it must run Node.js/],
    ['-o a.pb --delay 1m -- node child.js', /ended within the delay/],
    ['-o a.pb --delay 5 -- node child.js', /expected a time such as/],
    ['-o a.pb --source -- node child.js', /--source is for a page/],
    ['-o a.pb', /give a command after --, or --pid/],
    ['-o a.pb --pid 5 -- node child.js', /not both/],
    ['-o a.pb --pid 5 --runs 2', /--runs needs a command/],
  ]) {
    const { status, stderr } = run(`record ${words}`)
    assert.deepEqual([status, message.test(stderr)], [2, true], stderr)
  }
})

const shop = planted => `export function computeChecksum (items: number[]): number {
  let sum: number = 0
  for (let round = 0; round < 60; round++) {
    for (let at = 0; at < items.length; at++) sum = (sum * 31 + items[at]) % 1000003
    ${planted ? 'for (let at = 0; at < 6 * items.length; at++) sum = (sum * 17 + at) % 999983' : ''}
  }
  return sum
}
`

test('from two recordings of a bundled TypeScript app to the planted line', () => {
  const { run, at } = workspace(
    Object.fromEntries(
      ['base', 'next'].flatMap(side => [
        [`${side}/src/checksum.ts`, shop(side === 'next')],
        [
          `${side}/src/main.ts`,
          "import { computeChecksum } from './checksum'\n" +
            'const items = Array.from({ length: 2000 }, (_, at) => at)\n' +
            'for (let at = 0; at < 150; at++) computeChecksum(items)\n',
        ],
      ]),
    ),
  )
  for (const side of ['base', 'next']) {
    esbuild.buildSync({
      entryPoints: [at(`${side}/src/main.ts`)],
      outfile: at(`${side}/dist/main.js`),
      bundle: true,
      minifyIdentifiers: true,
      sourcemap: true,
    })
    assert.doesNotMatch(fs.readFileSync(at(`${side}/dist/main.js`), 'utf8'), /computeChecksum/)
    fs.rmSync(at(`${side}/src`), { recursive: true })
    assert.equal(run(`record --no-inlining --runs 5 -o ${side}.pb.gz -- node ${side}/dist/main.js`).status, 0)
  }
  const files = side => [1, 2, 3, 4, 5].map(number => `--${side} ${side}-${number}.pb.gz`).join(' ')
  const compared = run(`compare ${files('base')} ${files('next')} --fail-above 5% --json`)
  const [{ name, file, line }] = JSON.parse(compared.stdout).regressions
  assert.deepEqual(
    [compared.status, name, file, line],
    [1, 'computeChecksum', fs.realpathSync(at('next')) + '/src/checksum.ts', 5],
  )
  assert.equal(JSON.parse(compared.stdout).mayBlameCaller, false)
  const [hottest] = JSON.parse(run('list --json computeChecksum next-1.pb.gz').stdout).functions[0].lines.sort(
    (a, b) => b.flat - a.flat,
  )
  assert.deepEqual([hottest.line, hottest.text], [5, shop(true).split('\n')[4]])
})
