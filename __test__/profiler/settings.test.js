// The profiler's options and variables. Nothing here starts a profiler, so no URL is contacted.
'use strict'

const assert = require('node:assert/strict')
const path = require('node:path')
const { test } = require('node:test')
const { inspect } = require('node:util')
const { toSettings } = require('../../js/profiler/settings/index.js')
const { SETTING, codesOf, runService } = require('./sending.js')

process.removeAllListeners('warning')

const A = 'http://a.invalid'
const B = 'http://b.invalid'

function settingsOf(options, env) {
  for (const name of Object.keys(process.env)) if (SETTING.test(name)) delete process.env[name]
  Object.assign(process.env, env)
  return toSettings(options)
}

test('by default there is no destination, and a period is a minute at 100 Hz', () => {
  const { pyroscope, otlp, dir, period, hertz, service } = settingsOf(undefined, { OTEL_EXPORTER_OTLP_ENDPOINT: ' ' })
  assert.deepEqual([pyroscope ?? otlp ?? dir, period, hertz, service], [undefined, 60_000, 100, 'unknown_service'])
})

test("the service's name comes from the code, then OpenTelemetry's variables, then Pyroscope's", () => {
  const env = { PYROSCOPE_APPLICATION_NAME: 'd' }
  assert.equal(settingsOf({}, env).service, 'd')
  env.OTEL_RESOURCE_ATTRIBUTES = 'service.name=c, team = a%2Cb'
  assert.equal(settingsOf({}, env).service, 'c')
  env.OTEL_SERVICE_NAME = 'b'
  assert.equal(settingsOf({}, env).service, 'b')
  const { resource } = settingsOf({ service: 'a', otlp: A }, env).otlp
  assert.deepEqual(Object.fromEntries(resource), { 'service.name': 'a', team: 'a,b' })
})

test('the variables for profiles beat the general ones, and their endpoint is used unchanged', () => {
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `${A}/base/`,
    OTEL_EXPORTER_OTLP_HEADERS: 'One=1,Two=2',
    OTEL_EXPORTER_OTLP_TIMEOUT: '5',
  }
  assert.equal(settingsOf({}, env).otlp.url.href, `${A}/base/v1development/profiles`)
  const { url, headers, timeoutMs } = settingsOf(
    {},
    {
      ...env,
      OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT: `${B}/own`,
      OTEL_EXPORTER_OTLP_PROFILES_HEADERS: 'two=a%20b=',
      OTEL_EXPORTER_OTLP_PROFILES_TIMEOUT: '7',
    },
  ).otlp
  assert.deepEqual([url.href, headers, timeoutMs], [`${B}/own`, { one: '1', two: 'a b=' }, 7])
})

test("a destination in the code turns off the environment's, and gets no credentials meant for another server", () => {
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: A,
    OTEL_EXPORTER_OTLP_HEADERS: 'key=1',
    PYROSCOPE_SERVER_ADDRESS: A,
    PYROSCOPE_AUTH_TOKEN: '2',
  }
  const local = settingsOf({ dir: 'profiles' }, env)
  assert.deepEqual([local.otlp, local.pyroscope, local.dir.path], [undefined, undefined, path.resolve('profiles')])
  const headersFor = url => {
    const { otlp, pyroscope } = settingsOf({ otlp: url, pyroscope: new URL(url) }, env)
    return [otlp.headers, pyroscope.headers]
  }
  assert.deepEqual(headersFor(A), [{ key: '1' }, { authorization: 'Bearer 2' }])
  assert.deepEqual(headersFor(B), [{}, {}])
})

test("Pyroscope's ad hoc address beats the code, and does not get the code's token", () => {
  const { url, headers } = settingsOf(
    { pyroscope: { url: A, token: '1' } },
    { PYROSCOPE_ADHOC_SERVER_ADDRESS: B },
  ).pyroscope
  assert.deepEqual([url.href, headers], [`${B}/ingest`, {}])
})

test("options beat Pyroscope's variables", () => {
  const env = { PYROSCOPE_FLUSH_INTERVAL_MS: '15000', PYROSCOPE_WALL_SAMPLING_INTERVAL_MICROS: '2000' }
  const rates = ({ period, hertz }) => [period, hertz]
  assert.deepEqual(rates(settingsOf({}, env)), [15_000, 500])
  assert.deepEqual(rates(settingsOf({ period: 20, hertz: 30 }, env)), [20, 30])
})

test('OTEL_SDK_DISABLED turns off OTLP alone', () => {
  const { otlp, pyroscope } = settingsOf({ otlp: A, pyroscope: A }, { OTEL_SDK_DISABLED: 'True' })
  assert.deepEqual([otlp, pyroscope.url.href], [undefined, `${A}/ingest`])
})

test('a gRPC endpoint is an error, unless there is another destination', () => {
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: A, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }
  assert.throws(() => settingsOf({}, env), /gRPC is not supported/)
  const { otlp, pyroscope } = settingsOf({}, { ...env, PYROSCOPE_SERVER_ADDRESS: B })
  assert.deepEqual([otlp, pyroscope.url.href], [undefined, `${B}/ingest`])
})

test('a bad variable is ignored, with a warning that does not quote it', async () => {
  const env = {
    PYROSCOPE_FLUSH_INTERVAL_MS: 'hunter2',
    OTEL_RESOURCE_ATTRIBUTES: 'hunter2',
    PYROSCOPE_SHORTEN_PATHS: '1',
  }
  const report = await runService(({ start }) => start({ onProfile() {} }).stop(), null, { env })
  assert.deepEqual(codesOf(report), Array(3).fill('PPROF_PROFILER_BAD_VARIABLE'))
  assert.equal(report.deliveries[0].outcome, 'sent')
  assert.doesNotMatch(report.stderr, /hunter2/)
})

test('bad options throw, without their credentials', () => {
  for (const options of [
    'http://me:hunter2@a.invalid',
    { pyroscop: A },
    { pyroscope: 'me:hunter2@a.invalid' },
    { pyroscope: 'http://me:hunter2%@a.invalid' },
    { otlp: { url: A, token: 'hunter2\n' } },
    { otlp: { url: A, password: 2 } },
    { otlp: { url: A, headers: 'key: hunter2' } },
    { otlp: { url: A, headers: { 'hunter2 ': '' } } },
    { otlp: null },
    { dir: '' },
    { dir: { path: 'profiles', maxBytes: 0 } },
    { onProfile: true },
    { period: 0 },
    { hertz: NaN },
    { labels: { route: {} } },
    { heap: 'yes' },
    { service: 1 },
  ]) {
    const isClean = error =>
      /^ERR_PPROF_(INVALID_ARGUMENT|OUT_OF_RANGE)$/.test(error.code) && !/hunter2/.test(inspect(error))
    assert.throws(() => settingsOf(options), isClean, inspect(options))
  }
})

test('start throws for bad options, and profiles nothing without a destination', async () => {
  const body = ({ start }) => {
    require('assert').throws(() => start({ period: -1 }), { code: 'ERR_PPROF_OUT_OF_RANGE' })
    const { engine, withLabels } = start({ service: 'shop' })
    return [engine, withLabels({ route: '/' }, () => 7)]
  }
  const report = await runService(body)
  assert.deepEqual([report.result, codesOf(report)], [['none', 7], ['PPROF_PROFILER_NO_DESTINATION']])
})
