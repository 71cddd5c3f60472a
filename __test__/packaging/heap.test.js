// However the heap was limited, a decode that would fill it throws.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const os = require('node:os')
const path = require('node:path')
const { test } = require('node:test')
const { NODE, nodeOf } = require('../helpers/peers.js')
const { root, scratch } = require('../helpers/scratch.js')

const folder = scratch({
  'decode.js': `const { Profile } = require(${JSON.stringify(root)})
    function outcome(count) {
      try {
        return Profile.decode(Buffer.alloc(2 * count, '1200', 'hex')).sample.length
      } catch (error) {
        return error.code
      }
    }
    console.log(outcome(700_000), outcome(200_000))`,
  'refuse.js': 'require("os").totalmem = process.constrainedMemory = () => { throw new Error("not allowed") }',
  'forget.js': 'delete process.env.NODE_OPTIONS',
  'limit.js': `console.log(require(${JSON.stringify(path.join(root, 'js/heap.js'))}).heapLimit() / 2 ** 20)`,
  'worker.js': 'new (require("worker_threads").Worker)("./decode.js", JSON.parse(process.argv[2]))',
})
const memory = Math.min(os.totalmem(), process.constrainedMemory?.() || Infinity)

for (const version of [NODE[20], NODE[24], '26.15.1']) {
  test(`Node.js ${version}`, () => {
    const node = nodeOf(version)
    for (const args of [
      ['--max-old-space-size=100', 'decode.js'],
      ['--max-old-space-size=100', '--max-semi-space-size=100', 'decode.js'],
      ['--max-heap-size=110', 'decode.js'],
      ['--max-old-space-size=100', 'worker.js', '{"execArgv":[]}'],
      ['worker.js', '{"resourceLimits":{"maxOldGenerationSizeMb":100}}'],
      ['worker.js', '{"resourceLimits":{"maxOldGenerationSizeMb":100,"maxYoungGenerationSizeMb":100}}'],
      ['--max-semi-space-size=100', 'worker.js', '{"execArgv":[],"resourceLimits":{"maxOldGenerationSizeMb":100}}'],
      ['--max-heap-size=110', 'worker.js', '{}'],
      ...(version === NODE[20]
        ? []
        : [[`--max-old-space-size-percentage=${(100 * 100 * 2 ** 20) / memory}`, 'decode.js']]),
    ]) {
      const output = execFileSync(node, args, { cwd: folder, encoding: 'utf8', env: { PATH: path.dirname(node) } })
      assert.equal(output, 'ERR_PPROF_TOO_LARGE 200000\n', args.join(' '))
    }
  })
}

/** The megabytes that one result may take under these NODE_OPTIONS. */
function limitUnder(version, NODE_OPTIONS) {
  return Number(execFileSync(nodeOf(version), ['limit.js'], { cwd: folder, encoding: 'utf8', env: { NODE_OPTIONS } }))
}

test('reads the last flag in NODE_OPTIONS, however it is spelled', () => {
  assert.equal(limitUnder(NODE[24], '--max-old-space-size=400  --max_old_space_size="40"'), 30)
})

test('the bound holds when the flag is out of sight', () => {
  for (const version of [NODE[20], NODE[24]]) {
    const limit = limitUnder(version, '--max-old-space-size=40 -r ./forget.js')
    assert.ok(limit >= 12 && limit <= 30, `${limit} MB on ${version}`)
  }
})

test('a host that hides the size of its memory, as Deno does, still decodes', () => {
  const args = ['-r', './refuse.js', '--max-old-space-size=100', 'decode.js']
  assert.equal(
    execFileSync(nodeOf(NODE[20]), args, { cwd: folder, encoding: 'utf8', env: {} }),
    'ERR_PPROF_TOO_LARGE 200000\n',
  )
})
