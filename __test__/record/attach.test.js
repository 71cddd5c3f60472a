// `record --pid`, on processes that these tests start. Each has its inspector on a free port of its own.
'use strict'

const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { recordProcess } = require('../../js/reader/index.js')
const { main, workspace } = require('../cli/run.js')
const { environmentFor, launch, spin, threadsOf, totalIn } = require('./programs.js')

/** Each line of input makes it print its inspector's address, and the end of the input makes it exit. */
const ANSWERS = `process.stdin.on('data', () => console.log('inspector:', require('inspector').url())).on('end', () => process.exit(6))`

const { at, folder } = workspace({
  'service.js': `${spin('inMain')}${spin('inWorker')}const { Worker, isMainThread } = require('worker_threads')
    if (!isMainThread) for (;;) inWorker(5)
    globalThis.kept = []
    setInterval(function leak () { inMain(5); kept.push(new Array(20000).fill(1)) }, 10)
    if (process.argv[2]) new Worker(__filename).on('online', () => console.log('ready'))
    else console.log('ready', require('inspector').url())
    ${ANSWERS}`,
  'stuck.js': `${spin('stuck')}console.log('ready'); stuck(60000)`,
})

async function start(context, ...words) {
  const target = launch([process.execPath, '--inspect-port=0', ...words], { cwd: folder, env: environmentFor('') })
  context.after(() => target.child.kill('SIGKILL'))
  await target.printed('ready')
  async function inspectorUrl() {
    target.child.stdin.write('\n')
    await target.printed('inspector:')
    return /inspector: (\S+)/.exec(target.output.stdout)[1]
  }
  return { ...target, pid: target.child.pid, inspectorUrl }
}

describe('a running process', { concurrency: 2, skip: process.platform === 'win32' }, () => {
  test('is recorded with its workers, and its inspector is closed again', async context => {
    const target = await start(context, 'service.js', 'with a worker')
    const reader = await recordProcess(target.pid, { duration: 1200 })
    const found = [threadsOf(reader, 'inMain'), threadsOf(reader, 'inWorker'), reader.warnings]
    assert.deepEqual(found, [['service.js main'], ['service.js worker'], []])
    assert.equal(await target.inspectorUrl(), 'undefined')
  })

  test('is recorded while it is stuck in a loop', async context => {
    const { pid } = await start(context, 'stuck.js')
    assert.ok(totalIn(await recordProcess(pid, { duration: 300 }), 'stuck') > 0)
  })

  test('keeps an inspector that was open, and shows its leak', async context => {
    const target = await start(context, '--inspect=0', 'service.js')
    const [url, port] = /ws:.*:(\d+)\/\S+/.exec(target.output.stdout)
    const reader = await recordProcess(target.pid, { duration: 500, heap: true, port: Number(port) })
    assert.ok(totalIn(reader, 'leak', 'inuse_space') > 0)
    assert.equal(await target.inspectorUrl(), url)
  })

  test('has its inspector closed on Ctrl-C too, which leaves a profile', async context => {
    const target = await start(context, 'service.js')
    const recorder = launch([process.execPath, main, 'record', '--pid', target.pid, '-o', at('stopped.pb.gz')])
    await target.printed('Debugger attached', 'stderr')
    await new Promise(resolve => setTimeout(resolve, 1500))
    process.kill(-recorder.child.pid, 'SIGINT')
    assert.equal((await recorder.result).code, 0)
    assert.deepEqual(
      [threadsOf(at('stopped.pb.gz'), 'inMain'), await target.inspectorUrl()],
      [['service.js main'], 'undefined'],
    )
  })

  test('may exit while it is recorded', async context => {
    const target = await start(context, 'service.js')
    const recording = recordProcess(target.pid)
    await target.printed('Debugger attached', 'stderr')
    setTimeout(() => target.child.stdin.end(), 1500)
    assert.deepEqual([threadsOf(await recording, 'inMain'), (await target.result).code], [['service.js main'], 6])
  })

  test('is not signalled unless it is Node.js', async context => {
    const other = launch(['sh', '-c', 'trap "echo signalled" USR1; echo ready; read line'])
    context.after(() => other.child.kill('SIGKILL'))
    await other.printed('ready')
    await assert.rejects(recordProcess(other.child.pid), { code: 'ERR_PPROF_IO', message: /it is not Node.js/ })
    other.child.stdin.end('\n')
    assert.equal((await other.result).stdout, 'ready\n')
    await assert.rejects(recordProcess(other.child.pid), /there is no such process/)
  })

  test("is never reached through another process's inspector", async context => {
    const [target, other] = await Promise.all([
      start(context, 'service.js'),
      start(context, '--inspect=0', 'service.js'),
    ])
    const port = Number(/ws:.*:(\d+)/.exec(other.output.stdout)[1])
    await assert.rejects(recordProcess(target.pid, { port }), /it has no inspector on port/)
    assert.doesNotMatch(other.output.stderr, /Debugger attached/)
  })
})
