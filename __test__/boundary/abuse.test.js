// Hostile objects, buffers and threads. Each gives a right result or an error, and the next call works.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { runNode } = require('../helpers/child.js')

/** Runs `body` in a child process with a profile to abuse, then checks that a clean one still encodes. */
function abuse(name, body, options) {
  test(name, () => {
    const outcome = runNode(
      async (require, source) => {
        const assert = require('node:assert/strict')
        const ours = require('./index.js')
        const { sampleProfile } = require('./__test__/helpers/profiles.js')
        const expected = sampleProfile(require('pprof-format-2.4.0'), 3000).encode()
        const transfer = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] })
        await (0, eval)(source)({ ...ours, require, assert, expected, transfer, make: () => sampleProfile(ours, 3000) })
        assert.deepEqual(sampleProfile(ours, 3000).encode(), expected)
        assert.deepEqual(await ours.Profile.decode(expected).encodeAsync(), expected)
        return 'survived'
      },
      { ...options, argument: `(${body})` },
    )
    assert.equal(outcome, 'survived')
  })
}

abuse('a getter or proxy that throws is passed on as it is', async ({ assert, make }) => {
  const thrown = new Error('mine')
  const fail = () => {
    throw thrown
  }
  for (const spoil of [
    profile => Object.defineProperty(profile.sample[2900].label[0], 'num', { get: fail }),
    profile => Object.defineProperty(profile.sample[2919].locationId, 30, { get: fail }),
    profile => (profile.sample[2900] = new Proxy({}, { get: fail })),
    profile => (profile.sample[2900].value[0] = { valueOf: fail }),
    profile => (profile.stringTable.strings = new Proxy([''], { get: fail })),
  ]) {
    const profile = make()
    spoil(profile)
    assert.throws(
      () => profile.encode(),
      error => error === thrown,
    )
    await assert.rejects(profile.encodeGzipAsync(), error => error === thrown)
  }
})

abuse('a getter that encodes and decodes, or recurses without end', async ({ Profile, assert, expected, make }) => {
  const profile = make()
  const pending = []
  for (const index of [10, 1500, 2999]) {
    const { value } = profile.sample[index]
    Object.defineProperty(profile.sample[index], 'value', {
      get: () => (pending.push(Profile.decode(expected).encodeAsync()), value),
    })
  }
  assert.deepEqual(await profile.encodeAsync(), expected)
  assert.deepEqual(await Promise.all(pending), [expected, expected, expected])
  const endless = Object.defineProperty(new Profile(), 'period', { get: () => endless.length })
  assert.throws(() => endless.encode(), RangeError)
})

abuse('an array that changes its length while it is packed', ({ Profile, Sample, assert, make }) => {
  const during = (list, index, change) => {
    const value = list[index]
    Object.defineProperty(list, index, { configurable: true, get: () => (change(), value) })
  }
  const growing = make()
  during(growing.sample, 5, () => growing.sample.push(new Sample({})))
  assert.equal(Profile.decode(growing.encode()).sample.length, 3000)

  const shrinking = make()
  during(shrinking.sample, 5, () => (shrinking.sample.length = 6))
  assert.throws(() => shrinking.encode(), { path: 'Profile.sample[6]' })

  const ids = Array(40).fill(7)
  during(ids, 5, () => (ids.length = 6))
  assert.deepEqual(Sample.decode(new Sample({ locationId: ids }).encode()).locationId, [
    ...Array(6).fill(7),
    ...Array(34).fill(0),
  ])

  // Whatever lengths a proxy reports, only its own values are written: nothing left over from earlier calls.
  for (const lengths of [
    [20, 9000, 20],
    [20, 12000, 20],
    [20, 0, 20],
    [20, 1e6, 20],
    [20, 21, 22],
    [20.5],
    [NaN],
    [-1],
  ]) {
    make().encode()
    let call = 0
    const locationId = new Proxy([], {
      get: (_, key) => (key === 'length' ? lengths[Math.min(call++, lengths.length - 1)] : 7),
    })
    let sample
    try {
      sample = Sample.decode(new Sample({ locationId, value: Array(100).fill(NaN) }).encode())
    } catch (error) {
      assert.ok(error instanceof TypeError || error instanceof RangeError, error)
    }
    if (sample)
      assert.deepEqual(
        [new Set(sample.locationId), new Set(sample.value)],
        [new Set([7]), new Set([0])],
        String(lengths),
      )
    assert.deepEqual(new Set(Sample.decode(new Sample({ value: Array(8000).fill(NaN) }).encode()).value), new Set([0]))
  }
})

