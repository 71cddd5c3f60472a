// Which source maps, manifests and source files a profile can bring into a report.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { ProfileReader } = require('../../js/reader/index.js')
const { account, fromCpuProfile } = require('../../js/v8/index.js')
const { workspace } = require('../cli/run.js')
const { scratch } = require('../helpers/scratch.js')
const { stacks } = require('../reader/fixtures.js')
const { frame, fromStacks, record, stacksOf } = require('./fixtures.js')
const { builtProject, profileOf } = require('./projects.js')

const { run, at } = workspace({
  ...builtProject('shop', 'checkout'),
  'shop/package.json': '{}',
  'shop/profiles/.keep': '',
  ...builtProject('shop/linked', 'unused', '../../../vault/dist/app.js.map'),
  ...builtProject('vault', 'secretName'),
  ...builtProject('desk/vault', 'secretName'),
  'desk/vault/package.json': '{}',
  ...builtProject('bare', 'checkout'),
  ...builtProject('mono/packages/lib', 'checkout'),
  'mono/package.json': '{"workspaces":["packages/*"]}',
  'mono/packages/app/package.json': '{}',
  'inbox/.keep': '',
})
fs.symlinkSync(at('vault/dist'), at('shop/shortcut'), 'junction')

/** Runs a command in the folder `from`, on a profile of `script` that lies in the folder `saved`, or is piped. */
function report(command, { from, script, saved }) {
  const input = JSON.stringify(profileOf(at(script)))
  const file = saved === undefined ? '-' : at(`${saved}/app.cpuprofile`)
  if (saved !== undefined) fs.writeFileSync(file, input)
  const { status, stdout, stderr } = run([...command, file], { cwd: at(from), input })
  assert.equal(status, 0, stderr)
  return stdout + stderr
}

test('a profile cannot bring in a map from outside the project', () => {
  for (const situation of [
    { from: 'shop', script: 'vault/dist/app.js' },
    { from: 'shop', script: 'vault/dist/app.js', saved: 'shop' },
    { from: 'shop', script: 'vault/dist/app.js', saved: 'inbox' },
    { from: 'shop', script: 'vault/dist/app.js', saved: '.' },
    { from: 'shop', script: 'desk/vault/dist/app.js', saved: 'desk' },
    { from: 'shop', script: 'shop/shortcut/app.js', saved: 'shop' },
    { from: 'shop', script: 'shop/linked/dist/app.js', saved: 'shop' },
  ]) {
    for (const command of [
      ['top', '--json'],
      ['account', '--json'],
    ]) {
      const output = report(command, situation)
      assert.doesNotMatch(output, /secretName/, JSON.stringify(situation))
      assert.match(output, /outside the project; to use it, give a root/)
    }
  }
})

test("the maps of the working folder's package and workspace are found", () => {
  for (const situation of [
    { from: 'bare', script: 'bare/dist/app.js' },
    { from: 'shop/profiles', script: 'shop/dist/app.js' },
    { from: 'mono/packages/app', script: 'mono/packages/lib/dist/app.js', saved: 'inbox' },
  ])
    assert.match(report(['top'], situation), /checkout +\S*checkout\.ts:8/, JSON.stringify(situation))
})

test('the maps of the project that a profile lies in are found from another folder', () => {
  for (const situation of [
    { from: 'inbox', script: 'shop/dist/app.js', saved: 'shop/profiles' },
    { from: 'inbox', script: 'bare/dist/app.js', saved: 'bare' },
    { from: 'inbox', script: 'mono/packages/lib/dist/app.js', saved: 'mono/packages/app' },
  ]) {
    for (const command of ['top', 'account']) {
      assert.match(report([command], situation), /checkout\.ts/, JSON.stringify(situation))
    }
  }
})

test('record finds the maps of what it runs, wherever that is', () => {
  const files = builtProject('tool', 'checkout')
  files['tool/dist/app.js'] = files['tool/dist/app.js'].replace('{}', '{for(let i=0;i<2e8;i++);}o()')
  const script = path.join(scratch(files), 'tool/dist/app.js')
  run(['record', '-o', 'tool.pb.gz', '--', process.execPath, script], { cwd: at('shop') })
  assert.match(ProfileReader.open(at('shop/tool.pb.gz')).folded(), /;checkout \d/)
})

test('a root that is given is the only one', () => {
  const situation = { from: 'inbox', script: 'shop/dist/app.js', saved: 'shop' }
  for (const command of ['top', 'account']) {
    assert.match(report([command, '--root', at('shop')], { ...situation, saved: 'inbox' }), /checkout/)
    assert.doesNotMatch(report([command, '--root', at('shop/profiles')], situation), /checkout/)
  }
})

