// What `doctor` finds in a project, and the cures that it gives.
'use strict'

const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { readCommand } = require('../../js/cli/doctor/preloads.js')
const { PEERS } = require('../helpers/peers.js')
const { installApp, root, scratch } = require('../helpers/scratch.js')
const { workspace } = require('./run.js')

const { run } = workspace()
const doctor = (folder, env, ...flags) => run(['doctor', folder, ...flags], { env: { ...process.env, ...env } })
const manifests = files =>
  scratch(
    Object.fromEntries(Object.entries(files).map(([folder, data]) => [`${folder}/package.json`, JSON.stringify(data)])),
  )

const app = installApp({ dependencies: { 'dd-trace': PEERS.ddTrace5 } })
const withStart = start => {
  const file = path.join(app, 'package.json')
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), scripts: { start } }))
}

test("without the hook, dd-trace's profiler fails, and its own copy is advice", () => {
  const { status, stdout } = doctor(app)
  assert.equal(status, 1)
  assert.match(stdout, /^FAIL {2}@datadog\/pprof@5\S+ .*\n +pprof-format resolves to pprof-format@2/m)
  assert.match(stdout, /^note {2}dd-trace@5.*\n.*only the hook can replace\n +the hook would speed up the serializer/m)
  assert.match(stdout, /-r pprof-format-native\/register\n.*"overrides".*npm update pprof-format/s)
})

test('finds the hook in scripts.start, and tells when it comes too late', t => {
  t.after(() => withStart(undefined))
  for (const [start, status, expected] of [
    ['node -r pprof-format-native/register -r dd-trace/init app.js', 0, /the hook speeds up.*Every consumer/s],
    ['NODE_OPTIONS="--require=pprof-format-native/register" node app.js', 0, /Every consumer/],
    ['node -r dd-trace/init -r pprof-format-native/register app.js', 1, /dd-trace\/init loads before it/],
    ['node --import pprof-format-native/register -r dd-trace/init app.js', 1, /dd-trace\/init loads before it/],
    ['node app.js -r pprof-format-native/register', 1, /argument of the program and not of Node.js/],
    ['node -- app.js --import=pprof-format-native/register', 1, /argument of the program/],
    ['node -r pprof-format/register app.js', 1, /pprof-format is not a dependency/],
  ]) {
    withStart(start)
    const result = doctor(app)
    assert.equal(result.status, status, start)
    assert.match(result.stdout, expected)
  }
})

test('finds the hook in NODE_OPTIONS, and runs its other preloads no further', () => {
  const log = path.join(scratch(), 'log')
  fs.writeFileSync(path.join(app, 'preload.js'), `require('fs').appendFileSync(${JSON.stringify(log)}, 'x')`)
  const env = { ...process.env, NODE_OPTIONS: '-r pprof-format-native/register -r ./preload.js' }
  const { ok, hooks, tracers } = JSON.parse(run('doctor --json', { cwd: app, env }).stdout)
  assert.deepEqual(
    [ok, hooks[0].source, tracers[0].serializer.state, fs.readFileSync(log, 'utf8')],
    [true, 'NODE_OPTIONS', 'active', 'x'],
  )
})

test('the JavaScript back end is a failure, with its cause and its cure', t => {
  const off = doctor(app, { PPROF_FORMAT_NATIVE_BACKEND: 'js' }, '--hook')
  assert.equal(off.status, 1)
  assert.match(off.stdout, /JavaScript back end: PPROF_FORMAT_NATIVE_BACKEND is js.*does not speed up.*Unset PPROF/s)

  for (const backend of ['', 'native']) {
    const env = { PPROF_FORMAT_NATIVE_BACKEND: backend, NODE_OPTIONS: '--no-addons' }
    assert.match(doctor(app, env, '--hook').stdout, /Remove --no-addons/)
  }

  const folder = path.join(app, 'node_modules', 'pprof-format-native')
  const binary = path.join(
    folder,
    fs.readdirSync(folder).find(name => name.endsWith('.node')),
  )
  fs.renameSync(binary, `${binary}.away`)
  t.after(() => fs.renameSync(`${binary}.away`, binary))
  const missing = doctor(app, { PPROF_FORMAT_NATIVE_BACKEND: '' }, '--hook')
  assert.equal(missing.status, 1)
  assert.match(missing.stdout, /JavaScript back end: the package \S+ is not installed.*npm ci --include=optional/s)
})

test('finds an override that npm has nested, a copy that it missed, and profilers that gain nothing', () => {
  const consumer = name => ({ name, version: '1.0.0', dependencies: { 'pprof-format': '2' } })
  const folder = manifests({
    '.': { dependencies: { a: '1', pprof: '4' } },
    'node_modules/a': consumer('a'),
    'node_modules/@scope/unlisted': consumer('b\u001b[2J'),
    'node_modules/pprof': { name: 'pprof', version: '4.0.0' },
    'node_modules/pprof-format': { name: 'pprof-format', version: '2.2.1' },
  })
  fs.mkdirSync(path.join(folder, 'node_modules/a/node_modules'))
  fs.symlinkSync(root, path.join(folder, 'node_modules/a/node_modules/pprof-format'))
  const { consumers, unreached } = JSON.parse(doctor(folder, {}, '--json').stdout)
  assert.deepEqual(
    consumers.map(({ ok, through, resolvesTo }) => [ok, through, resolvesTo.name]),
    [
      [true, 'override', 'pprof-format-native'],
      [false, undefined, 'pprof-format'],
    ],
  )
  assert.deepEqual(
    unreached.map(({ name }) => name),
    ['pprof'],
  )
  assert.match(doctor(folder).stdout, /FAIL {2}b\\u001b.*pprof@4.0.0 encodes with protobufjs/s)
})

