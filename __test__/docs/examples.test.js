// Every example in the README, the docs and examples/ runs in an app that has installed the packed tarball.
'use strict'

const assert = require('node:assert/strict')
const { execFile, execSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { before, test } = require('node:test')
const { promisify } = require('node:util')
const { startMockReceiver } = require('../helpers/mock-receiver.js')
const { installApp, root, tarball } = require('../helpers/scratch.js')
const { cleanEnv } = require('../profiler/sending.js')

const PAGES = [
  'README.md',
  ...fs
    .readdirSync(path.join(root, 'docs'))
    .filter(name => name.endsWith('.md'))
    .map(name => `docs/${name}`),
]
const read = page => fs.readFileSync(path.join(root, page), 'utf8')

const NONSENSE = /\bNaN\b|\[object |^undefined$|Nothing to show/m

let app
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: app, env: cleanEnv })

before(async () => {
  app = installApp({ dependencies: { 'pprof-format': `file:${tarball()}` } })
  fs.cpSync(path.join(root, 'examples'), path.join(app, 'examples'), { recursive: true })
  for (const name of ['profile-1.pb.gz', 'profile-2.pb.gz', 'profile-3.pb.gz']) {
    await node('examples/profile-workload.js')
    fs.renameSync(path.join(app, 'profile.pb.gz'), path.join(app, name))
  }
  await node(
    '--cpu-prof',
    '--cpu-prof-name=app.cpuprofile',
    '--heap-prof',
    '--heap-prof-name=app.heapprofile',
    '-e',
    'require("./examples/workload.js").work(300)',
  )
  const copies = {
    'profile.pb.gz': 'profile-1.pb.gz',
    'before.pb.gz': 'profile-2.pb.gz',
    'after.pb.gz': 'profile-2.pb.gz',
  }
  for (const [name, source] of Object.entries(copies)) fs.copyFileSync(path.join(app, source), path.join(app, name))
})

/** Replaces every URL in an example of the profiler with that of a mock. */
async function aimAtMock(code, t) {
  if (!code.includes('pprof-format-native/profiler') || !code.includes('://')) return { program: code }
  const receiver = await startMockReceiver({ as: 'pyroscope', allowsEmpty: true })
  t.after(() => receiver.close())
  return { program: code.replace(/https?:\/\/[^'"`\s]+/g, receiver.url), receiver }
}

for (const page of PAGES.filter(page => /```js\n|^npx pprof-format-native/m.test(read(page)))) {
  test(`the examples in ${page} run`, async t => {
    for (const [, language, code] of read(page).matchAll(/^```(js|sh)\n(.*?)^```/gms)) {
      if (language === 'sh') {
        // What `npx` does for an installed package, without its start-up time.
        const env = { ...cleanEnv, PATH: path.join(app, 'node_modules', '.bin') + path.delimiter + process.env.PATH }
        const lines = code
          .replace(/\\\n/g, '')
          .split('\n')
          .filter(line => line.startsWith('npx pprof-format-native'))
        for (const line of lines) {
          const printed = String(execSync(line.replaceAll('npx ', ''), { cwd: app, env, stdio: 'pipe' }))
          const output = / -o (\S+)/.exec(line)?.[1]
          assert.ok(output ? fs.statSync(path.join(app, output)).size > 0 : printed.trim(), line)
          assert.doesNotMatch(printed, NONSENSE, line)
        }
      } else {
        const isModule = /^import /m.test(code)
        const file = isModule ? 'example.mjs' : 'example.cjs'
        const { program, receiver } = await aimAtMock(code, t)
        fs.writeFileSync(path.join(app, file), isModule ? program : `(async () => {\n${program}})()`)
        const { stdout } = await node(file)
        if (receiver) assert.ok(receiver.uploads.length > 0, code)
        // A comment after `console.log` is what it prints.
        for (const [, said] of code.matchAll(/^ *console\.log\(.*\) \/\/ (.*)$/gm))
          assert.ok(stdout.split('\n').includes(said), `${said} is not in:\n${stdout}`)
        if (/^console\.log/m.test(code)) assert.ok(stdout.trim(), code)
        assert.doesNotMatch(stdout, NONSENSE, code)
      }
    }
  })
}

test('every link between the pages leads somewhere', () => {
  const anchors = file =>
    [...fs.readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = [...PAGES, 'CONTRIBUTING.md', 'SECURITY.md'].flatMap(page =>
    [...read(page).matchAll(/]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, target, anchor]) => {
        const file = target ? path.join(root, path.dirname(page), target) : path.join(root, page)
        return !fs.existsSync(file) || (anchor && !anchors(file).includes(anchor))
      })
      .map(([link]) => `${page}: ${link}`),
  )
  assert.deepEqual(broken, [])
})

test('the example behind npm start says what it wrote', async () => {
  const { stdout } = await node('examples/profile-workload.js')
  const { size } = fs.statSync(path.join(app, 'profile.pb.gz'))
  assert.match(stdout, new RegExp(`^Wrote profile.pb.gz with the \\w+ engine: ${size} bytes.* ms  fibonacci`, 's'))
})
