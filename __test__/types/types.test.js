// TypeScript written for pprof-format compiles against our declarations, as they are packed.
'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const ts = require('typescript')
const { installApp, root, scratch, tarball } = require('../helpers/scratch.js')

const source = name => fs.readFileSync(path.join(__dirname, `${name}.ts`), 'utf8')

/** Each program, as CommonJS and as ESM. */
const programs = names =>
  Object.fromEntries(names.flatMap(name => ['cts', 'mts'].map(kind => [`${name}.${kind}`, source(name)])))

function errors(folder, files, options) {
  const settings = {
    strict: true,
    noEmit: true,
    target: 'es2020',
    module: 'node16',
    types: ['node'],
    typeRoots: [path.join(root, 'node_modules/@types')],
    ...options,
  }
  const program = ts.createProgram(
    files.map(file => path.join(folder, file)),
    ts.convertCompilerOptionsFromJson(settings, folder).options,
  )
  const ours = program.getSourceFiles().filter(file => path.resolve(file.fileName).startsWith(folder))
  return ours
    .flatMap(file => ts.getPreEmitDiagnostics(program, file))
    .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`)
}

for (const version of ['2.2.1', '2.4.0']) {
  test(`the programs are right for pprof-format ${version}`, () => {
    const files = programs(['drop-in', `only-${version}`])
    const folder = scratch(files)
    fs.cpSync(path.join(root, `node_modules/pprof-format-${version}`), path.join(folder, 'node_modules/pprof-format'), {
      recursive: true,
    })
    assert.deepEqual(errors(folder, Object.keys(files)), [])
  })
}

test('they compile against us under strict, with either module resolution', () => {
  const files = programs(['drop-in', 'only-2.2.1', 'only-2.4.0', 'additions'])
  const folder = installApp({ dependencies: { 'pprof-format': `file:${tarball()}` } }, files)
  assert.deepEqual(errors(folder, Object.keys(files)), [])
  assert.deepEqual(
    errors(
      folder,
      Object.keys(programs(['drop-in', 'additions'])).filter(file => file.endsWith('.cts')),
      { module: 'commonjs', moduleResolution: 'node10' },
    ),
    [],
  )
})

test("results are a body for fetch, and the inspector's profiles are taken, under the strictest options", () => {
  const files = programs(['platform'])
  const folder = installApp({ dependencies: { 'pprof-format': `file:${tarball()}` } }, files)
  assert.deepEqual(errors(folder, Object.keys(files), { exactOptionalPropertyTypes: true }), [])
})

for (const version of ['4.7.4', '5.6.3']) {
  test(`TypeScript ${version} compiles them too`, () => {
    const files = programs(['additions'])
    const folder = installApp({ dependencies: { 'pprof-format': `file:${tarball()}`, typescript: version } }, files)
    const args = [
      'node_modules/typescript/bin/tsc',
      '--strict',
      '--noEmit',
      '--target',
      'es2020',
      '--module',
      'node16',
      ...Object.keys(files),
    ]
    const { status, stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
    assert.deepEqual([status, stdout], [0, ''])
  })
}
