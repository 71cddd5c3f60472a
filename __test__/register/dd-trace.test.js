// The hook under real dd-trace, with no override.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { before, describe, test } = require('node:test')
const { captureUpload, installService } = require('../helpers/dd-trace.js')
const { PEERS, nodeAtLeast } = require('../helpers/peers.js')

const HOOK = 'pprof-format-native/register'
const REPORTING = `console.log(JSON.stringify(require('${HOOK}').report())); require('./service.js')`

for (const [version, leastNode] of [[PEERS.ddTrace5, 20], [PEERS.ddTrace6, 22]]) {
  describe(`dd-trace ${version}`, () => {
    let app, node
    before(() => {
      node = nodeAtLeast(leastNode)
      app = installService({ dependencies: { 'dd-trace': version } })
      fs.writeFileSync(path.join(app, 'reporting.js'), REPORTING)
    })
    const capture = (...flags) => captureUpload(app, { flags, node, spyOn: 'pprof-format-native', script: 'reporting.js' })

    for (const flags of [['-r', HOOK, '-r', 'dd-trace/init'], ['--import', HOOK, '--import', 'dd-trace/initialize.mjs']]) {
      test(`encodes wall, heap and events with ${flags.join(' ')}`, async () => {
        const { onPool, stdout, stderr } = await capture(...flags)
        assert.deepEqual(onPool, ['events', 'space', 'wall'])
        assert.doesNotMatch(stderr, /pprof/i)
        const { redirected, missed } = JSON.parse(stdout)
        assert.deepEqual(redirected.map(({ importer }) => path.basename(importer)).sort(), ['events.js', 'profile-serializer.js'])
        assert.deepEqual(missed, [])
      })
    }

    test('warns once when dd-trace starts first, and leaves it working', async () => {
      const { onPool, stdout, stderr } = await capture('--import', HOOK, '-r', 'dd-trace/init')
      assert.deepEqual(onPool, [])
      assert.equal(stderr.match(/PPROF_REGISTERED_LATE/g).length, 1)
      assert.match(stderr, /node -r pprof-format-native\/register -r dd-trace\/init/)
      assert.ok(JSON.parse(stdout).missed.includes(path.join(app, 'node_modules/dd-trace/vendor/dist/pprof-format/index.js')))
    })
  })
}
