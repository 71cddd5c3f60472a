// @ts-check
// Runs a service under real dd-trace with an upload every second, and fails if one is lost or invalid,
// or if memory grows.
// Usage: node scripts/soak-dd-trace.js [seconds, 600 by default]
'use strict'

const assert = require('node:assert/strict')
const { Profile } = require('pprof-format-2.4.0')
const { holdsWorkload, installService, runProfiled } = require('../__test__/helpers/dd-trace.js')
const { PEERS } = require('../__test__/helpers/peers.js')

const seconds = Number(process.argv[2] ?? 600)

/**
 * pprof-format must read the bytes, write the same ones back, and find whatever they refer to.
 * @param {Buffer} bytes
 */
function checkProfile(bytes) {
  const profile = Profile.decode(bytes)
  assert.ok(bytes.equals(profile.encode()), 'pprof-format writes other bytes')
  const locations = new Set(profile.location.map(({ id }) => id))
  const functions = new Set(profile.function.map(({ id }) => id))
  /** @param {number | bigint} index */
  const isString = index => index < profile.stringTable.strings.length
  for (const { locationId, value, label } of profile.sample) {
    assert.equal(value.length, profile.sampleType.length, 'a sample has the wrong number of values')
    assert.ok(
      locationId.every(id => locations.has(id)),
      'a location is missing',
    )
    assert.ok(
      label.every(({ key, str }) => isString(key) && isString(str)),
      "a label's string is missing",
    )
  }
  assert.ok(
    profile.location.every(({ line }) => line.every(({ functionId }) => functions.has(functionId))),
    'a function is missing',
  )
  assert.ok(
    profile.function.every(({ name, filename }) => isString(name) && isString(filename)),
    "a function's string is missing",
  )
}

/**
 * The median of each quarter of the readings, in megabytes. One reading says little, since the service's garbage
 * swings it by tens of megabytes.
 * @param {number[]} rss In bytes.
 */
function medianByQuarter(rss) {
  return [0, 1, 2, 3].map(quarter => {
    const readings = rss.slice((quarter * rss.length) / 4, ((quarter + 1) * rss.length) / 4).sort((a, b) => a - b)
    return Math.round(readings[readings.length >> 1] / 2 ** 20)
  })
}

async function main() {
  assert.ok(seconds > 0, 'the argument is a number of seconds')
  const app = installService({ dependencies: { 'dd-trace': PEERS.ddTrace5 } })
  const end = performance.now() + seconds * 1000
  /** @type {number[]} */
  const sequence = []
  let withWorkload = 0
  const { stdout, stderr } = await runProfiled(app, {
    args: ['-r', 'pprof-format-native/register', '-r', 'dd-trace/init', '-r', './count-exports.js', 'service.js'],
    env: { PPROF_FORMAT_NATIVE_BACKEND: 'native' },
    timeout: Math.ceil(seconds + 60) * 1000,
    /** @param {{ sequence: number, profiles: Record<'events' | 'space' | 'wall', Buffer> }} upload */
    until(upload) {
      assert.deepEqual(Object.keys(upload.profiles).sort(), ['events', 'space', 'wall'])
      Object.values(upload.profiles).forEach(checkProfile)
      if (holdsWorkload(upload)) withWorkload++
      sequence.push(upload.sequence)
      if (sequence.length % 60 === 0) console.log(`${sequence.length} uploads`)
      return performance.now() > end
    },
  })
  const { rss, redirected, missed, serializer } = JSON.parse(stdout)
  assert.deepEqual(
    { stderr, redirected: redirected.length, missed, state: serializer.state },
    { stderr: '', redirected: 2, missed: [], state: 'active' },
  )
  assert.deepEqual(
    sequence.sort((a, b) => a - b),
    [...rss.keys()],
    'an export never arrived',
  )
  assert.ok(withWorkload > 0, 'no upload held the workload')
  const megabytes = medianByQuarter(rss)
  console.log(
    `${rss.length} exports in ${seconds} s: all arrived and are valid, ` +
      `and ${withWorkload} hold samples of the workload in every profile.`,
  )
  console.log(`Median resident memory in each quarter: ${megabytes.join(', ')} MB.`)
  assert.ok(megabytes[3] <= 1.1 * megabytes[1], 'memory grew by more than a tenth in the second half')
}

main()
