// The hook under real dd-trace, with no override.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { before, describe, test } = require('node:test')
const esbuild = require('esbuild')
const { Profile } = require('pprof-format-2.4.0')
const {
  captureUpload,
  holdsWorkload,
  installService,
  readLines,
  runProfiled,
  sampledFunctions,
  sha256,
} = require('../helpers/dd-trace.js')
const { PEERS, nodeAtLeast } = require('../helpers/peers.js')

const HOOK = 'pprof-format-native/register'
const FLAGS = ['-r', HOOK, '-r', 'dd-trace/init']

const stringsOf = bytes => Profile.decode(bytes).stringTable.strings

/** The service as a bundle with a source map, over a workload whose map is missing. */
function bundle(app) {
  const build = (entry, outfile, options) =>
    esbuild.buildSync({
      absWorkingDir: app,
      entryPoints: [entry],
      outfile,
      sourcemap: true,
      minifyWhitespace: true,
      platform: 'node',
      ...options,
    })
  build('service.js', 'mapped/service.js', { bundle: true })
  build('service.js', 'unmapped/service.js', { bundle: true })
  fs.rmSync(path.join(app, 'unmapped/service.js.map'))
  fs.writeFileSync(path.join(app, 'bundled.js'), 'require("./mapped/service.js"); require("./unmapped/service.js")')
}

