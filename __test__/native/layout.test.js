// The shape of the source that other promises rest on.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { root } = require('../helpers/scratch.js')

const files = fs
  .readdirSync(path.join(root, 'js'), { recursive: true })
  .filter(name => name.endsWith('.js'))
  .map(name => path.join(root, 'js', name))
const text = file => fs.readFileSync(file, 'utf8')
const imports = file =>
  Array.from(text(file).matchAll(/require\('(\.[^']+\.js)'\)/g), ([, name]) => path.join(file, '..', name))

test('no file requires itself through others', () => {
  const done = new Set()
  const visit = (file, open) => {
    assert.ok(!open.includes(file), [...open, file].join(' → '))
    if (!done.has(file)) imports(file).forEach(next => visit(next, [...open, file]))
    done.add(file)
  }
  files.forEach(file => visit(file, []))
})

test('the command line reaches the binary only through the entries', () => {
  const reached = files
    .filter(file => file.includes(`${path.sep}cli${path.sep}`))
    .flatMap(imports)
    .map(file => path.relative(root, file).replaceAll('\\', '/'))
  assert.deepEqual(
    reached.filter(file => /^js\/(native|reader|record|v8|otel)\/(?!index)/.test(file)),
    [],
  )
})

test("the loader's hash covers each Rust file whose layout JavaScript follows", () => {
  const covered = Array.from(text(path.join(root, 'build.rs')).matchAll(/"(src\/[^"]+)"/g), ([, name]) => name)
  const named = files.flatMap(file =>
    Array.from(text(file).matchAll(/`(src\/\S+\.rs)` (describes|wrote|reads)/g), ([, name]) => name),
  )
  assert.ok(named.length >= 5)
  assert.deepEqual(
    named.filter(name => !fs.existsSync(path.join(root, name)) || !covered.some(prefix => name.startsWith(prefix))),
    [],
  )
})
