// Facts that several files state must agree.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const manifest = require('../../package.json')
const { NOTICES, notices } = require('../../scripts/release/notices.js')
const { TARGETS, manifestOf } = require('../../scripts/release/targets.js')
const { npm, root } = require('../helpers/scratch.js')

const read = name => fs.readFileSync(path.join(root, name), 'utf8')

test('npm/ has a folder for each target, and no other', () => {
  assert.deepEqual(fs.readdirSync(path.join(root, 'npm')).sort(), TARGETS.map(({ name }) => name).sort())
})

for (const target of TARGETS) {
  const name = `pprof-format-native-${target.name}`

  test(`${name} agrees with package.json and its target; \`npm run version\` renews its version`, () => {
    const binary = path.basename(target.binary)
    const libc = { gnu: 'glibc', musl: 'musl' }[target.abi]
    const { description, ...platform } = manifestOf(target)
    assert.ok(description)
    assert.deepEqual(platform, {
      name,
      version: manifest.version,
      license: manifest.license,
      engines: manifest.engines,
      os: [target.os],
      cpu: [target.cpu],
      ...(libc && { libc: [libc] }),
      main: binary,
      files: [binary, NOTICES],
      // Yarn must unpack it, since the system cannot load a library from an archive.
      preferUnplugged: true,
    })
    assert.equal(read(`npm/${target.name}/README.md`).split('\n')[0], `# ${name}`)
  })

  test(`${name} has a line in the loader and a job in the workflow`, () => {
    assert.ok(read('js/platform/packages.js').includes(`'${target.name}': () => load.resolve('${name}')`))
    assert.ok(read('.github/workflows/ci.yml').includes(`target: ${target.name},`))
  })
}

test('the crate has the version of the package', () => {
  assert.equal(/^version = "(.*)"/m.exec(read('Cargo.toml'))[1], manifest.version)
})

test('the checked-in manifest depends on nothing, so that it installs before any release', () => {
  assert.deepEqual(
    Object.keys(manifest).filter(key => /dependencies/i.test(key)),
    ['devDependencies'],
  )
})

test('the tarball holds the licences, one binary and the flame graph page, and not what they are made from', () => {
  const names = JSON.parse(npm('pack --dry-run --json --ignore-scripts', root))[0].files.map(file => file.path)
  assert.ok(names.includes('LICENSE') && names.includes(NOTICES))
  assert.equal(names.filter(name => name.endsWith('.node')).length, 1)
  assert.ok(names.includes('js/generated/flamegraph.html'))
  const sources = names.filter(name => /^(npm|js\/flamegraph\/viewer)\//.test(name))
  assert.deepEqual(sources, [])
})

test('the notices are those of what is linked now; `npm run notices` rewrites them', () => {
  assert.ok(read(NOTICES) === notices())
})
