// Compares an installed dd-trace's label callback with the labels that we work out, in each of its modes.
// Usage: node check-labels.js FOLDER
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { createRequire } = require('node:module')
const path = require('node:path')
const { REVISIONS } = require('../../js/serializer/revisions.js')
const { runProfiled } = require('../helpers/dd-trace.js')
const { nodeAtLeast } = require('../helpers/peers.js')
const { Random } = require('../helpers/random.js')
const { expectSame } = require('./compare.js')
const { serializers } = require('./serializers.js')
const { tracedTree } = require('./trees.js')

const [folder, isChild] = process.argv.slice(2)

/** Serves requests under the real profiler, stops it, and returns what its wall serializer was given. */
async function realArguments(fromTracer, serializerFile) {
  fromTracer('./index.js').init()
  const end = Date.now() + 500
  await require('../helpers/apps/workload.js').serve(() => Date.now() > end)
  const serializer = require(serializerFile)
  const original = serializer.serializeTimeProfile
  let given
  serializer.serializeTimeProfile = (...args) => {
    // A view of native memory is freed when this call returns.
    const isView = args[0].topDownRoot.children.some(child => child.constructor !== Object)
    given = args.with(0, isView ? undefined : args[0])
    return original(...args)
  }
  fromTracer('./packages/dd-trace/src/profiler.js').stop()
  return given
}

async function compareInOneMode() {
  const fromTracer = createRequire(path.join(folder, 'package.json'))
  const serializerFile = fromTracer.resolve('@datadog/pprof/out/src/profile-serializer.js')
  const real = await realArguments(fromTracer, serializerFile)
  const [, intervalMicros, , , labelsOf, sharedKeys] = real
  const { endpointNameFromTags } = fromTracer('./packages/dd-trace/src/profiling/webspan-utils.js')
  // Every revision treats labels alike, and without a source mapper these trees have no other difference.
  const text = fs.readFileSync(serializerFile, 'utf8')
  const revision = REVISIONS[/file\.length/.test(text) ? '5.20.1' : '5.12.0']
  const pair = serializers(text, revision, endpointNameFromTags)
  if (real[0]) {
    await expectSame(pair, 'wall', [real[0], intervalMicros, undefined, true, labelsOf, sharedKeys], 'a real tree')
  }
  const hasHolders = process.env.DD_PROFILING_ASYNC_CONTEXT_FRAME_ENABLED === 'false'
  for (let seed = 1; seed <= 100; seed++) {
    const { profile, change } = tracedTree(new Random(seed), hasHolders)
    await expectSame(
      pair,
      'wall',
      [profile, intervalMicros, undefined, true, labelsOf, sharedKeys],
      `seed ${seed}`,
      change,
    )
  }
  console.log('same')
}

async function compareInEachMode() {
  const node = nodeAtLeast(24)
  for (const [frames, timeline] of [
    [true, true],
    [false, true],
    [true, false],
    [false, false],
  ]) {
    const env = {
      DD_PROFILING_UPLOAD_PERIOD: '600',
      DD_PROFILING_ASYNC_CONTEXT_FRAME_ENABLED: String(frames),
      DD_PROFILING_SOURCE_MAP: 'false',
      DD_PROFILING_TIMELINE_ENABLED: String(timeline),
    }
    const { stdout } = await runProfiled(folder, { node, args: [__filename, folder, 'child'], env, until: () => false })
    assert.equal(stdout, 'same\n')
  }
  console.log('{}')
}

if (isChild) compareInOneMode()
else compareInEachMode()