test('a project that is not installed, or not readable, is an error', () => {
  for (const [folder, message] of [
    [manifests({ '.': { dependencies: { 'dd-trace': '5' } } }), /no packages are installed .* run npm install first/],
    [scratch({ 'package.json': '{' }), /package\.json is not JSON/],
    ['absent', /absent is not a folder/],
  ]) {
    const { status, stderr } = doctor(folder)
    assert.equal(status, 2)
    assert.match(stderr, message)
  }
})

test('without a binary of its own, it guesses the workspaces, says so, and gives the cure', () => {
  const folder = manifests({
    '.': { workspaces: ['services/*'] },
    'services/shop': { name: 'shop', dependencies: { 'pprof-format': '2' } },
    'examples/separate': { name: 'separate', dependencies: { 'pprof-format': '2' } },
  })
  fs.writeFileSync(path.join(folder, 'examples/separate/package-lock.json'), '{}')
  fs.writeFileSync(path.join(folder, 'examples/package.json'), '{ damaged')
  const copy = path.join(folder, 'node_modules/pprof-format')
  fs.cpSync(path.join(app, 'node_modules/pprof-format-native'), copy, {
    recursive: true,
    filter: file => !file.endsWith('.node'),
  })
  const doctorOfCopy = (backend, ...args) => {
    const env = { ...process.env, PPROF_FORMAT_NATIVE_BACKEND: backend }
    const main = path.join(copy, 'js/cli/main.js')
    return spawnSync(process.execPath, [main, 'doctor', ...args], { cwd: folder, env, encoding: 'utf8' })
  }

  for (const backend of ['', 'native']) {
    const { status, stdout } = doctorOfCopy(backend)
    assert.equal(status, 1)
    assert.match(stdout, /^note {2}every package under \. is taken for a workspace/m)
    assert.match(stdout, /FAIL {2}shop .* is not installed.*1 of 1 consumers.*npm ci --include=optional/s)
  }
  const inWorkspace = JSON.parse(doctorOfCopy('', '--json', 'services/shop').stdout)
  assert.deepEqual([inWorkspace.root, inWorkspace.areWorkspacesGuessed], [folder, true])
  assert.doesNotMatch(doctor(folder).stdout, /taken for a workspace/)
})

test('tells the flags of Node.js from those of the program', () => {
  for (const [command, preloads, ignored = ''] of [
    ['node -r a --require=b --import c app.js', 'a,b,c'],
    ['node app.js -r a', '', 'a'],
    ['node . --import=a', '', 'a'],
    ['node --title shop --env-file .env --inspect -r a app.js -r b', 'a', 'b'],
    ['node --inspect app.js -r a', '', 'a'],
    ['node --max-old-space-size=99 app.js -r a', '', 'a'],
    ['tsc && /usr/bin/node -r "./my dir/a.js" app.js', './my dir/a.js'],
    ['node -r a migrate.js && node app.js', '', 'a'],
    ['node -r a app.js 2>&1 | pino-pretty', 'a'],
    ["cross-env A=1 NODE_OPTIONS='-r a --import b' next start", 'a,b'],
    ['export NODE_OPTIONS="-r a"; node -r b app.js', 'a,b'],
    ['NODE_OPTIONS="-r a" tsc && node app.js', '', 'a'],
    ['dotenv -e .env -- node -r a app.js', 'a'],
    ['tsx watch -r a app.ts -r b', 'a', 'b'],
    ['nodemon --watch src -r a app.js', 'a'],
    ['next start -r a', '', 'a'],
    ['pm2-runtime start app.js --node-args="-r a"', 'a'],
  ]) {
    const names = list => list.map(({ name }) => name).join()
    const found = readCommand(command)
    assert.deepEqual([names(found.preloads), names(found.ignored)], [preloads, ignored], command)
  }
})

test('says which engine the profiler would use and why, even where nothing depends on pprof-format', () => {
  const folder = manifests({ '.': { dependencies: { a: '1' } }, 'node_modules/a': { name: 'a' } })
  const profilerUnder = env => JSON.parse(doctor(folder, env, '--json').stdout).profiler
  assert.deepEqual(profilerUnder({}), require('../../js/profiler/capture/engines.js').chooseEngine())

  const portable = doctor(folder, { PPROF_FORMAT_NATIVE_CAPTURE: 'inspector' })
  assert.equal(portable.status, 0)
  assert.match(portable.stdout, /^ok .* portable \(inspector\) engine\n +PPROF_FORMAT_NATIVE_CAPTURE is inspector$/m)

  const withoutBinary = { PPROF_FORMAT_NATIVE_BACKEND: 'js' }
  assert.equal(profilerUnder(withoutBinary).engine, 'none')
  assert.match(doctor(folder, withoutBinary).stdout, /^note .* profiler cannot run\n.*binary/m)
})
