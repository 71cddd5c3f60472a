// Each package manager takes the cure that `doctor` gives, in an app that is locked and in one that is new.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { after, before, describe, test } = require('node:test')
const { main } = require('../cli/run.js')
const { NODE, nodeOf } = require('../helpers/peers.js')
const { execute, isolated, startRegistry } = require('../helpers/registry.js')
const { npm, root, scratch, tarball } = require('../helpers/scratch.js')

const tools = scratch({ 'package.json': '{}' })
npm(
  'install --ignore-scripts --force --prefer-offline --no-audit --no-fund ' +
    'npm-8@npm:npm@8.19.4 pnpm-9@npm:pnpm@9.15.9 pnpm@10.34.10 yarn@1.22.22 @yarnpkg/cli-dist@4.18.1',
  tools,
)
const tool = (file, node = process.execPath) => [node, path.join(tools, 'node_modules', file)]

const MANAGERS = {
  'npm 8': tool('npm-8/bin/npm-cli.js'),
  npm: ['npm'],
  'pnpm 9': tool('pnpm-9/bin/pnpm.cjs'),
  'pnpm 10': tool('pnpm/bin/pnpm.cjs'),
  'Yarn 1': tool('yarn/bin/yarn.js'),
  'Yarn 4': tool('@yarnpkg/cli-dist/bin/yarn.js', nodeOf(NODE[22])),
}

function packed(folder) {
  const destination = scratch()
  npm(`pack --ignore-scripts --pack-destination "${destination}"`, folder)
  return [require(path.join(folder, 'package.json')), path.join(destination, fs.readdirSync(destination)[0])]
}

const profiler = scratch({
  'package.json': JSON.stringify({ name: 'profiler', version: '1.0.0', dependencies: { 'pprof-format': '^2.2.1' } }),
  'index.js': 'module.exports = require("pprof-format")',
})

let registry
before(async () => {
  const peer = scratch()
  fs.cpSync(path.join(root, 'node_modules', 'pprof-format-2.4.0'), peer, { recursive: true })
  registry = await startRegistry([[require('../../package.json'), tarball()], packed(peer), packed(profiler)])
})
after(() => registry.stop())

const SERVICE = { name: 'service', version: '1.0.0', dependencies: { profiler: '1.0.0' } }
const LAYOUTS = {
  plain: { service: '.', files: { 'package.json': SERVICE } },
  direct: { service: '.', files: { 'package.json': { ...SERVICE, devDependencies: { 'pprof-format': '^2.4.0' } } } },
  workspace: {
    service: 'services/a',
    files: {
      'package.json': { private: true, workspaces: ['services/*'] },
      'pnpm-workspace.yaml': { packages: ['services/*'] },
      'services/a/package.json': SERVICE,
    },
  },
}

/** JSON is YAML too. */
function edit({ file, add }) {
  const old = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {}
  fs.writeFileSync(file, JSON.stringify({ ...old, ...add }))
}

function newApp(name, { service, files }) {
  const app = scratch(Object.fromEntries(Object.entries(files).map(([file, data]) => [file, JSON.stringify(data)])))
  const env = isolated(registry.url)
  async function succeed(command, cwd) {
    const { code, stdout, stderr } = await execute(command, { cwd, env })
    assert.equal(code, 0, `${command.join(' ')}\n${stdout}${stderr}`)
    return stdout.trim()
  }
  return {
    app,
    run: (line, cwd = app) => succeed([...MANAGERS[name], ...line.split(' ').slice(1)], cwd),
    backend(...flags) {
      const start = name === 'Yarn 4' ? [...MANAGERS[name], 'node'] : [process.execPath]
      return succeed([...start, ...flags, '-p', 'require("profiler").backend'], path.join(app, service))
    },
    async doctor(...flags) {
      const { code, stdout, stderr } = await execute([process.execPath, main, 'doctor', '--json', ...flags], {
        cwd: app,
        env,
      })
      assert.equal(stderr, '')
      return { code, ...JSON.parse(stdout) }
    },
  }
}

describe('an override', { concurrency: 2 }, () => {
  for (const name of Object.keys(MANAGERS)) {
    for (const [layoutName, layout] of Object.entries(LAYOUTS).filter(
      ([layout]) => layout !== 'direct' || name.startsWith('npm'),
    )) {
      test(`${name}, ${layoutName}`, async () => {
        const locked = newApp(name, layout)
        await locked.run('manager install')
        const {
          code,
          manager,
          consumers,
          cures: [cure],
        } = await locked.doctor()
        assert.deepEqual(
          [code, manager, consumers.at(-1).resolvesTo.name],
          [1, name.split(' ')[0].toLowerCase(), 'pprof-format'],
        )

        const fresh = newApp(name, layout)
        for (const { app, run, backend, doctor } of [locked, fresh]) {
          for (const { file, add } of cure.edits) edit({ file: file.replace(locked.app, app), add })
          for (const command of cure.commands) await run(command)
          assert.equal(await backend(), 'native')
          const after = await doctor()
          assert.deepEqual([after.code, after.cures, after.consumers.at(-1).backend], [0, [], 'native'])
        }
      })
    }
  }
})

describe('the hook', { concurrency: 2 }, () => {
  for (const name of ['npm', 'pnpm 10', 'Yarn 1', 'Yarn 4']) {
    test(`${name}, in a locked workspace`, async () => {
      const { app, run, backend, doctor } = newApp(name, LAYOUTS.workspace)
      await run('manager install')
      await run(`manager ${name === 'npm' ? 'install' : 'add'} pprof-format-native`, path.join(app, 'services/a'))
      assert.equal(await backend('-r', 'pprof-format-native/register'), 'native')
      assert.equal((await doctor()).code, 1)
      for (const folder of ['.', 'services/a']) {
        const {
          code,
          consumers: [{ through, backend }],
        } = await doctor('--hook', folder)
        assert.deepEqual([code, through, backend], [0, 'hook', 'native'])
      }
      if (name === 'Yarn 4')
        assert.match(
          await run('yarn pprof-format-native doctor --hook', path.join(app, 'services/a')),
          /Plug'n'Play.*Every consumer/s,
        )
    })
  }
})

test('the docs give the same recipes', () => {
  const { overrideCure } = require('../../js/cli/doctor/cures.js')
  const page = fs.readFileSync(path.join(root, 'docs', 'install.md'), 'utf8')
  for (const manager of ['npm', 'pnpm', 'yarn']) {
    const {
      edits: [{ file, add }],
      commands,
    } = overrideCure({ root: scratch(), manager, members: [] })
    const text = file.endsWith('.yaml')
      ? `overrides:\n  pprof-format: ${add.overrides['pprof-format']}`
      : JSON.stringify(add, null, 2)
    for (const part of [text, ...commands]) assert.ok(page.includes(part), part)
  }
})