abuse('cycles', ({ Profile, assert, require }) => {
  const profile = new Profile()
  profile.sample.push(profile)
  profile.comment.push(profile.comment)
  assert.equal(Buffer.from(profile.encode()).toString('hex'), '120032006a0100')
  const { KeyValueList } = require('./js/otel/index.js')
  const map = new KeyValueList()
  map.values.push({ value: { kvlistValue: map } })
  assert.throws(() => map.encode(), { code: 'ERR_PPROF_TOO_DEEP' })
  assert.throws(
    () =>
      new KeyValueList({
        values: map.values.map(() => {
          const pair = {}
          pair.value = { kvlistValue: { values: [pair] } }
          return pair
        }),
      }),
    RangeError,
  )
})

abuse('a sparse array of length 2^32 - 1', async ({ Profile, Sample, StringTable, assert, make }) => {
  const sparse = () => Array(2 ** 32 - 1)
  const tooLarge = { name: 'RangeError', code: 'ERR_PPROF_TOO_LARGE' }
  for (const field of ['locationId', 'value', 'label'])
    assert.throws(() => Object.assign(new Sample({}), { [field]: sparse() }).encode(), tooLarge)
  await assert.rejects(Object.assign(make(), { sample: sparse() }).encodeAsync(), tooLarge)
  assert.throws(() => new Profile({ sample: sparse() }), tooLarge)
  assert.throws(() => Object.assign(new StringTable(), { strings: sparse() }).encode(), tooLarge)
  assert.throws(() => Object.assign(new StringTable(), { strings: sparse() }).dedup('a'), tooLarge)
  assert.throws(() => new Profile({ stringTable: { strings: sparse() } }).encode(), tooLarge)
})

abuse('a buffer that is transferred before or during a call', async ({ Profile, assert, expected, make, transfer }) => {
  const gone = { name: 'TypeError', message: /transferred/ }
  const [input, target] = [expected.slice(), new Uint8Array(expected.length)]
  const view = new DataView(input.buffer)
  const [decoding, encoding] = [Profile.decodeAsync(input), assert.rejects(make().encodeAsync(target), gone)]
  transfer(input)
  transfer(target)
  await encoding
  assert.deepEqual((await decoding).encode(), expected)
  for (const detached of [input, input.buffer, view]) assert.throws(() => Profile.decode(detached), gone)
  assert.throws(() => make().encode(target), gone)

  const late = expected.slice()
  assert.throws(
    () =>
      Profile.decode(late, {
        get integers() {
          return transfer(late) && 'safe'
        },
      }),
    gone,
  )
  assert.deepEqual(new Uint8Array(transfer(make().encode())), expected)
})

abuse('a buffer that is resized before or during a call', async ({ Profile, assert, expected, make }) => {
  const resizable = () => new ArrayBuffer(expected.length, { maxByteLength: 2 * expected.length })
  const [input, target] = [new Uint8Array(resizable(), 0, expected.length), new Uint8Array(resizable())]
  input.set(expected)
  const [decoding, encoding] = [Profile.decodeAsync(input), assert.rejects(make().encodeAsync(target), RangeError)]
  input.buffer.resize(0)
  target.buffer.resize(10)
  await encoding
  assert.deepEqual((await decoding).encode(), expected)
  assert.throws(() => Profile.decode(input), /resized/)
})

