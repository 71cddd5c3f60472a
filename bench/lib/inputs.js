// @ts-check
// The pprof inputs of the codec suites: the files given, or else a generated profile.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { Profile, ProfileBuilder } = require('../../index.js')
const { Random } = require('../../__test__/helpers/random.js')
const { scratch } = require('../../__test__/helpers/scratch.js')

/** A profile shaped like a minute of dd-trace's wall profiler on a busy service. */
function generate() {
  const random = new Random(1)
  const builder = new ProfileBuilder({
    sampleTypes: [
      { type: 'sample', unit: 'count' },
      { type: 'wall', unit: 'nanoseconds' },
      { type: 'cpu', unit: 'nanoseconds' },
    ],
    timeNanos: 1_800_000_000_000_000_000n,
  })
  const frames = Array.from({ length: 1000 }, (_, index) => {
    return builder.addFrame({
      name: `handler${index}`,
      file: `/app/node_modules/p${index % 90}/lib/index.js`,
      line: 1 + random.below(900),
    })
  })
  /** @type {number[]} */
  let stack = []
  for (let index = 0; index < 5000; index++) {
    // A stack shares its outer frames with the one before.
    stack = [...random.list(12, () => random.pick(frames)), ...stack.slice(random.below(13))].slice(-64)
    const span = (BigInt(random.below(2 ** 31)) << 32n) | BigInt(random.below(2 ** 32))
    builder.addSample(stack, [1, 10_101_000, random.below(10_000_000)], {
      'thread name': 'Main Event Loop',
      'thread id': '0',
      'trace endpoint': `GET /route${random.below(8)}`,
      end_timestamp_ns: 1_800_000_000_000_000_000n + BigInt(index) * 12_345_678n,
      'span id': span,
      'local root span id': span,
    })
  }
  return builder.encode()
}

/**
 * Each input's name and the path of its uncompressed bytes.
 * @param {string[]} files
 */
function pprofInputs(files) {
  const folder = scratch()
  const sources = files.length
    ? files.map(file => ({ name: path.basename(file).split('.')[0], bytes: fs.readFileSync(file) }))
    : [{ name: 'generated', bytes: generate() }]
  return sources.map(({ name, bytes }, index) => {
    const file = path.join(folder, `${index}.pb`)
    const profile = Profile.decode(bytes)
    fs.writeFileSync(file, profile.encode())
    // As JSON too, so that a worker can build its objects without warming up any decoder.
    const text = JSON.stringify(profile, (_, value) => (typeof value === 'bigint' ? String(value) : value))
    fs.writeFileSync(`${file}.json`, text)
    return { name, file }
  })
}

module.exports = { pprofInputs }
