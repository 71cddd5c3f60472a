// `record`, on real programs with workers, children and signals.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const esbuild = require('esbuild')
const { ProfileReader } = require('../../js/reader/index.js')
const { main, workspace } = require('./run.js')

const spin = name => `function ${name} (ms) { for (const end = Date.now() + ms; Date.now() < end;) Math.sqrt(end) }\n`
const found = (file, name) =>
  ProfileReader.open(file)
    .filter({ focus: new RegExp(`^${name}$`) })
    .top({ by: 'thread' })
    .map(row => row.name.replace(/ \d+/g, ''))

const { run, at, folder } = workspace({
  'app.mjs': `import { Worker } from 'worker_threads'
import { execFileSync } from 'child_process'
${spin('inMain')}
const worker = new Worker(new URL('worker.js', import.meta.url))
await new Promise(resolve => worker.once('message', resolve))
await worker.terminate()
execFileSync(process.execPath, ['child.js'])
inMain(50)
console.log(process.argv.slice(2).join())
process.exit(3)`,
  'worker.js': `${spin('inWorker')}inWorker(50)
    require('worker_threads').parentPort.postMessage(1)
    for (;;) inWorker(5)`,
  'child.js': `${spin('inChild')}inChild(50)`,
  'garbage.js': `function makeGarbage () { for (let i = 0; i < 3000; i++) globalThis.last = new Array(2000).fill(i) }
makeGarbage(); gc()
if (require('worker_threads').isMainThread) new (require('worker_threads').Worker)(__filename)`,
  'waits.js': `${spin('hot')}hot(50); console.log('ready'); setInterval(() => {}, 1000)`,
  'busy.js': `${spin('hot')}hot(50); console.log('ready'); for (;;) hot(5)`,
  'graceful.js': `${spin('hot')}let count = 0
process.on('SIGINT', () => { count++; setTimeout(() => process.exit(10 + count), 700) })
hot(50); console.log('ready'); setInterval(() => {}, 1000)`,
  'reraises.js': `${spin('hot')}process.on('SIGINT', function stop () {
  if (process.listenerCount('SIGINT') === 1) process.off('SIGINT', stop).kill(process.pid, 'SIGINT')
})
hot(50); console.log('ready'); setInterval(() => {}, 1000)`,
})

test('records the workers and child processes of a command, and passes on its exit code', () => {
  const { status, stdout, stderr } = run([
    'record',
    '-o',
    'all.pb.gz',
    'node',
    '--max-old-space-size=500',
    'app.mjs',
    '-o',
    '--x',
  ])
  assert.deepEqual([status, stdout, stderr], [3, '-o,--x\n', 'pprof-format-native: wrote all.pb.gz\n'])
  assert.deepEqual(
    ['inMain', 'inWorker', 'inChild'].map(name => found(at('all.pb.gz'), name)),
    [['app.mjs main'], ['app.mjs worker'], ['child.js main']],
  )
})

test('--heap counts what has been collected too', () => {
  assert.equal(run('record --heap -o heap.pb.gz -- node --expose-gc garbage.js').status, 0)
  const rows = ProfileReader.open(at('heap.pb.gz')).filter({ focus: 'makeGarbage' }).top({ by: 'thread' })
  assert.deepEqual(
    rows.map(row => row.flat > 20e6),
    [true, true],
  )
})

test(
  'Ctrl-C ends the command as it would have, and leaves a profile',
  { skip: process.platform === 'win32' },
  async () => {
    for (const [script, code] of [
      ['waits.js', 130],
      ['busy.js', 130],
      ['graceful.js', 11],
      ['reraises.js', 130],
    ]) {
      // A terminal signals the whole group, and a supervisor only the recorder.
      for (const isGroup of [true, false]) {
        fs.rmSync(at('stopped.pb.gz'), { force: true })
        const child = spawn(process.execPath, [main, 'record', '-o', 'stopped.pb.gz', '--', 'node', script], {
          cwd: folder,
          detached: true,
        })
        await once(child.stdout, 'data')
        process.kill(isGroup ? -child.pid : child.pid, 'SIGINT')
        assert.deepEqual(
          [await once(child, 'exit'), found(at('stopped.pb.gz'), 'hot')],
          [[code, null], [`${script} main`]],
          `${script} ${isGroup}`,
        )
      }
    }
  },
)

test('says what is wrong before or instead of recording', () => {
  for (const [words, message] of [
    ['-- node child.js', /give -o FILE/],
    ['-o no/a.pb -- node child.js', /cannot write no\/a.pb/],
    ['-o a.pb -- absent-program', /no such program/],
    ['-o a.pb -- node -v', /left no profile/],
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
    assert.equal(run(`record --no-inlining --runs 3 -o ${side}.pb.gz -- node ${side}/dist/main.js`).status, 0)
  }
  const files = side => [1, 2, 3].map(number => `--${side} ${side}-${number}.pb.gz`).join(' ')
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
