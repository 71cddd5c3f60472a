// What an upload does about each answer that a receiver can give.
'use strict'

const assert = require('node:assert/strict')
const { once } = require('node:events')
const { describe, test } = require('node:test')
const { toDestinations } = require('../../js/profiler/destinations/index.js')
const { Outbox, PassingError } = require('../../js/profiler/destinations/outbox.js')
const { toSettings } = require('../../js/profiler/settings/index.js')
const { Stopwatch } = require('../../js/profiler/stopwatch.js')
const { SETTING, codesOf, receiverFor, runService } = require('./sending.js')

for (const name of Object.keys(process.env)) if (SETTING.test(name)) delete process.env[name]
process.removeAllListeners('warning')

const ACCEPTED = { status: 200, body: '' }

/** Hands an outbox one period. The mock does not read the body of a request whose answer is scripted. */
function deliver(outbox) {
  const bodies = { otlp: [new ArrayBuffer(1)], pyroscope: [new ArrayBuffer(1)] }
  return outbox.deliver({ bodies, start: new Date(), durationMs: 1 }, new Stopwatch())[0]
}

function outboxFor(options, timeoutMs) {
  const settings = toSettings(options)
  if (timeoutMs) settings.otlp.timeoutMs = timeoutMs
  return new Outbox(toDestinations(settings)[0])
}

describe('tries again after', { concurrency: true }, () => {
  const statuses = [429, 502, 503, 504].map(status => ({ status }))
  for (const answer of [...statuses, { status: 503, retryAfter: 0 }, 'disconnect', 'silence']) {
    test(JSON.stringify(answer), async t => {
      const receiver = await receiverFor(t)
      receiver.answer(answer, ACCEPTED, ACCEPTED)
      const { outcome, attempts } = await deliver(outboxFor({ otlp: receiver.url }, 1500))
      assert.deepEqual([outcome, attempts > 1], ['sent', true])
    })
  }

  for (const form of ['seconds', 'date']) {
    test(`the wait that Retry-After gives as ${form}`, async t => {
      const receiver = await receiverFor(t, { as: 'pyroscope' })
      const began = Date.now()
      receiver.answer({ status: 429, retryAfter: form === 'date' ? new Date(began + 3000) : 2 }, ACCEPTED)
      const { outcome, attempts } = await deliver(outboxFor({ pyroscope: receiver.url }))
      assert.deepEqual([outcome, attempts], ['sent', 2])
      assert.ok(Date.now() - began > 1900)
    })
  }
})

test('takes no other answer for success, and does not send again', async t => {
  const receiver = await receiverFor(t)
  const elsewhere = await receiverFor(t)
  const outbox = outboxFor({ otlp: receiver.url })
  const json = body => ({ status: 200, headers: { 'content-type': 'application/json' }, body })
  for (const [answer, reason] of [
    [{ status: 302, location: elsewhere.url }, 'it answered 302, and a redirect is not followed'],
    [{ status: 307, location: elsewhere.url }, 'it answered 307, and a redirect is not followed'],
    [{ status: 400, message: 'bad dictionary' }, 'it answered 400: "bad dictionary"'],
    [{ status: 500, body: '\x1b[2J' }, 'it answered 500: "\\u001b[2J"'],
    [{ status: 503, retryAfter: 86_400, body: '' }, 'it answered 503'],
    ['html', 'it answered with a web page'],
    ['huge', 'it answered 200 with more than 4 MiB'],
    [json('{'), 'its answer is not OTLP'],
    [json('{"partialSuccess":{"rejectedProfiles":"2","errorMessage":"old"}}'), 'it rejected 2 profiles: "old"'],
  ]) {
    receiver.answer(answer)
    assert.deepEqual(await deliver(outbox), { destination: 'otlp', bytes: 1, outcome: 'failed', attempts: 1, reason })
  }
  assert.deepEqual([receiver.requests.length, elsewhere.requests.length], [9, 0])
})

test('gives up after six attempts', async t => {
  // The outbox's own timers keep no process alive.
  const alive = setInterval(() => {}, 1000)
  t.after(() => clearInterval(alive))
  const send = () => Promise.reject(new PassingError('busy', 1))
  const { outcome, attempts } = await deliver(new Outbox({ name: 'otlp', parcelsOf: () => [{ bytes: 1, send }] }))
  assert.deepEqual([outcome, attempts], ['failed', 6])
})

test('keeps the four newest periods while one is being sent', async t => {
  const receiver = await receiverFor(t)
  receiver.answer('silence')
  const outbox = outboxFor({ otlp: receiver.url })
  const deliveries = Array.from({ length: 7 }, () => deliver(outbox))
  await once(receiver, 'request')
  outbox.giveUp()
  const outcomes = (await Promise.all(deliveries)).map(({ outcome }) => outcome)
  assert.deepEqual(outcomes, ['failed', 'dropped', 'dropped', 'failed', 'failed', 'failed', 'failed'])
  assert.equal(receiver.requests.length, 1)
})

test('a partial success is a loss if it rejects profiles, and otherwise a warning', async t => {
  const receiver = await receiverFor(t, { allowsEmpty: true })
  receiver.answer({ partialSuccess: { errorMessage: 'deprecated' } }, { partialSuccess: { rejectedProfiles: 1 } })
  const body = async ({ start, spin }, otlp) => {
    for (let run = 0; run < 2; run++) {
      const profiler = start({ otlp, heap: false })
      spin()
      await profiler.stop()
    }
  }
  const report = await runService(body, receiver.url)
  assert.deepEqual(codesOf(report), ['PPROF_PROFILER_RECEIVER_WARNS', 'PPROF_PROFILER_NOT_SENT'])
  assert.deepEqual(
    [...report.deliveries.map(({ outcome }) => outcome), receiver.requests.length],
    ['sent', 'failed', 2],
  )
})

test('a receiver that refuses every period, and repeats the credentials, costs one warning without them', async t => {
  const receiver = await receiverFor(t, { as: 'pyroscope' })
  const basic = Buffer.from('me:hunter"1').toString('base64')
  const message = `no: ${basic} hunter"1 hunter\\"1 hunter/2 hunter%2F2 hunter3`
  receiver.answer(...Array(200).fill({ status: 401, message }))
  const body = async ({ start, nextPeriod }, pyroscope) => {
    const profiler = start({ pyroscope, period: 200 })
    for (let period = 0; period < 3; period++) await nextPeriod()
    await profiler.stop()
  }
  const url = `${receiver.url.replace('//', '//me:hunter%221@')}?key=hunter%2F2`
  const report = await runService(body, { url, headers: { 'X-Key': 'hunter3' } })
  const [{ headers, query }] = receiver.requests
  assert.deepEqual([headers.authorization, headers['x-key'], query.key], [`Basic ${basic}`, 'hunter3', 'hunter/2'])
  assert.deepEqual(codesOf(report), ['PPROF_PROFILER_NOT_SENT'])
  assert.equal(report.deliveries[0].reason, 'it answered 401: "no: … … … … … …"')
  assert.doesNotMatch(JSON.stringify(report), /hunter/)
})
