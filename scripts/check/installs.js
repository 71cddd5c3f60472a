// @ts-check
// Installs the last commit as an override, from `npm pack` and from a git URL, and runs real dd-trace on each.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const { captureUpload, serviceFiles } = require('../../__test__/helpers/dd-trace.js')
const { PEERS } = require('../../__test__/helpers/peers.js')
const { npm, scratch } = require('../../__test__/helpers/scratch.js')
const { cache, main, root, run } = require('../release/tools.js')
const { check } = require('./checklist.js')

// Each install builds in a new clone. This way the dependencies compile once.
process.env.CARGO_TARGET_DIR = path.join(cache, 'target-installs')

/**
 * @param {string} name
 * @param {string} source Where npm is to get the package.
 */
async function checkOverride(name, source) {
  const manifest = {
    private: true,
    dependencies: { 'dd-trace': PEERS.ddTrace5 },
    overrides: { 'pprof-format': source },
  }
  const app = scratch({ ...serviceFiles(), 'package.json': JSON.stringify(manifest) })
  for (const command of ['install', 'ci']) {
    await check(`${name}, npm ${command}`, async () => {
      npm(`${command} --no-audit --no-fund`, app)
      // @ts-expect-error The helper has no types, so its optional fields look required.
      const { onPool } = await captureUpload(app, { flags: ['-r', 'dd-trace/init'], spyOn: 'pprof-format' })
      assert.deepEqual(onPool, ['space', 'wall'])
    })
  }
}

main(async () => {
  const clone = scratch()
  run('git', ['clone', '--quiet', root, clone])
  npm('pack', clone)
  const [tarball] = fs.readdirSync(clone).filter(name => name.endsWith('.tgz'))
  await checkOverride('tarball', `file:${path.join(clone, tarball)}`)
  await checkOverride('git URL', `git+${pathToFileURL(clone)}`)
})
