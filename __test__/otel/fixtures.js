// What the tests of OTLP's receivers share.
'use strict'

const assert = require('node:assert/strict')
const { fromPprof } = require('../../js/otel/index.js')
const { startMockReceiver } = require('../helpers/mock-receiver.js')
const { stacks } = require('../reader/fixtures.js')

const SECOND = 1_000_000_000n
const RECEIVERS = ['collector', 'contrib', 'parca', 'pyroscope']

const nanosNow = () => BigInt(Date.now()) * 1_000_000n

/** The OTLP profiles of a source, with exact integers. */
function profilesOf(source, options) {
  return fromPprof(source, { ...options, integers: 'safe' }).resourceProfiles[0].scopeProfiles[0].profiles
}

/** When the first profile of a source starts, and how long it lasts. */
function windowOf(source, options) {
  const [{ timeUnixNano, durationNano }] = profilesOf(source, options)
  return [BigInt(timeUnixNano), BigInt(durationNano)]
}

/**
 * A minute's wall profile as dd-trace writes it: stamped at its `end`, with equal stacks at several times, and one
 * sample that has no time. Without its timeline, no sample has one.
 */
function ddTraceWall(end, { hasTimeline = true } = {}) {
  const thread = { 'thread name': 'Main Event Loop', 'thread id': '0', 'os thread id': '41' }
  const ticks = [59n, 30n, 1n].map(secondsAgo => {
    const time = hasTimeline ? { end_timestamp_ns: end - secondsAgo * SECOND } : {}
    return ['a;b', [1, 10], { ...thread, ...time, 'span id': 9, 'trace endpoint': 'GET /' }]
  })
  const periodType = { type: 'wall', unit: 'nanoseconds' }
  const header = { timeNanos: end, durationNanos: 60n * SECOND, period: 10, periodType }
  const types = [
    ['sample', 'count'],
    ['wall', 'nanoseconds'],
  ]
  return stacks([...ticks, ['Non JS threads activity', [0, 90], thread]], types, header)
}

/** Posts OTLP to a new receiver, and returns the record of the request. */
async function postTo(options, body) {
  const receiver = await startMockReceiver(options)
  try {
    const isJson = body[0] === '{'.charCodeAt(0)
    return await receiver.post(body, isJson ? { headers: { 'content-type': 'application/json' } } : {})
  } finally {
    receiver.close()
  }
}

/** Asserts that each receiver takes the body, and returns what the last one stored. */
async function acceptedBy(receivers, body, options) {
  let stored
  for (const as of receivers) {
    const { status, refusal, profiles } = await postTo({ as, ...options }, body)
    assert.deepEqual({ as, status, refusal }, { as, status: 200, refusal: undefined })
    stored = profiles
  }
  return stored
}

/** What the stored profiles add up to, by type id. */
function totalsOf(stored) {
  const sums = {}
  for (const [id, total] of stored.flatMap(profile => Object.entries(profile.totals))) {
    sums[id] = (sums[id] ?? 0n) + total
  }
  return sums
}

module.exports = { RECEIVERS, SECOND, acceptedBy, ddTraceWall, nanosNow, postTo, profilesOf, totalsOf, windowOf }
