// What a running profiler sends to each destination.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { toDir } = require('../../js/profiler/destinations/dir.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { scratch } = require('../helpers/scratch.js')
const { goPprof, needsGo } = require('../helpers/tools.js')
const { codesOf, receiverFor, runOnePeriod, runService } = require('./sending.js')

const PRELOAD = ['-r', 'pprof-format-native/profiler/start']
const WALL_IDS = ['wall:samples:count:wall:nanoseconds', 'wall:wall:nanoseconds:wall:nanoseconds']
const seriesOf = ({ uploads }) => uploads.flatMap(({ profiles }) => profiles.flatMap(({ series }) => series))

test('the preload sends over OTLP, and a process that ends by itself sends its last period', async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope', allowsEmpty: true })
  const env = { OTEL_SERVICE_NAME: 'shop', OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url }
  const { warnings, messages } = await runService(({ spin }) => spin(), null, { env, flags: PRELOAD })
  assert.deepEqual(warnings, [])
  const heapIds = [
    'inuse_space:inuse_objects:count:inuse_space:bytes',
    'inuse_space:inuse_space:bytes:inuse_space:bytes',
  ]
  assert.deepEqual(receiver.typeIds, [...(messages[0].engine === 'direct' ? heapIds : []), ...WALL_IDS])
  assert.deepEqual([seriesOf(receiver)[0].service_name, seriesOf(receiver)[0].thread], ['shop', 'main'])
})

test('import gives the profiler that the preload started, which sends period after period', async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope', allowsEmpty: true })
  const body = async ({ start, nextPeriod }) => {
    const imported = (await import('pprof-format-native/profiler')).start()
    for (let period = 0; period < 3; period++) await nextPeriod()
    return imported === start() && imported.engine
  }
  const env = { PYROSCOPE_SERVER_ADDRESS: receiver.url, PYROSCOPE_FLUSH_INTERVAL_MS: '200' }
  const { result } = await runService(body, null, { env, flags: ['--import', PRELOAD[1]] })
  assert.match(result, /^(direct|inspector)$/)
  assert.ok(receiver.uploads.length >= 3)
})

test('Pyroscope gets the types that its dashboards know, and the channel says so', async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope', hasTenants: true })
  const pyroscope = { url: receiver.url, tenant: 'team', token: 'key' }
  const { messages } = await runOnePeriod({ service: 'shop', pyroscope, heap: true })
  const [{ engine, samples, durationMs, longestBlockMs, mainThreadMs, deliveries }] = messages
  const objects = engine === 'direct' ? ['memory:inuse_objects:count:inuse_space:bytes'] : []
  assert.deepEqual(receiver.typeIds, [...objects, 'memory:inuse_space:bytes:inuse_space:bytes', ...WALL_IDS])
  const [{ headers, query, profiles }] = receiver.uploads
  assert.deepEqual([headers['x-scope-orgid'], headers.authorization, query.name], ['team', 'Bearer key', 'shop{}'])
  assert.deepEqual(
    deliveries,
    receiver.uploads.map(({ body }) => ({
      destination: 'pyroscope',
      bytes: body.length,
      outcome: 'sent',
      attempts: 1,
    })),
  )
  assert.equal(BigInt(samples), profiles[0].totals[WALL_IDS[0]])
  assert.ok(durationMs >= 50 && longestBlockMs > 0 && mainThreadMs >= longestBlockMs)
})

test('awkward service names and labels are accepted by both of its routes', async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope' })
  const body = ({ start, spin }, url) => {
    const labels = { 'thread name': 'a,b}', __name__: 'x', service_name: 'y', '1st': 1, half: '\ud800' }
    const profiler = start({ service: '@scope/é{a=b}\ud800', pyroscope: url, otlp: url, labels, hertz: 1000 })
    const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`key${index}`, '\udc00']))
    profiler.withLabels({ long: 'é'.repeat(3000), '': 'empty', 'a.b': 1, a_b: 2, ...many }, () => spin(150))
    return profiler.stop()
  }
  const { warnings } = await runService(body, receiver.url)
  assert.deepEqual(warnings, [])
  assert.equal(new Set(receiver.uploads.map(({ path }) => path)).size, 2)
  const labels = seriesOf(receiver).find(({ long }) => long)
  assert.deepEqual([labels.thread_name, labels.label_1st, labels.long], ['a,b}', '1', 'é'.repeat(1024)])
})

