// What the profiles must say. Each case gets a function that runs scenarios, and the name of the engine.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { isDeepStrictEqual } = require('node:util')
const { assertSampled, samplesOf, sum, totalOf } = require('./run.js')

const STEPS = ['large', 'medium', 'small']

function assertNear(actual, expected, tolerance, what) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected} ± ${tolerance}`)
}

/** Holds a profiler's time for each step to the workload's own, which a busy machine stretches too. */
function assertShares(timeIn, spent) {
  const [profiled, total] = [sum(STEPS.map(timeIn)), sum(Object.values(spent))]
  assertNear(profiled / total, 1, 0.2, 'the share of the work that was seen')
  for (const step of STEPS) assertNear(timeIn(step) / profiled, spent[step] / total, 0.08, `the share of ${step}`)
}

/** The milliseconds that a `.cpuprofile` has in a function and its callees. A sample lasts until the next. */
function timeInCpuProfile({ nodes, samples, timeDeltas }, name) {
  const inside = new Set(nodes.filter(node => node.callFrame.functionName === name).map(node => node.id))
  const children = new Map(nodes.map(node => [node.id, node.children ?? []]))
  for (const id of inside) for (const child of children.get(id)) inside.add(child)
  return sum(samples.map((id, index) => (inside.has(id) ? (timeDeltas[index + 1] ?? 0) : 0))) / 1000
}

/** Labels are joined to samples by time, so a sample at the very edge of a call may have its neighbour's. */
function assertLabels(profiles, name, expected) {
  const samples = samplesOf(profiles, name)
  const wrong = samples.filter(({ labels }) => !isDeepStrictEqual(labels, { thread: 'main', ...expected }))
  const [all, mislabelled] = [totalOf(samples, 'samples'), totalOf(wrong, 'samples')]
  assert.ok(all > mislabelled && mislabelled <= 2, `${mislabelled} of ${all} in ${name}: ${JSON.stringify(wrong)}`)
}

/** Runs `many-labels`, and returns the values of `id` that were sampled while they changed. */
async function sampledIds(run, argument) {
  const { wall, grownBytes } = await run('many-labels', { argument, flags: ['--expose-gc'] })
  assertLabels(wall, 'atLast', { job: 'batch', id: 'last' })
  const samples = samplesOf(wall, 'changeOften')
  const withoutJob = samples.filter(({ labels }) => labels.job !== 'batch')
  assert.ok(totalOf(withoutJob, 'samples') <= 2, 'the outer label was lost')
  // Keeping every change would take over 60 MB.
  assert.ok(grownBytes < 30e6, `the labels hold ${grownBytes} bytes`)
  return new Set(samples.flatMap(({ labels }) => labels.id ?? []))
}

module.exports = {
  async 'periods have the shares of the workload, add up to their durations, and leave no gap'(run) {
    const { wall, spent, leastMs, mostMs } = await run('shares')
    assertShares(step => totalOf(samplesOf(wall, step), 'wall') / 1e6, spent)
    assert.ok(wall.length >= 3, `there are ${wall.length} periods`)
    for (const { samples, durationNanos, durationMs } of wall) {
      assert.equal(totalOf(samples, 'wall'), durationNanos)
      assertNear(durationNanos / 1e6, durationMs, 0.001, 'the duration')
    }
    const covered = sum(wall.map(({ durationMs }) => durationMs))
    assert.ok(covered >= leastMs - 0.01 && covered <= mostMs + 0.01, `${covered} ms is not ${leastMs} to ${mostMs}`)
  },

  async 'node --cpu-prof finds the same shares'(run) {
    const flags = ['--cpu-prof', '--cpu-prof-name=theirs.json']
    const { folder, spent } = await run('shares', { argument: 'unprofiled', flags })
    const profile = JSON.parse(fs.readFileSync(path.join(folder, 'theirs.json'), 'utf8'))
    assertShares(step => timeInCpuProfile(profile, step), spent)
  },

  async 'labels nest, end at a throw, and do not follow an await'(run) {
    const { wall, result, isSameError } = await run('labels')
    assert.deepEqual([result, isSameError], ['returned', true])
    assertLabels(wall, 'inOuter', { region: 'north', route: '/cart', step: 'outer' })
    assertLabels(wall, 'inInner', { region: 'north', route: '/cart', step: 'inner', user: '7' })
    assertLabels(wall, 'afterThrow', { region: 'north', route: '/cart', step: 'outer' })
    assertLabels(wall, 'beforeAwait', { region: 'north', route: '/async' })
    assertLabels(wall, 'afterAwait', { region: 'north' })
  },

  async 'labels stay right and small over millions of calls that never yield'(run) {
    const ids = await sampledIds(run, 'repeating')
    ids.delete('last')
    assert.ok(ids.size > 0 && [...ids].every(id => id === '0' || id === '1'), `the ids are ${[...ids]}`)
  },

  async 'labels stay right and small when their values never repeat'(run) {
    const ids = await sampledIds(run, 'unique')
    assert.ok(ids.size > 0, 'no id was sampled')
  },

  async 'the heap profile has what is kept, and not what was dropped'(run, engine) {
    // That makes about 1,000 samples, whose total has a standard deviation of 3%.
    const env = { PYROSCOPE_HEAP_SAMPLING_INTERVAL_BYTES: '16384' }
    const { heap } = await run('heap', { flags: ['--expose-gc'], env })
    assert.equal(heap.length, 1)
    assertNear(totalOf(samplesOf(heap, 'keep'), 'inuse_space'), 16e6, 3e6, 'what is kept')
    assertNear(totalOf(samplesOf(heap, 'drop'), 'inuse_space'), 0, 1e6, 'what was dropped')
    if (engine !== 'direct') return
    // Small objects are sampled too rarely to be counted well.
    const large = samplesOf(heap, 'keep').filter(({ values }) => values.inuse_space > 1e6)
    assert.ok(totalOf(large, 'inuse_objects') > 1600, 'too few objects are kept')
  },

  async 'the recorder has the time and the line of a busy thread'(run) {
    const { wall, spent, hottestLine } = await run('recorder')
    assertNear(totalOf(samplesOf(wall, 'work'), 'wall') / 1e6 / spent, 1, 0.2, 'the share of the work that was seen')
    const source = fs.readFileSync(path.join(__dirname, 'scenarios', 'recorder.js'), 'utf8').split('\n')
    // Either loop will do: under qemu with Node.js 22, the outer one's line can come out hottest.
    assert.match(source[hottestLine - 1], /globalThis.latest|while/)
  },

  async 'the recorder tells what is kept from what was allocated'(run, engine) {
    // About 120 samples are kept, whose total has a standard deviation of 9%.
    const { heap } = await run('recorder', { argument: 'heap' })
    assertNear(totalOf(samplesOf(heap, 'keep'), 'inuse_space'), 16e6, 7e6, 'what is kept')
    assertNear(totalOf(samplesOf(heap, 'drop'), 'inuse_space'), 0, 2e6, 'what is left of the rest')
    if (engine === 'direct') assertNear(totalOf(samplesOf(heap, 'drop'), 'alloc_space'), 48e6, 12e6, 'what was dropped')
  },

  async "a worker's samples have its own thread label"(run) {
    const { wall, workerStatus } = await run('worker', { argument: 'natural' })
    assert.equal(workerStatus, 0)
    assertSampled(wall, 'inWorker')
    const threadsOf = name => [...new Set(samplesOf(wall, name).map(({ labels }) => labels.thread))].sort()
    assert.deepEqual(threadsOf('inWorker'), ['worker 1'])
    assert.deepEqual(threadsOf('work'), ['main', 'worker 1'])
  },
}
