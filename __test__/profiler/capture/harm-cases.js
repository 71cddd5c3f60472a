// What the profiler must not disturb. Each run also checks the exit status, and that standard error is empty.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { assertSampled, samplesOf } = require('./run.js')

/** Matches standard error that holds this one warning. */
const onlyWarning = code => new RegExp(`^\\(node:\\d+\\) \\[${code}\\] .*\\n(\\(Use .*\\n)?$`)

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8')

/** The case in which a worker ends in that way, and the main thread is still profiled afterwards. */
const workerEnding = (argument, expectedStatus) => async run => {
  const { wall, workerStatus } = await run('worker', { argument })
  assert.equal(workerStatus, expectedStatus)
  assertSampled(wall, 'inWorker')
  assert.ok(samplesOf(wall, 'work').some(({ labels }) => labels.thread === 'main'))
}

module.exports = {
  // This is the longest by far, so the others run beside it.
  async 'it still profiles after 1,000 starts and stops'(run) {
    const { wall, listenersLeft } = await run('restarts')
    assert.equal(listenersLeft, 0)
    assertSampled(wall, 'work')
  },

  async 'a process ends by itself, sends its last period, and has no new signal listener'(run) {
    const { wall, newSignals } = await run('ending', { argument: 'natural' })
    assertSampled(wall, 'work')
    assert.deepEqual(newSignals, [])
  },

  async 'process.exit in mid-period keeps its status'(run) {
    await run('ending', { argument: 'exit', status: 3 })
  },

  async 'an uncaught exception is reported as usual'(run) {
    await run('ending', { argument: 'throw', status: 1, stderr: /^Error: from the service$/m })
  },

  'a busy worker is terminated': workerEnding('busy', 1),
  'an idle worker is terminated': workerEnding('idle', 1),
  'a worker calls process.exit': workerEnding('exit', 7),

  async 'the process exits while a worker is busy'(run) {
    await run('worker', { argument: 'outlived', status: 5 })
  },

  async '--cpu-prof still writes its profile'(run) {
    const { wall, folder } = await run('beside', { flags: ['--cpu-prof', '--cpu-prof-name=theirs.json'] })
    assertSampled(wall, 'work')
    assert.match(read(folder, 'theirs.json'), /"functionName":"work"/)
  },

  async '--heap-prof keeps the heap sampler, at the cost of one warning'(run) {
    const flags = ['--heap-prof', '--heap-prof-name=theirs.json']
    const { wall, heap, folder } = await run('beside', { flags, stderr: onlyWarning('PPROF_PROFILER_NO_HEAP') })
    assertSampled(wall, 'work')
    assert.equal(heap.length, 0)
    assert.match(read(folder, 'theirs.json'), /"functionName":"main"/)
  },

  async 'NODE_V8_COVERAGE still writes its counts'(run) {
    const { wall, folder } = await run('beside', { env: { NODE_V8_COVERAGE: 'coverage' } })
    assertSampled(wall, 'work')
    const [file] = fs.readdirSync(path.join(folder, 'coverage'))
    const script = JSON.parse(read(folder, 'coverage', file)).result.find(({ url }) => url.endsWith('tools.js'))
    const counted = script?.functions.find(({ functionName }) => functionName === 'work')
    assert.ok(counted?.isBlockCoverage && counted.ranges[0].count > 1, 'the precise counts were lost')
  },

  async 'a debugger attaches and takes a profile'(run) {
    const stderr = /^((Debugger |For help|Waiting for the debugger).*\r?\n)+$/
    const { wall, debuggerSawWork } = await run('debugger', { stderr })
    assertSampled(wall, 'whileAttached')
    assert.equal(debuggerSawWork, true)
  },

  async 'another session starts and stops a profile within ours'(run) {
    const { wall, theirFunctions } = await run('session', { argument: 'ours' })
    assertSampled(wall, 'afterTheOther')
    assert.ok(theirFunctions.includes('work'))
  },

  async "ours starts and stops within another session's profile"(run) {
    const { wall, theirFunctions } = await run('session', { argument: 'theirs' })
    assertSampled(wall, 'work')
    assert.ok(theirFunctions.includes('afterTheOther'))
  },

  async 'a second start gives the running profiler'(run) {
    const { wall, areSame } = await run('second-start', { stderr: onlyWarning('PPROF_PROFILER_RUNNING') })
    assert.deepEqual(areSame, [true, true])
    assertSampled(wall, 'work')
  },
}
