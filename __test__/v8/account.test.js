'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { CpuModel, account, accountAsync } = require('pprof-format-native/v8')
const { oakleanRecords, oakleanReport } = require('../../bench/v8/oaklean.js')
const { Random, forSeeds } = require('../helpers/random.js')
const { chain, deepChain, fromStacks, link, randomProfile, record, records } = require('./fixtures.js')
const { checkInvariants, coveringMetrics } = require('./invariants.js')

const packages = { 'node_modules/m': { version: '1.0.0' }, 'node_modules/@s/n': { version: '1.0.0' } }
const options = { rootDir: '/app', packages }
const times = record =>
  ['self', 'aggregated', 'intern', 'extern', 'langInternal'].map(prefix => record[`${prefix}CPUTime`])

test('books all four transitions', () => {
  const accounts = account(chain('a b m1 m2 n1 L1'), options)
  assert.deepEqual(
    accounts.records.map(item => [item.id, item.name, item.report.join('>'), item.section, ...times(item)]),
    [
      ['f1', '(root)', '', 'langInternal', 0, 60, 0, 0, 0],
      ['f2', 'a', '', 'intern', 10, 60, 50, 0, 0],
      ['f3', 'b', '', 'intern', 10, 50, 0, 40, 0],
      ['f4', 'm1', 'm@1.0.0', 'intern', 10, 40, 30, 0, 0],
      ['f5', 'm2', 'm@1.0.0', 'intern', 10, 30, 0, 20, 0],
      ['f6', 'n1', 'm@1.0.0>@s/n@1.0.0', 'intern', 10, 20, 0, 0, 10],
      ['f7', 'L1', 'm@1.0.0>@s/n@1.0.0', 'langInternal', 10, 10, 0, 0, 0],
    ],
  )
  assert.deepEqual(
    accounts.links.map(item => [item.caller, item.callee, item.kind, item.profilerHits, item.aggregatedCPUTime]),
    [
      ['f2', 'f3', 'intern', 1, 50],
      ['f3', 'f4', 'extern', 1, 40],
      ['f4', 'f5', 'intern', 1, 30],
      ['f5', 'f6', 'extern', 1, 20],
      ['f6', 'f7', 'langInternal', 1, 10],
    ],
  )
})

test('a callback from a package is cut from everything above it', () => {
  const accounts = account(chain('a m b'), options)
  assert.deepEqual(
    ['(root)', 'a', 'm', 'b'].map(name => record(accounts, name).aggregatedCPUTime),
    [20, 20, 10, 10],
  )
  assert.deepEqual(record(accounts, 'b').report, [])
  assert.equal(link(accounts, 'm', 'b'), undefined)
})

test('a callback through the runtime is no cut', () => {
  const accounts = account(chain('a m L b'), options)
  assert.deepEqual(times(record(accounts, 'a')), [10, 40, 0, 30, 0])
  assert.deepEqual(record(accounts, 'b').report, [])
  assert.equal(link(accounts, 'L', 'b'), undefined)
})

test('recursion counts once', () => {
  assert.deepEqual(times(record(account(chain('a a a'), options), 'a')), [30, 30, 0, 0, 0])
  assert.deepEqual(times(record(account(chain('a b a c'), options), 'a')), [20, 40, 40, 0, 0])
})

test('recursion across a cut', () => {
  assert.equal(record(account(chain('a m b a'), options), 'a').aggregatedCPUTime, 30)
  assert.equal(link(account(chain('a b a b m c'), options), 'a', 'b').aggregatedCPUTime, 40)
  assert.equal(record(account(chain('a m L a m b'), options), 'a').aggregatedCPUTime, 50)
})

test('a package has a report for each way to it, and one summary', () => {
  const accounts = account(
    fromStacks([
      ['a', 'n'],
      ['a', 'm', 'n'],
      ['a', 'm'],
      ['a', 'm', 'n', 'L'],
    ]),
    options,
  )
  assert.deepEqual(
    records(accounts, 'n').map(({ report }) => report),
    [['@s/n@1.0.0'], ['m@1.0.0', '@s/n@1.0.0']],
  )
  assert.deepEqual(
    accounts.packages.map(item => [item.kind, item.name, item.version, item.selfCPUTime, item.aggregatedCPUTime]),
    [
      ['project', '(project)', '', 0, 40],
      ['package', '@s/n', '1.0.0', 20, 30],
      ['package', 'm', '1.0.0', 10, 30],
      ['runtime', '(runtime)', '', 10, 40],
    ],
  )
})

