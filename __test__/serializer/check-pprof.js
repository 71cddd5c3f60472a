// Compares an installed `@datadog/pprof` with us, and prints `{ revision }`: the one that gives its bytes, or null
// if it passes views of native memory. Usage: node check-pprof.js FOLDER
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const esbuild = require('esbuild')
const { REVISIONS } = require('../../js/serializer/revisions.js')
const { scratch } = require('../helpers/scratch.js')
const { expectSame, expectSameSerializers } = require('./compare.js')
const { serializers } = require('./serializers.js')

const folder = process.argv[2]
const serializerFile = path.join(folder, 'out/src/profile-serializer.js')
const text = fs.readFileSync(serializerFile, 'utf8')

async function findRevision() {
  const failures = []
  for (const [name, revision] of Object.entries(REVISIONS).reverse()) {
    try {
      await expectSameSerializers(serializers(text, revision), text, { seeds: 400 })
      return name
    } catch (error) {
      failures.push(`as ${name}: ${error.message}`)
    }
  }
  throw new Error(`no revision gives its bytes:\n${failures.join('\n')}`)
}

/** Profiles a bundle with the real profilers and source mapper, and returns what the serializers were given. */
async function realArguments() {
  const bundles = scratch()
  const outfile = path.join(bundles, 'workload.js')
  const entryPoints = [require.resolve('../helpers/apps/workload.js')]
  esbuild.buildSync({ entryPoints, outfile, sourcemap: true, minifyWhitespace: true, platform: 'node' })
  const { fibonacci, remember } = require(outfile)

  const pprof = require(folder)
  const serializer = require(serializerFile)
  const given = {}
  let hasViews = false
  for (const [kind, name] of [
    ['wall', 'serializeTimeProfile'],
    ['heap', 'serializeHeapProfile'],
  ]) {
    serializer[name] = (...args) => {
      given[kind] = args
      hasViews ||= (args[0].topDownRoot ?? args[0]).children.some(child => child.constructor !== Object)
      return given
    }
  }
  const sourceMapper = await pprof.SourceMapper.create([bundles])
  pprof.time.start({ intervalMicros: 1000, withContexts: true, collectCpuTime: true, sourceMapper })
  pprof.heap.start(4096, 64)
  for (let round = 0; round < 60; round++) {
    pprof.time.setContext({ round })
    fibonacci(27)
    remember(round)
  }
  // Whatever the serializer returns must come back untouched, or a later walk would be noticed.
  assert.equal(
    pprof.time.stop(false, ({ context }) => ({ ...context?.context })),
    given,
  )
  assert.equal(
    pprof.heap.profile(undefined, sourceMapper, () => ({ thread: 'main' })),
    given,
  )
  pprof.heap.stop()
  return { ...given, hasViews, sourceMapper }
}

async function main() {
  const revision = await findRevision()
  const { wall, heap, hasViews, sourceMapper } = await realArguments()
  if (hasViews) return { revision: null }
  const pair = serializers(text, REVISIONS[revision])
  const [[, maps]] = sourceMapper.infoMap
  for (const [kind, args] of [
    ['wall', wall.with(2, sourceMapper)],
    ['heap', heap],
  ]) {
    const [script] = sourceMapper.infoMap.keys()
    await expectSame(pair, kind, args, `a real ${kind} tree`, () => sourceMapper.infoMap.clear())
    sourceMapper.infoMap.set(script, maps)
  }
  return { revision }
}

main().then(result => console.log(JSON.stringify(result)))
