// No panic reaches the host.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { binding } = require('../../js/native/binding.js')
const { runNode } = require('../helpers/child.js')
const { root } = require('../helpers/scratch.js')

test('a forced panic becomes an error, in a call and in a task, and the next call works', () => {
  const args = ['build', '--lib', '--features', 'panic-hook', '--message-format', 'json']
  const library = execFileSync('cargo', args, { cwd: root, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity })
    .trim()
    .split('\n')
    .flatMap(line => JSON.parse(line).filenames ?? [])
    .find(file => /pprof_format_native\.(so|dylib|dll)$/.test(file))
  const outcomes = runNode(
    async (require, library) => {
      const hooked = { exports: {} }
      process.dlopen(hooked, library)
      require('./js/platform/node.js').loadBinary = () => hooked.exports
      const { binding, native, nativeAsync } = require('./js/native/binding.js')
      const { Profile } = require('./index.js')
      const outcomes = []
      for (const call of [async () => native(binding.forcePanic), () => nativeAsync(binding.forcePanicAsync)]) {
        outcomes.push(
          await call().catch(({ code, message }) => [code, message]),
          (await new Profile().encodeAsync()).join(),
        )
      }
      return outcomes
    },
    { argument: library, backend: 'native' },
  )
  assert.deepEqual(outcomes, [
    ['ERR_PPROF_INTERNAL', 'forced panic in a call'],
    '50,0',
    ['ERR_PPROF_INTERNAL', 'forced panic in a task'],
    '50,0',
  ])
})

test('the release binary lacks the hook', () => {
  assert.deepEqual([typeof binding.layoutHash, typeof binding.forcePanic], ['function', 'undefined'])
})

test('every function that the binary exports catches panics', () => {
  const folder = path.join(root, 'src', 'node')
  const sources = fs.readdirSync(folder, { recursive: true }).filter(file => file.endsWith('.rs'))
  const entries = sources.flatMap(
    file =>
      fs.readFileSync(path.join(folder, file), 'utf8').match(/#\[napi.*\]\s*(#\[.*\]\s*)*(pub )?(async )?fn \w+/g) ??
      [],
  )
  assert.ok(entries.length > 30, String(entries.length))
  assert.deepEqual(
    entries.filter(entry => !entry.includes('catch_unwind')),
    [],
  )
})
