// Under tools that compile in memory, a recording has the lines of the original files.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { before, describe, test } = require('node:test')
const { ProfileReader, record } = require('../../js/reader/index.js')
const { PEERS } = require('../helpers/peers.js')
const { npm, scratch } = require('../helpers/scratch.js')
const { needsNode, nodeOf } = require('../helpers/tools.js')
const { ENGINES, environmentFor, launch } = require('./programs.js')

const PRICE = `interface Item {
  cents: number
}

type Basket = {
  items: Item[]
}

export function total(basket: Basket, rounds: number): number {
  let sum = 0
  for (let at = 0; at < rounds; at++) {
    sum = (sum * 31 + basket.items.length + Math.sqrt(at)) % 1000003
  }
  return sum
}

total({ items: [] }, 4e6)
`

/** The files of a package whose `type` is `kind`. */
function filesOf(kind) {
  const compilerOptions = { module: kind === 'module' ? 'esnext' : kind, target: 'es2022', types: [] }
  const files = {
    'package.json': JSON.stringify({ type: kind }),
    'tsconfig.json': JSON.stringify({ compilerOptions, 'ts-node': { transpileOnly: true } }),
    'price.ts': PRICE,
    // vitest kills its workers, which loses their last moments.
    'price.test.ts': `import { test } from 'vitest'
      import './price'
      test('waits', () => new Promise(resolve => setTimeout(resolve, 900)))`,
    'renamed/price.mts': PRICE,
    'renamed/price.ts': 'export {}',
    'killed.ts': `${PRICE}for (const end = Date.now() + 1200; Date.now() < end; ) total({ items: [] }, 1e5)
      process.kill(process.pid, 'SIGKILL')`,
    'arrow.ts': `const spin = (rounds: number) => {
      let sum = 0
      for (let at = 0; at < rounds; at++) {
        sum =
          (sum * 31 + Math.sqrt(at)) % 1000003
      }
      return sum
    }
    spin(4e6)`,
    'throws.ts': 'interface A {}\nexport function fail(a: A) {\n  throw new Error(String(a))\n}\nfail(1)\n',
    'broken.ts': 'let a: number = = 1\n',
  }
  return Object.entries(files).map(([name, text]) => [`${kind}/${name}`, text])
}

const dependencies = { tsx: PEERS.tsx, 'ts-node': PEERS.tsNode, typescript: PEERS.typescript, vitest: PEERS.vitest }
const project = scratch({
  'package.json': JSON.stringify({ dependencies }),
  ...Object.fromEntries(['commonjs', 'module'].flatMap(filesOf)),
})

const TSX = '../node_modules/tsx/dist/cli.mjs'
const TS_NODE = '../node_modules/ts-node/dist/bin.js'
const VITEST = '../node_modules/vitest/vitest.mjs run'

/** Each is the kind of package, the arguments of Node.js, and the first major version that has them. */
const RUNS = [
  ['commonjs', `${TSX} price.ts`, 20],
  ['module', '--import tsx price.ts', 20],
  ['commonjs', `${TS_NODE} price.ts`, 20],
  ['module', '--loader ts-node/esm price.ts', 20],
  ['module', VITEST, 20],
  ['module', '--experimental-strip-types price.ts', 22],
  ['module', '--experimental-transform-types price.ts', 22],
]

function recordIn(kind, words, { node = process.execPath, engine = ENGINES[0], env, ...options } = {}) {
  const cwd = path.join(project, kind)
  return record([node, ...words.split(' ')], { cwd, env: environmentFor(engine, env), stdio: 'ignore', ...options })
}

function assertOriginalLines(reader, file = 'price.ts') {
  const { functions, notes } = reader.list(/^total$/, { rootDir: project })
  assert.deepEqual(
    functions.map(found => [path.basename(found.file), found.line]),
    [[file, 9]],
  )
  const [hottest] = [...functions[0].lines].sort((a, b) => Number(b.flat - a.flat))
  assert.deepEqual([hottest.line, hottest.text], [12, PRICE.split('\n')[11]])
  assert.deepEqual([notes, reader.warnings.filter(warning => !warning.includes('was killed'))], [[], []])
}

describe('compilers', { concurrency: 2 }, () => {
  before(() => npm('install --ignore-scripts --prefer-offline --no-audit --no-fund', project))

  for (const major of [20, 22, 24]) {
    for (const [kind, words] of RUNS.filter(([, , since]) => major >= since)) {
      test(`node${major} ${words}, in a ${kind} package`, needsNode(major), async () => {
        assertOriginalLines(await recordIn(kind, words, { node: nodeOf(major) }).profile)
      })
    }
  }

  test("vitest's threads", async () => {
    assertOriginalLines(await recordIn('commonjs', `${VITEST} --pool=threads`).profile)
  })

  test('a file that tsx renames for esbuild keeps its name', async () => {
    assertOriginalLines(await recordIn('commonjs', '--import tsx renamed/price.mts').profile, 'price.mts')
  })

  test('under tsx an arrow function has its name, and a joined statement its first line', async () => {
    const reader = await recordIn('commonjs', '--import tsx arrow.ts').profile
    const hottest = reader.filter({ focus: /^spin$/ }).top({ by: 'line' })[0]
    assert.match(hottest.name, /^spin \S+arrow\.ts:4$/)
  })

  for (const engine of ENGINES) {
    test(`a process that is killed before its loop turns, on the ${engine} engine`, async () => {
      assertOriginalLines(await recordIn('module', '--import tsx killed.ts', { engine }).profile, 'killed.ts')
    })
  }

  test("tsx's cache is neither read nor written", async () => {
    const TMPDIR = scratch()
    const env = { TMPDIR, TEMP: TMPDIR }
    const cached = () => fs.readdirSync(TMPDIR, { recursive: true }).filter(name => /^tsx-.*\d+-\w+$/.test(name))
    await recordIn('module', '--import tsx price.ts', { env }).profile
    assert.deepEqual(cached(), [])
    await recordIn('module', '--import tsx price.ts', { env, sourceMaps: false }).profile
    assert.notDeepEqual(cached(), [])
    assertOriginalLines(await recordIn('module', '--import tsx price.ts', { env }).profile)
  })

  for (const words of [`--import tsx throws.ts`, `${TS_NODE} broken.ts`]) {
    test(`${words} fails as it does alone`, async () => {
      const options = { cwd: path.join(project, 'commonjs'), env: environmentFor(ENGINES[0]) }
      const alone = await launch([process.execPath, ...words.split(' ')], options).result
      const log = path.join(scratch(), 'stderr')
      const descriptor = fs.openSync(log, 'w')
      await recordIn('commonjs', words, { stdio: ['ignore', 'ignore', descriptor] }).profile
      fs.closeSync(descriptor)
      const stderr = fs.readFileSync(log, 'utf8')
      assert.match(stderr, /\n +at /)
      assert.equal(stderr, alone.stderr)
    })
  }

  test('a .cpuprofile that was made under tsx gets a warning', async () => {
    const cwd = path.join(project, 'module')
    const folder = scratch()
    const flags = ['--cpu-prof', `--cpu-prof-dir=${folder}`, '--import', 'tsx']
    await launch([process.execPath, ...flags, 'price.ts'], { cwd, env: environmentFor(ENGINES[0]) }).result
    const mainThread = fs.readdirSync(folder).find(name => /\.0\.\d+\.cpuprofile$/.test(name))
    const { warnings } = ProfileReader.open(path.join(folder, mainThread), { rootDir: cwd })
    assert.match(warnings.join(), /^price\.ts: the lines of this file may be wrong: .*compiled.* in memory/)
  })
})