abuse('shared memory that another thread is writing', async ({ Profile, assert, expected, make, require }) => {
  const shared = new Uint8Array(new SharedArrayBuffer(expected.length))
  assert.deepEqual((await make().encodeAsync(shared)).slice(), expected)
  const scribble =
    'const { workerData: bytes, parentPort } = require("worker_threads"); parentPort.postMessage(1); ' +
    'for (let at = 0; ; at += 4099) bytes[at % bytes.length] ^= 0x81'
  const worker = new (require('node:worker_threads').Worker)(scribble, { eval: true, workerData: shared })
  await require('node:events').once(worker, 'message')
  for (let round = 0; round < 50; round++) {
    shared.set(expected)
    await (round % 2 ? Profile.decodeAsync(shared) : Promise.resolve().then(() => Profile.decode(shared))).catch(
      error => assert.match(error.code, /TRUNCATED|MALFORMED|TOO_DEEP/),
    )
  }
  await worker.terminate()
})

abuse('1,000 concurrent calls each get their own bytes', async ({ Profile, assert, make }) => {
  const profile = make()
  profile.sample.length = 400
  const results = await Promise.all(
    Array.from({ length: 1000 }, (_, period) => Object.assign(profile, { period }).encodeAsync()),
  )
  results.forEach((bytes, period) => assert.equal(Profile.decode(bytes).period, period))
})

/** Keeps the pool busy with every kind of task. It runs in workers and in children, from source. */
function startTasks(require) {
  const ours = require('./index.js')
  const profile = require('./__test__/helpers/profiles.js').sampleProfile(ours, 5000)
  const bytes = profile.encode()
  const tasks = [
    () => profile.encodeGzipAsync(),
    () => ours.Profile.decodeAsync(bytes),
    () => ours.Profile.decodeAsync(bytes, 1).catch(() => {}),
  ]
  if (ours.backend === 'native') {
    const builder = new ours.ProfileBuilder({ sampleTypes: [{ type: 'a', unit: 'b' }] })
    tasks.push(
      () => builder.encodeAsync(),
      () => require('./js/reader/index.js').ProfileReader.fromAsync(bytes),
    )
    tasks.push(() => require('./js/otel/index.js').fromPprofAsync(bytes))
  }
  for (const task of [...tasks, ...tasks])
    (function again() {
      task().then(again)
    })()
}

test('workers that end with tasks in flight, when only they have loaded the addon', () => {
  const ended = runNode(
    async (require, start) => {
      const { Worker } = require('node:worker_threads')
      const { once } = require('node:events')
      const codes = []
      for (let round = 0; round < 9; round++) {
        const ending = ['', 'setTimeout(() => process.exit(7), 5)', 'setTimeout(() => { throw new Error("mine") }, 5)'][
          round % 3
        ]
        const worker = new Worker(
          `(${start})(require); require('worker_threads').parentPort.postMessage(1); ${ending}`,
          { eval: true },
        )
        const exit = new Promise(resolve => worker.on('exit', resolve).on('error', error => codes.push(error.message)))
        await once(worker, 'message')
        if (ending === '') setTimeout(() => worker.terminate(), round)
        codes.push(await exit)
      }
      return codes
    },
    { argument: String(startTasks) },
  )
  assert.deepEqual(ended, Array(3).fill([1, 7, 'mine', 1]).flat())
})

test('process.exit with tasks in flight', () => {
  for (const delay of [0, 3, 30]) {
    runNode(
      (require, [start, delay]) =>
        new Promise(() => {
          ;(0, eval)(`(${start})`)(require)
          new (require('node:worker_threads').Worker)(`(${start})(require)`, { eval: true })
          if (delay === 0) process.exit(5)
          setTimeout(() => process.exit(5), delay)
        }),
      { argument: [String(startTasks), delay], status: 5 },
    )
  }
})