test("a period past Pyroscope's limits is sent in parts that add up", async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope' })
  // Each label set that gets a sample adds 36 KB, so 60 of them are past the limit of 2 MiB.
  const body = async ({ start, spin, nextPeriod }, pyroscope) => {
    const profiler = start({ pyroscope, period: 1000, heap: false, hertz: 1000 })
    for (let set = 0; set < 200; set++) {
      const labels = Array.from({ length: 18 }, (_, key) => [`key${key}`, `${set} ${key}`.padEnd(2000)])
      profiler.withLabels(Object.fromEntries(labels), () => spin(10))
    }
    await nextPeriod()
    process.exit()
  }
  const { warnings, messages } = await runService(body, receiver.url)
  assert.deepEqual(warnings, [])
  const parts = receiver.uploads.slice(0, messages[0].deliveries.length)
  assert.ok(parts.length > 1)
  const counts = parts.map(({ profiles }) => Number(profiles[0].totals[WALL_IDS[0]]))
  assert.equal(
    counts.reduce((sum, count) => sum + count),
    messages[0].samples,
  )
})

for (const [as, protocol, compression, type, encoding] of [
  ['collector', 'http/json', 'gzip', 'application/json', 'gzip'],
  ['contrib', '', 'none', 'application/x-protobuf', undefined],
  ['parca', 'http/protobuf', '', 'application/x-protobuf', 'gzip'],
]) {
  test(`${as} accepts ${type}, ${encoding ?? 'plain'}`, async t => {
    const receiver = await receiverFor(t, { as })
    const env = { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_EXPORTER_OTLP_COMPRESSION: compression }
    const { warnings } = await runOnePeriod({ otlp: receiver.url, heap: true }, { env })
    assert.deepEqual(warnings, [])
    const [{ headers, profiles }] = receiver.uploads
    assert.deepEqual([headers['content-type'], headers['content-encoding']], [type, encoding])
    assert.ok(profiles.length >= 2)
  })
}

test('go tool pprof opens what is posted and what is written', needsGo(), async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope' })
  const dir = path.join(scratch(), 'new', 'folder')
  await runOnePeriod({ service: '../shop', pyroscope: receiver.url, dir, heap: true, hertz: 1000 })
  const [heap, wall, ...others] = fs.readdirSync(dir).sort()
  assert.match(wall, /^\d{8}T\d{6}\.\d{3}Z\.___shop\.\d+-0\.wall\.pb\.gz$/)
  assert.deepEqual(others, [])
  const posted = scratch({ wall: receiver.uploads[0].body, heap: receiver.uploads[1].body })
  for (const file of [path.join(dir, wall), path.join(posted, 'wall')]) {
    assert.match(goPprof(['-top', file]), /Type: wall.* spin/s)
  }
  for (const file of [path.join(dir, heap), path.join(posted, 'heap')]) {
    assert.match(goPprof(['-top', file]), /Type: inuse_space.* spin/s)
  }
})

test('a full folder loses its oldest profiles, and neither foreign files nor those being written', async () => {
  const now = Date.now()
  const nameAt = (time, ending) => `${new Date(time).toISOString().replace(/[-:]/g, '')}.${ending}.wall.pb.gz`
  const [abandoned, inProgress] = [0, now - 60_000].map(time => `.${nameAt(time, 'other.1-0')}.part`)
  const folder = scratch({ 'old.pb.gz': Buffer.alloc(1000), [abandoned]: 'x', [inProgress]: 'x' })
  const destination = toDir({ path: folder, maxBytes: 250 }, 'shop')
  const write = (time, size) => {
    return destination.parcelsOf({ bodies: { pprof: [new ArrayBuffer(size)] }, start: new Date(time) })[0].send()
  }
  const own = time => nameAt(time, `shop.${process.pid}-0`)
  for (const time of [now, now + 1, now + 2]) await write(time, 100)
  assert.deepEqual(fs.readdirSync(folder).sort(), [inProgress, own(now + 1), own(now + 2), 'old.pb.gz'])
  await write(now + 3, 300)
  assert.deepEqual(fs.readdirSync(folder).sort(), [inProgress, own(now + 3), 'old.pb.gz'])
})

