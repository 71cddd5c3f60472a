// Runs the agent of `record` in a worker that never yields, on the heap if the argument says so, and reports the result.
'use strict'

const path = require('path')
const { Worker, isMainThread, workerData } = require('worker_threads')
const { SLOWDOWN, nowMs, report } = require('./tools.js')

const inPackage = name => require(path.join(require.resolve('pprof-format-native/package.json'), '..', 'js', name))
const arrays = () => Array.from({ length: 2000 }, () => new Array(1000))
const keep = () => arrays()
const drop = () => [1, 2, 3].map(() => arrays().length)

function work() {
  const began = nowMs()
  while (nowMs() - began < 500 * SLOWDOWN) {
    for (let step = 0; step < 1e5; step++) globalThis.latest = step
  }
  return nowMs() - began
}

if (isMainThread) {
  const { now } = inPackage('profiler/clock.js')
  const plan = inPackage('record/plan.js').toPlan({ heap: process.argv[2] === 'heap' })
  const folder = new (inPackage('record/folder.js').Folder)()
  const from = Math.round(now())
  const settings = { folder: folder.path, heap: plan.heap, inlining: true, from }
  new Worker(__filename, { workerData: settings }).on('exit', async () => {
    const reader = await folder.merge(plan, from, Math.round(now()))
    folder.remove()
    const bytes = Buffer.from(reader.encodeGzip()).toString('base64')
    report({
      profile: { type: plan.heap ? 'heap' : 'wall', bytes },
      hottestLine: reader.top({ by: 'line', limit: 1 })[0].line,
    })
  })
} else {
  inPackage('record/agent/index.js').start(workerData, {})
  report({ spent: work() })
  globalThis.kept = keep()
  drop()
}
