// Profiles that Node.js records here, of an app in TypeScript with a dependency, a callback and recursion.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { before, test } = require('node:test')
const typescript = require('typescript')
const { CpuModel, account, fromCpuProfile, fromHeapProfile } = require('pprof-format-native/v8')
const { Random } = require('../helpers/random.js')
const { scratch } = require('../helpers/scratch.js')
const { link, record, stacksOf } = require('./fixtures.js')
const { checkInvariants, coveringMetrics } = require('./invariants.js')

const SPIN = 'for (let i = 0; i < 3e6; i++) sum = (sum * 31 + i) % 1009'

const APP = `interface Walker { walk (visit: () => number): number }

const walker: Walker = require('@demo/walker')

function descend (depth: number, sum = 0): number {
  if (depth > 0) return descend(depth - 1) + 1
  ${SPIN}
  return sum
}

function visit (sum = 0): number {
  ${SPIN}
  return sum
}

function allocate (): unknown[] {
  const kept = []
  for (let i = 0; i < 2000; i++) kept.push(new Array(1000).fill(i))
  return kept
}

function main (): void {
  for (let round = 0; round < 2; round++) descend(5) + walker.walk(visit)
}

main()
;(globalThis as any).kept = allocate()
`

let rootDir, cpuFile

before(() => {
  const compilerOptions = { sourceMap: true, sourceRoot: '../src', target: 'es2020', alwaysStrict: true }
  const { outputText, sourceMapText } = typescript.transpileModule(APP, { fileName: 'app.ts', compilerOptions })
  const walker = `exports.walk = function walk (visit, sum = 0) { ${SPIN}; return sum + visit() }`
  rootDir = scratch({
    'src/app.ts': APP,
    'dist/app.js': outputText,
    'dist/app.js.map': sourceMapText,
    'node_modules/@demo/walker/package.json': '{"name":"@demo/walker","version":"3.1.0"}',
    'node_modules/@demo/walker/index.js': walker,
  })
  // Without inlining, every frame is in the profile.
  const flags = ['--no-turbo-inlining', '--cpu-prof', '--cpu-prof-name=cpu', '--heap-prof', '--heap-prof-name=heap']
  execFileSync(process.execPath, [...flags, 'dist/app.js'], { cwd: rootDir })
  cpuFile = path.join(rootDir, 'cpu')
})

test('time lands in the TypeScript source and in the dependency', () => {
  const accounts = account(cpuFile, { rootDir })
  const [main, descend, visit, walk] = ['main', 'descend', 'visit', 'walk'].map(name => record(accounts, name))
  assert.deepEqual(accounts.warnings, [])
  assert.deepEqual(
    [main, descend, visit, walk].map(({ report, file, line }) => [report.join(), file, line]),
    [
      ['', 'src/app.ts', 22],
      ['', 'src/app.ts', 5],
      ['', 'src/app.ts', 11],
      ['@demo/walker@3.1.0', 'index.js', 1],
    ],
  )
  assert.ok(accounts.records.every(({ file }) => !file.startsWith('dist/')))
  const { nodes, samples } = JSON.parse(fs.readFileSync(cpuFile))
  const leaves = samples.map(id => nodes.find(node => node.id === id).callFrame.functionName)
  for (const { name, profilerHits, selfCPUTime, langInternalCPUTime, aggregatedCPUTime } of [descend, visit, walk]) {
    assert.equal(profilerHits, leaves.filter(leaf => leaf === name).length)
    assert.ok(selfCPUTime > 0, name)
    // Neither recursion nor the callback adds to it.
    assert.equal(aggregatedCPUTime, selfCPUTime + langInternalCPUTime)
  }
  const kinds = [
    ['main', 'descend'],
    ['main', 'walk'],
    ['walk', 'visit'],
  ].map(names => link(accounts, ...names)?.kind)
  assert.deepEqual(kinds, ['intern', 'extern', undefined])
})

test('the invariants hold on a recorded profile', () => {
  const profile = JSON.parse(fs.readFileSync(cpuFile))
  const options = { rootDir, metrics: coveringMetrics(new Random(1), profile) }
  checkInvariants(profile, options.metrics, account(cpuFile, options), new CpuModel(cpuFile, options))
})

test('the conversions have the recorded stacks and totals', () => {
  const stacks = stacksOf(fromCpuProfile(cpuFile))
  assert.ok(stacks.some(([stack]) => stack.endsWith('(anonymous app.ts:1:1);main;walk;visit')))
  assert.equal(
    stacks.reduce((sum, [, , wall]) => sum + wall, 0),
    1000 * account(cpuFile).totals.cpuTime,
  )
  const [largest] = stacksOf(fromHeapProfile(path.join(rootDir, 'heap'))).sort((a, b) => b[1] - a[1])
  assert.match(largest[0], /;allocate/)
})