test('a callback that throws, or a folder that cannot be made, costs one warning and no other destination', async t => {
  const receiver = await receiverFor(t, { allowsEmpty: true })
  const body = async ({ start, nextPeriod }, options) => {
    const unreadable = Object.defineProperty(new Error(), 'message', { get: () => null.message })
    const errors = [new Error('no room'), undefined, unreadable]
    const onProfile = () => {
      throw errors.shift()
    }
    const profiler = start({ ...options, onProfile, period: 200, heap: false })
    while (errors.length > 0) await nextPeriod()
    await profiler.stop()
  }
  const report = await runService(body, { otlp: receiver.url, dir: path.join(scratch({ file: '' }), 'file', 'dir') })
  assert.deepEqual(codesOf(report), ['PPROF_PROFILER_NOT_SENT', 'PPROF_PROFILER_NOT_SENT'])
  const outcomes = new Set(report.deliveries.map(({ destination, outcome }) => `${destination} ${outcome}`))
  assert.deepEqual([...outcomes], ['otlp sent', 'dir failed', 'onProfile failed'])
  assert.equal(report.deliveries[2].reason, 'no room')
})

test('stop() on beforeExit loses no period', async () => {
  const body = ({ start, spin }) => {
    const profiler = start({ heap: false, onProfile: () => new Promise(resolve => setTimeout(resolve, 50)) })
    spin()
    process.once('beforeExit', profiler.stop)
  }
  const { warnings, deliveries } = await runService(body)
  assert.deepEqual([warnings, deliveries[0].outcome], [[], 'sent'])
})

test('a receiver that never answers holds up neither stop() nor the end of the process', async t => {
  const receiver = await receiverFor(t)
  receiver.answer(...Array(20).fill('silence'))
  // With no timeout, only the profiler's giving up lets these end.
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url, OTEL_EXPORTER_OTLP_TIMEOUT: '0' }
  const ending = runService(({ spin }) => spin(), null, { env, flags: PRELOAD })
  for (const report of await Promise.all([ending, runOnePeriod({}, { env })])) {
    assert.deepEqual(codesOf(report), ['PPROF_PROFILER_NOT_SENT'])
    assert.equal(report.deliveries[0].reason, 'the profiler could wait no longer')
  }
})

test('from the preload, no destination or a bad one is one warning, and the service runs', async () => {
  for (const [env, expected] of [
    [{}, ['PPROF_PROFILER_NO_DESTINATION']],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'ftp://me:hunter2@127.0.0.1' }, ['PPROF_PROFILER_FAILED']],
    [{ OTEL_SDK_DISABLED: 'TRUE' }, []],
  ]) {
    const report = await runService(() => 'ran', null, { env, flags: PRELOAD })
    assert.deepEqual([report.result, codesOf(report), report.messages], ['ran', expected, []])
    assert.doesNotMatch(report.stderr, /hunter2/)
  }
})

/** The files that `hot` is said to be in, by period. Its source map is removed once a period has had it. */
async function filesOfHot(options, env) {
  const map = { version: 3, sources: ['hot.ts'], names: [], mappings: 'AAAA' }
  const folder = scratch({
    'package.json': '{}',
    'hot.js': `exports.hot = function hot(spin) { spin() }\n//# sourceMappingURL=hot.js.map`,
    'hot.js.map': JSON.stringify(map),
  })
  const body = async ({ start, spin, nextPeriod }, { folder, options }) => {
    process.chdir(folder)
    const { hot } = require(`${folder}/hot.js`)
    const profiler = start({ ...options, dir: 'profiles', period: 200, heap: false, hertz: 1000 })
    hot(spin)
    await nextPeriod()
    require('fs').rmSync('hot.js.map')
    hot(spin)
    await profiler.stop()
  }
  await runService(body, { folder, options }, { env })
  return fs.readdirSync(path.join(folder, 'profiles')).flatMap(name => {
    const { function: functions, stringTable } = ProfileReader.open(path.join(folder, 'profiles', name)).toProfile()
    const text = index => stringTable.strings[Number(index)]
    const hot = functions.find(({ name }) => text(name) === 'hot')
    return hot ? path.basename(text(hot.filename)) : []
  })
}

test('source maps are applied, and read once', async () => {
  assert.deepEqual(await filesOfHot({}), ['hot.ts', 'hot.ts'])
  const env = { PYROSCOPE_STRIP_FILENAMES: 'dependencies' }
  assert.deepEqual(await filesOfHot({ sourceMaps: false }, env), ['hot.js', 'hot.js'])
})

test('PYROSCOPE_STRIP_FILENAMES leaves the paths out', async () => {
  assert.deepEqual(await filesOfHot({}, { PYROSCOPE_STRIP_FILENAMES: 'all' }), ['', ''])
})
