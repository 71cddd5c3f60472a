// What an encode publishes on the diagnostics channel.
'use strict'

const assert = require('node:assert/strict')
const { channel } = require('node:diagnostics_channel')
const { test } = require('node:test')
const { Profile, ProfileBuilder, Sample, StringTable, backend } = require('../../index.js')
const otel = require('../../js/otel/index.js')

const encodes = channel('pprof-format-native:encode')
const needsBinary = { skip: backend !== 'native' }

/** The messages that `run` causes. */
async function listen(run) {
  const messages = []
  const listener = message => messages.push(message)
  encodes.subscribe(listener)
  try {
    await run()
  } finally {
    encodes.unsubscribe(listener)
  }
  return messages
}

/** Counted by hand, since Node.js 16 has no `mock`, and refuses an assignment to `now`. */
async function clockReads(run) {
  const { now } = performance
  let reads = 0
  const use = value => Object.defineProperty(performance, 'now', { value, configurable: true })
  use(() => {
    reads++
    return now.call(performance)
  })
  try {
    await run()
  } finally {
    use(now)
  }
  return reads
}

function profile() {
  return new Profile({ stringTable: new StringTable(), sample: [1, 2, 3].map(value => ({ value: [value] })) })
}

function profilesData() {
  const profiles = [[1], [2, 3]].map(values => ({ samples: values.map(value => ({ values: [value] })) }))
  return new otel.ProfilesData({ resourceProfiles: [{ scopeProfiles: [{ profiles }] }] })
}

function builder(options) {
  const made = new ProfileBuilder({ sampleTypes: [{ type: 'samples', unit: 'count' }], ...options })
  const frame = made.addFrame({ name: 'main' })
  for (const value of [1, 2, 3]) made.addSample([frame], [value])
  return made
}

for (const [name, make, options] of [
  ['Profile', profile],
  ['ProfilesData', profilesData],
  ['ProfileBuilder', builder, needsBinary],
]) {
  for (const method of ['encode', 'encodeAsync', 'encodeGzip', 'encodeGzipAsync']) {
    test(`${name}.${method} publishes one message`, options, async () => {
      const source = make()
      let bytes
      const start = performance.now()
      const messages = await listen(async () => {
        bytes = await source[method]()
      })
      const elapsed = performance.now() - start
      const [{ mainThreadMs, longestBlockMs }] = messages
      assert.deepEqual(messages, [{ backend, samples: 3, bytes: bytes.length, mainThreadMs, longestBlockMs }])
      assert.ok(longestBlockMs > 0 && longestBlockMs <= mainThreadMs && mainThreadMs <= elapsed)
      assert.deepEqual(bytes, await source[method]())
    })
  }

  test(`${name} reads no clock while nobody listens`, options, async () => {
    const source = make()
    const encodeBothWays = () => source.encode() && source.encodeAsync()
    assert.equal(await clockReads(encodeBothWays), 0)
    assert.ok((await clockReads(() => listen(encodeBothWays))) > 0)
  })
}

test('a part, a length and a failed encode publish nothing', async () => {
  assert.deepEqual(
    await listen(async () => {
      new Sample({ value: [1] }).encode()
      new otel.Profile({ samples: [{ values: [1] }] }).encode()
      assert.ok(profile().length > 0)
      await assert.rejects(Object.assign(profile(), { sample: [null] }).encodeAsync(), {
        code: 'ERR_PPROF_INVALID_ARGUMENT',
      })
    }),
    [],
  )
})

test('toProfile publishes nothing', needsBinary, async () => {
  assert.deepEqual(await listen(() => builder().toProfile()), [])
})

test('a builder counts the samples that were added when the encode began', needsBinary, async () => {
  const source = builder({ aggregate: true })
  assert.throws(() => source.addSample([], [1, 2]), { code: 'ERR_PPROF_INVALID_ARGUMENT' })
  const messages = await listen(async () => {
    const pending = source.encodeAsync()
    source.reset()
    await pending
    source.encode()
  })
  assert.deepEqual(
    messages.map(({ samples }) => samples),
    [3, 0],
  )
})
