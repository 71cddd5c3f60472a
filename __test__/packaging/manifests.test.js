// Facts that several files state must agree.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const manifest = require('../../package.json')
const { NOTICES, notices } = require('../../scripts/release/notices.js')
const { TARGETS, writePackages } = require('../../scripts/release/targets.js')
const { npm, root } = require('../helpers/scratch.js')

const read = name => fs.readFileSync(path.join(root, name), 'utf8')

test('each target has a package, a line in the loader and a job in the workflow', async () => {
  await writePackages()
  for (const target of TARGETS) {
    const { name, version, main } = require(path.join(target.folder, 'package.json'))
    assert.deepEqual(
      [name, version, main],
      [`pprof-format-native-${target.name}`, manifest.version, path.basename(target.binary)],
    )
    assert.ok(read('js/platform/packages.js').includes(`'${target.name}': () => load.resolve('${name}')`))
    assert.ok(read('.github/workflows/ci.yml').includes(`target: ${target.name},`))
  }
})

test('the crate has the version of the package', () => {
  assert.equal(/^version = "(.*)"/m.exec(read('Cargo.toml'))[1], manifest.version)
})

test('the checked-in manifest depends on nothing, so that it installs before any release', () => {
  assert.deepEqual(
    Object.keys(manifest).filter(key => /dependencies/i.test(key)),
    ['devDependencies'],
  )
})

test('the tarball holds the licences and one binary', () => {
  const names = JSON.parse(npm('pack --dry-run --json --ignore-scripts', root))[0].files.map(file => file.path)
  assert.ok(names.includes('LICENSE') && names.includes(NOTICES))
  assert.equal(names.filter(name => name.endsWith('.node')).length, 1)
})

test('the notices are those of what is linked now; `npm run notices` rewrites them', () => {
  assert.ok(read(NOTICES) === notices())
})
