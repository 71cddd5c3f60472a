// The hook takes over only code that has been tested, and says what it does.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync, spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { RELEASES, findRevision } = require('../../js/serializer/releases.js')
const { REVISIONS } = require('../../js/serializer/revisions.js')
const { PEERS } = require('../helpers/peers.js')
const { installApp } = require('../helpers/scratch.js')

const app = installApp({ dependencies: { '@datadog/pprof': PEERS.datadogPprof, views: 'npm:@datadog/pprof@5.14.1' } })
const folder = path.join(app, 'node_modules/@datadog/pprof')

test('the check that admits a release finds the recorded revision', () => {
  const found = JSON.parse(execFileSync(process.execPath, [require.resolve('../serializer/check-pprof.js'), folder]))
  assert.equal(found.revision, RELEASES['@datadog/pprof'][PEERS.datadogPprof].revision)
  assert.equal(findRevision(folder).revision, REVISIONS[found.revision])
})

for (const name of ['index', 'time-profiler', 'heap-profiler', 'profile-serializer', 'sourcemapper/sourcemapper']) {
  test(`any change to ${name}.js makes it unknown`, t => {
    const file = path.join(folder, `out/src/${name}.js`)
    const text = fs.readFileSync(file)
    t.after(() => fs.writeFileSync(file, text))
    fs.appendFileSync(file, ' ')
    assert.match(findRevision(folder).reason, /not one that we have tested .*update pprof-format-native/)
  })
}

test('a release that passes views of native memory is never taken over', () => {
  assert.match(findRevision(path.join(app, 'node_modules/views')).reason, /update dd-trace/)
})

test('under another profiler, the serializer is not called active', () => {
  const script = 'require("@datadog/pprof"), require("pprof-format-native/register").report().serializer.state'
  const { stdout, stderr } = spawnSync(process.execPath, ['-r', 'pprof-format-native/register', '-p', script], {
    cwd: app,
    encoding: 'utf8',
  })
  assert.deepEqual([stdout, stderr], ['unsupported\n', ''])
})