for (const [version, leastNode] of [
  [PEERS.ddTrace5, 20],
  [PEERS.ddTrace6, 22],
]) {
  describe(`dd-trace ${version}`, () => {
    let app, node
    before(() => {
      node = nodeAtLeast(leastNode)
      app = installService(
        { dependencies: { 'dd-trace': version, 'pprof-format-2.4.0': 'npm:pprof-format@2.4.0' } },
        path.join(__dirname, 'apps'),
      )
      bundle(app)
    })
    const capture = (flags, options) =>
      captureUpload(app, { flags, node, spyOn: 'pprof-format-native', script: 'reporting.js', ...options })

    for (const flags of [FLAGS, ['--import', HOOK, '--import', 'dd-trace/initialize.mjs']]) {
      test(`serializes wall and heap, and encodes events, with ${flags.join(' ')}`, async () => {
        const { onPool, walked, stdout, stderr } = await capture(flags)
        assert.deepEqual({ onPool, walked }, { onPool: ['events', 'space', 'wall'], walked: ['space', 'wall'] })
        assert.doesNotMatch(stderr, /pprof/i)
        const { redirected, missed, serializer, messages } = JSON.parse(stdout)
        assert.deepEqual(redirected.map(({ importer }) => path.basename(importer)).sort(), [
          'events.js',
          'profile-serializer.js',
        ])
        assert.deepEqual([missed, serializer.state], [[], 'active'])
        assert.doesNotMatch(serializer.reason, /label callback/)
        assert.deepEqual(Object.keys(messages).sort(), ['events', 'space', 'wall'])
        assert.ok(messages.wall.longestBlockMs >= messages.wall.stopMs + messages.space.stopMs)
      })
    }

    for (const maps of [true, false]) {
      test(`uploads the bytes of the original serializer, with source maps ${maps ? 'on' : 'off'}`, async () => {
        const isMapped = ({ profiles }) =>
          ['dd:has-missing-map-files', path.join(app, 'workload.js')].every(text =>
            stringsOf(profiles.wall).includes(text),
          )
        const { profiles, walked } = await capture([...FLAGS, '-r', './reference.js'], {
          env: { SERVICE: './bundled.js', DD_PROFILING_SOURCE_MAP: String(maps) },
          holds: upload => holdsWorkload(upload) && isMapped(upload) === maps,
        })
        assert.deepEqual(walked, ['space', 'wall'])
        const expected = readLines(path.join(app, 'reference.jsonl'))
        assert.ok(expected.includes(sha256(profiles.wall)) && expected.includes(sha256(profiles.space)))
      })
    }

    test('uploads the last profile at shutdown', async () => {
      fs.writeFileSync(
        path.join(app, 'brief.js'),
        'const end = Date.now() + 1500; require("./workload.js").serve(() => Date.now() > end)',
      )
      const { walked } = await capture(FLAGS, { script: 'brief.js', env: { DD_PROFILING_UPLOAD_PERIOD: '600' } })
      assert.deepEqual(walked, ['space', 'wall'])
    })

    const STOPS = [['call'], ['disable'], ['beforeExit'], ['duringExport'], ['call', 'space']]
    for (const [way, only] of STOPS) {
      test(`a stop never waits on slices: ${way}${only ? `, ${only} alone` : ''}`, async () => {
        const uploads = []
        const { stdout } = await runProfiled(app, {
          node,
          args: [...FLAGS, 'stopping.js', way, only ? '1' : '2'],
          env: { DD_PROFILING_UPLOAD_PERIOD: '600', ...(only && { DD_PROFILING_PROFILERS: only }) },
          until: ({ profiles }) => {
            uploads.push(profiles)
          },
        })
        // dd-trace itself lets up to three turns pass before it asks for an encode.
        assert.deepEqual(
          JSON.parse(stdout).map(turns => turns <= 3),
          [true, true, true, true],
          stdout,
        )
        assert.equal(uploads.length, way === 'duringExport' ? 8 : 4)
        assert.ok(uploads.every(profiles => (only ? profiles[only] : sampledFunctions(profiles.wall).has('fibonacci'))))
      })
    }

    test('works out the labels that its callback gives', () => {
      execFileSync(process.execPath, [
        require.resolve('../serializer/check-labels.js'),
        path.join(app, 'node_modules/dd-trace'),
      ])
    })

    /** Appends a comment to an installed file for the length of a test. */
    function patch(t, file) {
      const text = fs.readFileSync(path.join(app, 'node_modules', file), 'utf8')
      fs.writeFileSync(path.join(app, 'node_modules', file), `${text}\n// Patched`)
      t.after(() => fs.writeFileSync(path.join(app, 'node_modules', file), text))
    }

    test('steps aside for a patched serializer, with one warning, and still reports the whole block', async t => {
      patch(t, '@datadog/pprof/out/src/profile-serializer.js')
      const { onPool, walked, stdout, stderr } = await capture(FLAGS)
      assert.deepEqual({ onPool, walked }, { onPool: ['events', 'space', 'wall'], walked: [] })
      assert.equal(
        stderr.match(/PPROF_SERIALIZER_UNSUPPORTED.*not one that we have tested.*update pprof-format-native/g).length,
        1,
      )
      const { serializer, messages } = JSON.parse(stdout)
      assert.equal(serializer.state, 'unsupported')
      assert.ok(messages.wall.longestBlockMs > messages.wall.stopMs)
    })

    test('calls a label callback that it has not tested, and uploads the same bytes', async t => {
      patch(t, 'dd-trace/packages/dd-trace/src/profiling/profilers/wall.js')
      const { profiles, walked, stdout, stderr } = await capture([...FLAGS, '-r', './reference.js'])
      assert.deepEqual([walked, stderr], [['space', 'wall'], ''])
      assert.match(JSON.parse(stdout).serializer.reason, /label callback/)
      assert.ok(readLines(path.join(app, 'reference.jsonl')).includes(sha256(profiles.wall)))
    })

    test('lets the process exit during a walk', async () => {
      const printed = await runProfiled(app, { node, args: [...FLAGS, 'exit-in-walk.js'], until: () => false })
      assert.deepEqual(printed, { stdout: 'exiting\n', stderr: '' })
    })

    test("serializes a worker's profiles", async () => {
      const holds = ({ profiles }) => sampledFunctions(profiles.wall).has('fibonacci')
      const { walked, stderr } = await capture(FLAGS, { script: 'in-worker.js', holds })
      assert.ok(walked.includes('wall'))
      assert.equal(stderr, '')
    })

    test('leaves the near-out-of-memory callback its profile', async () => {
      const { profiles } = await capture(['--max-old-space-size=96', ...FLAGS], {
        script: 'leak.js',
        env: {
          DD_PROFILING_UPLOAD_PERIOD: '600',
          DD_PROFILING_EXPERIMENTAL_OOM_EXPORT_STRATEGIES: 'async',
          DD_PROFILING_EXPERIMENTAL_OOM_HEAP_LIMIT_EXTENSION_SIZE: String(64 * 2 ** 20),
          DD_PROFILING_EXPERIMENTAL_OOM_MAX_HEAP_EXTENSION_COUNT: '2',
        },
        holds: upload => !upload.profiles.wall,
      })
      assert.ok(sampledFunctions(profiles.space).has('leak'))
    })

    test('gives debug logging the whole profile', async () => {
      const { profiles, walked, stdout } = await capture(FLAGS, { env: { DD_TRACE_DEBUG: 'true' } })
      assert.deepEqual(walked, ['space', 'wall'])
      const stacks = ({ sample }) => JSON.stringify(sample.map(({ locationId }) => locationId))
      const logged = Array.from(stdout.matchAll(/Collected wall profile: (.*)/g), match => stacks(JSON.parse(match[1])))
      assert.ok(logged.includes(stacks(Profile.decode(profiles.wall))))
    })

    for (const [name, value, state] of [
      ['SERIALIZER', 'off', 'off'],
      ['BACKEND', 'js', 'unsupported'],
    ]) {
      test(`steps aside with PPROF_FORMAT_NATIVE_${name}=${value}`, async () => {
        const env = { [`PPROF_FORMAT_NATIVE_${name}`]: value }
        const { stdout, stderr } = await runProfiled(app, {
          node,
          args: [...FLAGS, 'reporting.js'],
          env,
          until: holdsWorkload,
        })
        assert.deepEqual([JSON.parse(stdout).serializer.state, stderr], [state, ''])
      })
    }

    test('warns once when dd-trace starts first, and leaves it working', async () => {
      const { onPool, stdout, stderr } = await capture(['--import', HOOK, '-r', 'dd-trace/init'])
      assert.deepEqual(onPool, [])
      assert.equal(stderr.match(/PPROF_REGISTERED_LATE/g).length, 1)
      assert.match(stderr, /node -r pprof-format-native\/register -r dd-trace\/init/)
      const { missed, serializer } = JSON.parse(stdout)
      assert.ok(missed.includes(path.join(app, 'node_modules/dd-trace/vendor/dist/pprof-format/index.js')))
      assert.equal(serializer.state, 'unsupported')
    })
  })
}
