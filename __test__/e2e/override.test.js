// The packed tarball as an npm override under the real profilers.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { before, describe, test } = require('node:test')
const { gunzipSync } = require('node:zlib')
const { Profile } = require('pprof-format-2.4.0')
const { captureUpload, installService, sampledFunctions } = require('../helpers/dd-trace.js')
const { PEERS } = require('../helpers/peers.js')
const { scratch, tarball } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')

const app = installService(
  {
    dependencies: {
      'dd-trace': PEERS.ddTrace5,
      '@datadog/pprof': PEERS.datadogPprof,
      '@pyroscope/nodejs': PEERS.pyroscope,
      'pprof-format-2.4.0': 'npm:pprof-format@2.4.0',
    },
    overrides: { 'pprof-format': `file:${tarball()}` },
  },
  path.join(__dirname, 'apps'),
)

function node(args, backend = 'native') {
  const env = { ...process.env, PPROF_FORMAT_NATIVE_BACKEND: backend }
  return execFileSync(process.execPath, args, {
    cwd: app,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 120_000,
  }).trim()
}

const read = name => fs.readFileSync(path.join(app, name))
const unpack = name => gunzipSync(read(name))

describe('dd-trace 5', () => {
  let upload
  before(async () => {
    upload = await captureUpload(app, { flags: ['-r', 'dd-trace/init'], spyOn: 'pprof-format' })
  })

  test('uploads wall and heap profiles that the binary encoded on the thread pool', () => {
    // The events profiler has its own copy of pprof-format, which an override cannot reach.
    assert.deepEqual(upload.onPool, ['space', 'wall'])
    assert.equal(upload.stderr, '')
  })

  test('uploads the bytes that pprof-format would write', () => {
    for (const bytes of [upload.profiles.wall, upload.profiles.space]) {
      assert.deepEqual(Buffer.from(Profile.decode(bytes).encode()), bytes)
    }
  })

  test('uploads profiles in which go tool pprof finds the hot functions', needsGo(), () => {
    const folder = scratch(upload.profiles)
    assert.match(goPprof(['-top', path.join(folder, 'wall')]), /%\s+fibonacci$/m)
    assert.match(goPprof(['-top', path.join(folder, 'space')]), /%\s+remember$/m)
  })
})

test('@datadog/pprof encodes wall and heap profiles to the bytes that pprof-format writes', () => {
  node(['datadog-pprof.js'])
  for (const [type, hot] of [
    ['wall', 'fibonacci'],
    ['heap', 'remember'],
  ]) {
    const reference = read(`${type}-reference.pb`)
    assert.deepEqual(unpack(`${type}-async.pb.gz`), reference)
    assert.deepEqual(unpack(`${type}-sync.pb.gz`), reference)
    assert.ok(sampledFunctions(reference).has(hot))
  }
})

test('Pyroscope strips file names by swapping the string table', () => {
  assert.equal(node(['pyroscope.js']), 'native')
  const bytes = unpack('pyroscope.pb.gz')
  assert.deepEqual(bytes, read('pyroscope-reference.pb'))
  assert.ok([...sampledFunctions(bytes)].some(name => name.includes('workload.js:fibonacci:')))
  const profile = Profile.decode(bytes)
  assert.ok(profile.function.every(({ filename }) => filename === 0))
  assert.ok(!profile.stringTable.strings.includes(path.join(app, 'workload.js')))
})

for (const backend of ['native', 'js']) {
  for (const mode of ['Async', 'Interrupt']) {
    test(`encodes from the near-out-of-memory callback: ${backend} back end, ${mode} mode`, () => {
      const file = `out-of-memory-${backend}-${mode}.pb.gz`
      assert.equal(node(['--max-old-space-size=48', 'out-of-memory.js', file, mode], backend), backend)
      assert.ok(sampledFunctions(unpack(file)).has('leak'))
    })
  }
}
