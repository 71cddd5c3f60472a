// Input past a limit is refused before the memory is taken. Under a cap, a late refusal is ERR_PPROF_OUT_OF_MEMORY.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { gzipSync } = require('node:zlib')
const { Profile, StringTable } = require('../../index.js')
const { runNode } = require('../helpers/child.js')
const { zstdFrame } = require('../helpers/compress.js')
const { scratch } = require('../helpers/scratch.js')
const { fromStacks } = require('../v8/fixtures.js')
const { hermesTrace, preprocessedLog, read, readJson, traceEvents } = require('./fixtures.js')

const onLinux = { skip: process.platform !== 'linux' }

test('results that repeat their callers are measured before they are made', onLinux, () => {
  const codes = runNode(
    require => {
      const { read, readJson } = require('./__test__/formats/fixtures.js')
      const { fromStacks } = require('./__test__/v8/fixtures.js')
      const events = (type, first) => Array.from({ length: 30_000 }, (_, at) => ({ type, frame: 0, at: first + at }))
      const profiles = [{ type: 'evented', unit: 'none', events: [...events('O', 0), ...events('C', 30_000)] }]
      const callees = JSON.stringify(fromStacks(Array.from({ length: 3000 }, (_, index) => ['caller', `f${index}`])))
      return [
        () => readJson({ shared: { frames: [{ name: 'f' }] }, profiles }),
        () => read(callees.replace('caller', 'x'.repeat(1e6))).folded(),
      ].map(attempt => {
        try {
          return attempt() && 'accepted'
        } catch (error) {
          return error.code
        }
      })
    },
    { memoryCapMB: 700 },
  )
  assert.deepEqual(codes, ['ERR_PPROF_TOO_LARGE', 'ERR_PPROF_TOO_LARGE'])
})

test('a V8 profile of 4 GiB is refused unread, whatever maxBytes is', onLinux, () => {
  const file = path.join(scratch({ sparse: '{' }), 'sparse')
  fs.truncateSync(file, 2 ** 32)
  const message = runNode(
    (require, file) => {
      return require('./js/v8/index.js')
        .accountAsync(file, { maxBytes: Infinity })
        .catch(error => error.message)
    },
    { argument: file, memoryCapMB: 700 },
  )
  assert.equal(message, 'a V8 profile must be smaller than 4 GiB')
})

test('maxMemory holds while a V8 file is parsed', () => {
  const many = item => Array(200_000).fill(item)
  const log = preprocessedLog()
  const leaf = { functionName: 'f' }
  for (const profile of [
    fromStacks(many(['a'])),
    { head: { ...leaf, children: many(leaf) }, startTime: 0, endTime: 1 },
    traceEvents([['Main', fromStacks(many(['a']))]], 10),
    hermesTrace(many([7, 3])),
    { ...log, ticks: many(log.ticks[0]) },
  ]) {
    const refusal = { code: 'ERR_PPROF_TOO_LARGE', message: /raise maxMemory/ }
    assert.throws(() => readJson(profile, { maxMemory: 2 ** 20 }), refusal)
  }
})

test("Hermes' threads cannot multiply a deep stack without end", () => {
  const ids = Array.from({ length: 2000 }, (_, index) => index + 1)
  const stackFrames = Object.fromEntries(ids.map(id => [id, { name: 'f', parent: id > 1 ? id - 1 : undefined }]))
  const trace = { ...hermesTrace(ids.map(thread => [thread, 2000])), stackFrames }
  assert.throws(() => readJson(trace), { code: 'ERR_PPROF_TOO_LARGE', message: /16 times the file's size/ })
})

test('a long pattern is refused before it is parsed', () => {
  const stringTable = new StringTable()
  const reader = read(new Profile({ stringTable, dropFrames: stringTable.dedup('a|'.repeat(200_000)) }).encode())
  assert.throws(() => reader.filter({ prune: true }), /dropFrames: .* longer than 262144 bytes/)
})

test('input that is measured before it is unpacked comes out whole', () => {
  // A comment of 129 MiB, between two stacks.
  const [start, end] = ['first 1\n# ', '\nlast 2\n'].map(text => Buffer.from(text))
  const comment = zstdFrame([start, ...Array(129 * 8).fill({ byte: 120, count: 2 ** 17 })])
  assert.equal(read(Buffer.concat([comment, gzipSync(end)]), { format: 'folded' }).folded(), 'first 1\nlast 2\n')
})
