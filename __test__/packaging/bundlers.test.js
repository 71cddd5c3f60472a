'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { nodeFileTrace } = require('@vercel/nft')
const esbuild = require('esbuild')
const { ON_FALLBACK, ON_NATIVE } = require('../helpers/round-trip.js')
const { scratch } = require('../helpers/scratch.js')
const { launchChromium, needsChromium } = require('../helpers/tools.js')
const { LOCAL, PACKAGED, appWith, binary, resultOf } = require('./installed.js')

const app = appWith(
  { local: binary, packaged: binary },
  {
    'otel.js':
      'const { ValueType } = require("pprof-format-native/otel")\n' +
      'console.log(JSON.stringify([...new ValueType({ typeStrindex: 1 }).encode()]))',
  },
)

function bundle(entry, options) {
  const { outputFiles, warnings } = esbuild.buildSync({
    absWorkingDir: app,
    entryPoints: [entry],
    bundle: true,
    write: false,
    ...options,
  })
  assert.deepEqual(warnings, [])
  return outputFiles[0].text
}

for (const [format, file] of [
  ['cjs', 'round-trip.js'],
  ['esm', 'round-trip.mjs'],
]) {
  test(`an esbuild bundle for Node.js in ${format} format runs away from node_modules`, () => {
    const folder = scratch({ [file]: bundle(file, { platform: 'node', format }) })
    const { loadError, ...result } = resultOf(folder, [file])
    assert.deepEqual(result, ON_FALLBACK)
    assert.ok(loadError)
  })
}

test('a CommonJS bundle uses a platform package that it can reach', () => {
  fs.writeFileSync(path.join(app, 'bundle.js'), bundle('round-trip.js', { platform: 'node' }))
  assert.deepEqual(resultOf(app, ['bundle.js']), ON_NATIVE)
})

test('esbuild bundles for the browser run in Chromium', needsChromium(), async t => {
  const browser = await launchChromium()
  t.after(() => browser.close())
  async function printedBy(entry) {
    const page = await browser.newPage()
    const printed = new Promise((resolve, reject) => page.on('console', resolve).on('pageerror', reject))
    const [message] = await Promise.all([printed, page.addScriptTag({ content: bundle(entry) })])
    return JSON.parse(message.text())
  }
  for (const entry of ['round-trip.js', 'round-trip.mjs']) {
    assert.deepEqual(await printedBy(entry), { ...ON_FALLBACK, loadError: 'a browser cannot load the native binary' })
  }
  assert.deepEqual(await printedBy('otel.js'), [8, 1])
})

for (const [place, file] of [
  ['local', LOCAL],
  ['packaged', PACKAGED],
]) {
  test(`@vercel/nft traces the ${place} binary, and what it traces runs`, async () => {
    const base = appWith({ [place]: binary })
    const { fileList } = await nodeFileTrace([path.join(base, 'round-trip.js')], { base })
    assert.ok(fileList.has(path.normalize(file)))
    const traced = scratch(
      Object.fromEntries([...fileList].map(name => [name, fs.readFileSync(path.join(base, name))])),
    )
    assert.deepEqual(resultOf(traced), ON_NATIVE)
  })
}
