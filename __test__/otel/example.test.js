// examples/post-otlp.js, against a receiver that answers in every way that one can.
'use strict'

const assert = require('node:assert/strict')
const { execFile } = require('node:child_process')
const path = require('node:path')
const { test } = require('node:test')
const { promisify } = require('node:util')
const { startMockReceiver } = require('../helpers/mock-receiver.js')
const { root, scratch } = require('../helpers/scratch.js')
const { cpuProfile } = require('../reader/fixtures.js')

const file = path.join(scratch({ 'app.cpuprofile': cpuProfile() }), 'app.cpuprofile')
const example = path.join(root, 'examples', 'post-otlp.js')
const post = ({ url }) => promisify(execFile)(process.execPath, [example, file, url])

test('the example gets a .cpuprofile into Pyroscope, through each failure that may be retried', async t => {
  const receiver = await startMockReceiver({ as: 'pyroscope' })
  t.after(() => receiver.close())
  receiver.answer('disconnect', { status: 429, retryAfter: 0 }, { status: 502, retryAfter: new Date(0) })
  await post(receiver)
  receiver.answer({ status: 503, retryAfter: 0 }, { status: 504, retryAfter: 0 })
  await post(receiver)
  assert.equal(receiver.uploads.length, 2)
  assert.deepEqual(receiver.typeIds, ['wall:samples:count:wall:nanoseconds', 'wall:wall:nanoseconds:wall:nanoseconds'])
})

test('the example takes no other answer for success, and does not send again', async t => {
  const receiver = await startMockReceiver()
  t.after(() => receiver.close())
  for (const [answer, stderr] of [
    [{ status: 302 }, /answered 302/],
    [{ status: 307 }, /answered 307/],
    [{ status: 500, message: 'out of disk' }, /answered 500: "out of disk"/],
    ['html', /text\/html, not OTLP/],
    ['huge', /more than 4 MiB/],
    [{ partialSuccess: { rejectedProfiles: 1, errorMessage: 'too old' } }, /1 profiles were rejected/],
  ]) {
    receiver.answer(answer)
    await assert.rejects(post(receiver), { code: 1, stderr })
  }
  assert.equal(receiver.requests.length, 6)
})
