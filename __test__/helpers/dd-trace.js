// A small service in a scratch app, profiled by real dd-trace.
'use strict'

const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const { createHash } = require('node:crypto')
const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { Profile } = require('pprof-format-2.4.0')
const { startMockAgent } = require('./mock-agent.js')
const { installApp } = require('./scratch.js')

/** The service's files, and the scripts in `folders`. */
function serviceFiles(...folders) {
  return Object.fromEntries(
    [path.join(__dirname, 'apps'), ...folders].flatMap(folder =>
      fs.readdirSync(folder).map(name => [name, fs.readFileSync(path.join(folder, name))]),
    ),
  )
}

function installService(manifest, ...folders) {
  return installApp(manifest, serviceFiles(...folders))
}

/**
 * Runs a script of the app against a mock agent, and closes its standard input once `until(upload)` is true.
 * Resolves to what it printed, and rejects if it fails or outlasts `timeout`.
 */
async function runProfiled(app, { args, until, env, node = process.execPath, timeout = 120_000 }) {
  const agent = await startMockAgent()
  const child = spawn(node, args, { cwd: app, env: { ...agent.env, ...env }, timeout })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'])
    child[name].on('data', text => {
      printed[name] += text
    })
  let failure
  agent.on('upload', upload => until(upload) && child.stdin.end())
  agent.on('error', error => {
    failure ??= error
    child.kill()
  })
  const [status, signal] = await once(child, 'close').finally(agent.close)
  if (failure) throw failure
  assert.equal(signal ?? status, 0, `the service ended with ${signal ?? status}\n${printed.stderr}`)
  return printed
}

/** The names of the functions in a profile's stacks, as pprof-format reads them. */
function sampledFunctions(bytes) {
  const profile = Profile.decode(bytes)
  const names = new Map(profile.function.map(({ id, name }) => [id, profile.stringTable.strings[name]]))
  const lines = new Map(profile.location.map(({ id, line }) => [id, line]))
  const sampled = new Set(profile.sample.flatMap(sample => sample.locationId))
  return new Set([...sampled].flatMap(id => lines.get(id).map(line => names.get(line.functionId))))
}

/** Whether an upload has samples of every type. The first may not: it can cover start-up alone. */
function holdsWorkload({ profiles: { wall, space, events } }) {
  return (
    sampledFunctions(wall).has('fibonacci') &&
    sampledFunctions(space).has('remember') &&
    Profile.decode(events).sample.length > 0
  )
}

/**
 * Profiles the service until an upload holds its workload, spying on the binary in `node_modules/<spyOn>`.
 * `onPool` lists the types in that upload whose very bytes the binary made on the thread pool, and `walked`
 * those of them that it made from a tree's log.
 */
async function captureUpload(app, { flags, spyOn, node, env, script = 'service.js', holds = holdsWorkload }) {
  const log = path.join(app, 'encoded.jsonl')
  fs.writeFileSync(log, '')
  let profiles
  const printed = await runProfiled(app, {
    node,
    args: [...flags, '-r', './spy.js', script],
    env: { SPY_PACKAGE: spyOn, UV_THREADPOOL_SIZE: '1', ...env },
    until: upload => (profiles ??= holds(upload) ? upload.profiles : undefined),
  })
  const encoded = readLines(log)
  const typesWith = flag =>
    Object.keys(profiles)
      .sort()
      .filter(type => encoded.some(entry => entry[flag] && entry.sha256 === sha256(profiles[type])))
  return { profiles, onPool: typesWith('onPool'), walked: typesWith('walked'), ...printed }
}

const sha256 = bytes => createHash('sha256').update(bytes).digest('hex')
const readLines = file =>
  fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line))

module.exports = {
  captureUpload,
  holdsWorkload,
  installService,
  readLines,
  runProfiled,
  sampledFunctions,
  serviceFiles,
  sha256,
}