test('a version is read from above the root, and not from beside it', () => {
  const manifest = '{"name":"dep","version":"7.0.0"}'
  const folder = scratch({
    'app/a.js': '',
    'node_modules/dep/package.json': manifest,
    'other/node_modules/dep/package.json': manifest,
  })
  const owner = file => {
    const profile = fromStacks([[frame('f', path.join(folder, file))]])
    return record(account(profile, { rootDir: path.join(folder, 'app') }), 'f').report[0]
  }
  assert.deepEqual([owner('node_modules/dep/a.js'), owner('other/node_modules/dep/a.js')], ['dep@7.0.0', 'dep'])
})

test('a function has the start line of its original', () => {
  const profile = profileOf(at('shop/dist/app.js'))
  const { function: functions, stringTable } = fromCpuProfile(profile, { rootDir: at('shop') })
  assert.equal(functions.find(({ name }) => stringTable.strings[name] === 'checkout').startLine, 8)
})

test('the map of a script that has changed since the profile is not used', () => {
  const rootDir = scratch(builtProject('.', 'checkout'))
  const [script, file] = ['dist/app.js', 'app.cpuprofile'].map(name => path.join(rootDir, name))
  fs.writeFileSync(file, JSON.stringify(profileOf(script)))
  fs.utimesSync(file, 1000, 1000)
  assert.equal(stacksOf(fromCpuProfile(file, { rootDir }))[0][0], 'checkout')
  fs.writeFileSync(script, `"use strict";${fs.readFileSync(script)}`)
  const { records, warnings } = account(file, { rootDir })
  assert.equal(records[1].file, 'dist/app.js')
  assert.match(warnings[0].message, /the script has changed since it was profiled/)
})

/** The files, of those that a profile names, whose text a listing shows. */
function shownOf(files, rootDir) {
  const reader = ProfileReader.from(stacks(files.map(file => [[`f@/elsewhere/${file}#1`], [1, 1]])))
  const shown = reader.list('f', { rootDir }).functions.filter(({ lines }) => lines[0].text !== undefined)
  return shown.map(({ file }) => file.replace('/elsewhere/', '')).sort()
}

test('a listing shows source code and nothing else', async () => {
  const code = ['.next/server/page.js', 'App.vue', 'bin/cli', 'main.go', 'node_modules/.pnpm/a/x.js', 'src/a.ts']
  const others = ['.env', '.env.js', '.aws/keys.js', '.git/config', 'config.json', 'deploy', 'id_rsa', 'key.pem']
  const rootDir = scratch({
    ...Object.fromEntries(code.map(file => [file, '#!/usr/bin/env node'])),
    ...Object.fromEntries(others.map(file => [file, file === 'deploy' ? '#!/bin/sh TOKEN' : 'TOKEN'])),
  })
  fs.symlinkSync(path.join(rootDir, '.env'), path.join(rootDir, 'link.js'))
  assert.deepEqual(shownOf([...code, ...others, 'link.js'], rootDir), code)

  const reader = ProfileReader.from(stacks(['.env', 'src/a.ts'].map(file => [[`f@/elsewhere/${file}#1`], [1, 1]])))
  const page = await reader.flameGraphAsync({ source: true, rootDir })
  assert.deepEqual([page.includes('#!/usr/bin/env node'), page.includes('TOKEN')], [true, false])
})

test('a listing shows only the source code that a map embeds', () => {
  const sources = ['../src/a.ts', '../keys.json', '../.env']
  const sourcesContent = ['code()', 'TOKEN', 'TOKEN']
  const map = JSON.stringify({ version: 3, sources, sourcesContent, names: [], mappings: 'AAAA;ACAA;ACAA' })
  const rootDir = scratch({ 'dist/app.js': '\n\n\n//# sourceMappingURL=app.js.map', 'dist/app.js.map': map })
  const profile = fromStacks(sources.map((_, line) => [frame(`f${line}`, path.join(rootDir, 'dist/app.js'), line)]))
  const { functions } = ProfileReader.from(profile, { rootDir }).list(/^f/, { rootDir })
  const shown = functions.map(({ file, lines }) => [path.basename(file), lines[0].text])
  assert.deepEqual(shown, [
    ['a.ts', 'code()'],
    ['keys.json', undefined],
    ['.env', undefined],
  ])
})
