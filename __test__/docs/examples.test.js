// Every example in the README, the docs and examples/ runs in an app that has installed the packed tarball.
'use strict'

const assert = require('node:assert/strict')
const { execFile, execSync } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const { before, test } = require('node:test')
const { promisify } = require('node:util')
const { ExportProfilesServiceResponse, toPprof } = require('../../js/otel/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { installApp, root, tarball } = require('../helpers/scratch.js')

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
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: app })

before(async () => {
  app = installApp({ dependencies: { 'pprof-format': `file:${tarball()}` } })
  fs.cpSync(path.join(root, 'examples'), path.join(app, 'examples'), { recursive: true })
  await node('examples/continuous-profiler.js')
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

for (const page of PAGES.filter(page => /```js\n|^npx pprof-format-native/m.test(read(page)))) {
  test(`the examples in ${page} run`, async () => {
    for (const [, language, code] of read(page).matchAll(/^```(js|sh)\n(.*?)^```/gms)) {
      if (language === 'sh') {
        // What `npx` does for an installed package, without its start-up time.
        const env = { ...process.env, PATH: path.join(app, 'node_modules', '.bin') + path.delimiter + process.env.PATH }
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
        fs.writeFileSync(path.join(app, file), isModule ? code : `(async () => {\n${code}})()`)
        const { stdout } = await node(file)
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

test('the continuous profiler finds the hot function in each period', () => {
  for (const period of [1, 2, 3]) {
    const names = ProfileReader.open(path.join(app, `profile-${period}.pb.gz`))
      .top({ limit: 3 })
      .map(row => row.name)
    assert.ok(names.includes('fibonacci'), String(names))
  }
})

test('the example behind npm start says what it wrote', async () => {
  const { stdout } = await node('examples/profile-workload.js')
  const { size } = fs.statSync(path.join(app, 'profile.pb.gz'))
  assert.match(stdout, new RegExp(`^Wrote profile.pb.gz with the native back end: ${size} bytes.* ms  fibonacci`, 's'))
})

test('the OTLP example posts a profile, retries, and shows what the server says', async t => {
  const requests = []
  const accepted = partialSuccess => [200, {}, new ExportProfilesServiceResponse({ partialSuccess }).encode()]
  // A `google.rpc.Status` with the code 3.
  const status = message => Buffer.concat([Buffer.from([8, 3, 18, message.length]), Buffer.from(message)])
  const answers = [
    [503, { 'retry-after': '1' }, 'busy\x1b[2J'],
    [429, { 'retry-after': new Date(0).toUTCString() }, ''],
    accepted({ errorMessage: 'deprecated' }),
    accepted({ rejectedProfiles: 2, errorMessage: 'too old' }),
    [400, { 'content-type': 'application/x-protobuf' }, status('bad dictionary')],
  ]
  const server = http
    .createServer(async (request, response) => {
      requests.push({
        url: request.url,
        type: request.headers['content-type'],
        body: Buffer.concat(await request.toArray()),
      })
      const [code, headers, body] = answers.shift()
      response.writeHead(code, headers).end(body)
    })
    .listen(0, '127.0.0.1')
  t.after(() => server.close())
  await once(server, 'listening')
  const post = () => node('examples/post-otlp.js', 'before.pb.gz', `http://127.0.0.1:${server.address().port}`)

  assert.deepEqual((await post()).stderr.split('\n'), [
    'the endpoint answered 503: "busy\\u001b[2J"; trying again in 1.0 s',
    'the endpoint answered 429: ""; trying again in 0.0 s',
    'the endpoint warns: "deprecated"',
    '',
  ])
  const { url, type, body } = requests[2]
  assert.deepEqual([url, type], ['/v1development/profiles', 'application/x-protobuf'])
  assert.deepEqual(ProfileReader.from(toPprof(body)[0]).top(), ProfileReader.open(path.join(app, 'before.pb.gz')).top())
  await assert.rejects(post(), { code: 1, stderr: '2 profiles were rejected: "too old"\n' })
  await assert.rejects(post(), { code: 1, stderr: 'the endpoint answered 400: "bad dictionary"\n' })
  assert.equal(requests.length, 5)
})
