// Runs a function in a child process, where a crash or a hang fails one test and nothing else.
'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const path = require('node:path')

const root = path.join(__dirname, '..', '..')

/**
 * `body` gets a `require` for the checkout and `argument`, and cannot see its closure. Its result comes back
 * as JSON. `memoryCapMB` limits the data segment, on Linux.
 */
function runNode(body, { argument, backend, env, flags = [], memoryCapMB, status = 0 } = {}) {
  const call = `(${body})(require, ${JSON.stringify(argument)})`
  const script = `Promise.resolve(${call}).then(result => console.log(JSON.stringify(result ?? null)))`
  const node = [process.execPath, ...flags, '-e', script]
  const [command, ...args] = memoryCapMB
    ? ['sh', '-c', `ulimit -d ${1024 * memoryCapMB} && exec "$@"`, 'sh', ...node]
    : node
  const childEnv = { ...process.env, ...env, ...(backend && { PPROF_FORMAT_NATIVE_BACKEND: backend }) }
  const run = spawnSync(command, args, { cwd: root, env: childEnv, encoding: 'utf8', timeout: 240_000 })
  assert.deepEqual([run.status, run.signal], [status, null], run.stderr)
  return run.stdout ? JSON.parse(run.stdout) : undefined
}

module.exports = { runNode }
