// The patterns of workspaces mean what they do to npm, pnpm and Yarn.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { findWorkspaces } = require('../../js/project/workspaces.js')
const { scratch } = require('../helpers/scratch.js')

const PACKAGES = ['a/one', 'a/two', 'a/.hidden', 'b', 'b/deep/three', 'b/node_modules/x', 'c', '.tools/lint', 'odd{']

/** The workspaces of a project that has `PACKAGES` and these files, as sorted paths from its root. */
function workspacesWith(files) {
  const manifests = Object.fromEntries(PACKAGES.map(folder => [`${folder}/package.json`, '{}']))
  const root = scratch({ 'package.json': '{}', ...manifests, ...files })
  fs.symlinkSync(path.join(root, 'b'), path.join(root, 'b/deep/circle'), 'junction')
  return findWorkspaces(root)
    .map(folder => path.relative(root, folder).replaceAll(path.sep, '/'))
    .sort()
}

const inManifest = workspaces => workspacesWith({ 'package.json': JSON.stringify({ workspaces }) })
const inYaml = text => workspacesWith({ 'pnpm-workspace.yaml': text })

for (const [behaviour, patterns, expected] of [
  ['a leading dot and a trailing slash mean nothing', ['./a/*', 'c/', '.'], ['a/one', 'a/two', 'c']],
  ['a folder without a manifest is no workspace', ['a', 'absent/*'], []],
  ['braces give alternatives', ['a/{one,two}'], ['a/one', 'a/two']],
  ['braces may be nested', ['a/{o{ne,ther},none}'], ['a/one']],
  ['braces may hold slashes and wildcards', ['{c,a/t*,b/deep/*e*e}'], ['a/two', 'b/deep/three', 'c']],
  ['an unclosed brace is part of a name', ['odd{'], ['odd{']],
  ['brackets and question marks match one character', ['a/[!o]??'], ['a/two']],
  ['two stars match any depth, outside node_modules', ['b/**', '!**/circle'], ['b', 'b/deep/three']],
  ['two stars may come first', ['**/{three,c}'], ['b/deep/three', 'c']],
  ['a link to a package is a workspace', ['b/*/circle'], ['b/deep/circle']],
  ['a hidden folder must be named', ['*/lint', '{.tools,a}/l*', 'a/*n'], ['.tools/lint']],
  ['a negation holds wherever it stands', ['!a/two', 'a/*'], ['a/one']],
  ['a negation with two stars covers the folder itself', ['b', 'c', '!**/b/**'], ['c']],
  ['two negations cancel out', ['!!c'], ['c']],
]) {
  test(behaviour, () => {
    assert.deepEqual(inManifest(patterns), expected)
    assert.deepEqual(inYaml(JSON.stringify({ packages: patterns })), expected)
  })
}

test('naming a folder after its negation brings it back for npm, and not for pnpm', () => {
  const patterns = ['a/*', '!a/two', 'a/two']
  assert.deepEqual(inManifest(patterns), ['a/one', 'a/two'])
  assert.deepEqual(inYaml(JSON.stringify({ packages: patterns })), ['a/one'])
})

test("reads Yarn's longer form, and a manifest with a byte order mark", () => {
  assert.deepEqual(workspacesWith({ 'package.json': '\ufeff{"workspaces":{"packages":["c"]}}' }), ['c'])
})

test('takes only the top-level list of packages from the YAML', () => {
  const lines = [
    'catalog: { packages: [a/one] }',
    'note: packages',
    'only: [a/one]',
    'packages:',
    '# all',
    '- "a/\\x74wo"',
    '- c # last',
    'other:',
    '  - b',
  ]
  assert.deepEqual(inYaml(lines.join('\r\n')), ['a/two', 'c'])
  assert.deepEqual(inYaml(''), [])
})

test('aliases in the YAML are never expanded', () => {
  const doublings = Array.from({ length: 60 }, (_, at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`)
  assert.deepEqual(inYaml(['k0: &k0 x', ...doublings, 'packages: [c]'].join('\n')), ['c'])
})

test('damaged YAML is an error that names the file', () => {
  assert.throws(() => inYaml('packages: [c'), { code: 'ERR_PPROF_IO', message: /pnpm-workspace\.yaml is not YAML/ })
})