test('headless cost is what has no project code above it', () => {
  const { headless } = account(
    fromStacks([['L'], ['L', 'm'], ['m', 'L'], ['m', 'a'], ['m', 'a', 'L'], ['a', 'm']]),
    options,
  )
  assert.deepEqual([headless.externCPUTime, headless.langInternalCPUTime], [10, 20])
})

test('a negative delta holds time still, and the last sample lasts until the end', () => {
  const profile = {
    ...fromStacks([['a'], ['b'], ['c'], ['d']]),
    startTime: 0,
    endTime: 200,
    timeDeltas: [100, 50, -20, 30],
  }
  const accounts = account(profile, options)
  assert.deepEqual(
    [...'abcd'].map(name => record(accounts, name).selfCPUTime),
    [50, 0, 10, 40],
  )
  assert.equal(accounts.totals.leadInTime, 100)
  assert.equal(record(account({ ...profile, endTime: 155 }, options), 'd').selfCPUTime, 0)
})

test('a profile without samples has empty accounts', () => {
  for (const nodes of [fromStacks([]).nodes, []]) {
    const { totals, links } = account({ nodes, startTime: 0, endTime: 5, samples: [], timeDeltas: [] })
    assert.deepEqual([totals.profilerHits, totals.cpuTime, links], [0, 0, []])
  }
})

test('the result survives JSON, and is the same from the pool', async () => {
  const profile = chain('a m b L')
  const accounts = account(profile, options)
  assert.deepEqual(JSON.parse(JSON.stringify(accounts)), accounts)
  const pending = accountAsync(profile, options)
  profile.samples.length = 0
  assert.deepEqual(await pending, accounts)
})

test('a tree 30,000 deep is ordinary', async () => {
  const accounts = await accountAsync(
    deepChain(30_000, level => 'abmL'[level % 4], { everyLevel: true }),
    options,
  )
  assert.deepEqual(times(record(accounts, 'a')), [75_000, 300_000, 299_990, 0, 0])
})

test('two packages may call each other 1,024 deep', () => {
  const nested = depth =>
    account(
      deepChain(depth, level => 'mn'[level % 2]),
      options,
    )
  assert.equal(nested(1024).records.at(-1).report.length, 1024)
  assert.throws(() => nested(30_000), {
    name: 'RangeError',
    code: 'ERR_PPROF_TOO_DEEP',
    message: /more than 1024 deep at node 1026/,
  })
})

test('the invariants hold on random trees', () => {
  forSeeds(300, random => {
    const profile = randomProfile(random)
    const metrics = coveringMetrics(random, profile)
    checkInvariants(
      profile,
      metrics,
      account(profile, { ...options, metrics }),
      new CpuModel(profile, { ...options, metrics }),
    )
  })
})

/** Oaklean is wrong when a function repeats on a path that has a cut. */
function misleadsOaklean(node, above = [], hasCut = false) {
  const path = [...above, node.location.name]
  hasCut ||= node.location.kind === 'project' && node.parent.location.kind === 'package'
  return (
    (hasCut && new Set(path).size < path.length) || node.children.some(child => misleadsOaklean(child, path, hasCut))
  )
}

test("hits and times equal Oaklean's where it is right", async () => {
  const nameOf = ({ sourceNodeIndex: { identifier } }) =>
    identifier.includes('(root)') ? '(root)' : /(\w+?)(_0_0)?}$/.exec(identifier)[1]
  const linkRow = (name, usage) => [name, usage.profilerHits, usage.selfCPUTime, usage.aggregatedCPUTime].join()
  let compared = 0
  for (let seed = 1; seed <= 400; seed++) {
    const profile = randomProfile(new Random(seed), { minDelta: 1 })
    if (misleadsOaklean(new CpuModel(profile, options).getNode(0))) continue
    const accounts = account(profile, options)
    const ours = accounts.records.map(item => {
      const links = accounts.links.filter(({ caller }) => caller === item.id)
      const rows = links.map(link => linkRow(accounts.records.find(({ id }) => id === link.callee).name, link))
      return [item.report, item.section, item.name, item.profilerHits, times(item), rows.sort()].join(' ')
    })
    const theirs = [...oakleanRecords(await oakleanReport(profile, '/app'))].map(({ report, section, node }) => {
      const links = [node.intern, node.extern, node.lang_internal].flatMap(map => [...map.values()])
      const rows = links.map(link => linkRow(nameOf(link), link.sensorValues))
      return [
        report,
        section,
        nameOf(node),
        node.sensorValues.profilerHits,
        times(node.sensorValues),
        rows.sort(),
      ].join(' ')
    })
    assert.deepEqual(ours.sort(), theirs.sort(), `seed ${seed}`)
    compared++
  }
  assert.ok(compared > 100, `only ${compared} trees were compared`)
})
