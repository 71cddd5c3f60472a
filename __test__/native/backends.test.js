// The binary and the fallback are two implementations of one codec, and must agree on any input.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { arbitrary, messageNames, mutate } = require('../helpers/arbitrary.js')
const { hex, plain } = require('../helpers/bytes.js')
const { sampleProfile } = require('../helpers/profiles.js')
const { forSeeds } = require('../helpers/random.js')
const { runNode } = require('../helpers/child.js')
const { types } = require('../../js/codec/message.js')
const fallback = require('../../js/fallback/index.js')
const { LOOKALIKES } = require('../../js/generated/lookalikes.js')
const { binding } = require('../../js/native/binding.js')

const ENTRIES = { pprof: require('../../index.js'), otel: require('../../js/otel/index.js') }

const onFallback = (Class, bytes, integers) =>
  fallback.decode(types.get(Class), bytes, { integers, maxBytes: 2 ** 30, heapLimit: Infinity })

function outcome(decode) {
  try {
    const message = decode()
    return [plain(message), hex(message.encode())]
  } catch ({ code, path, offset, message }) {
    return { code, path, offset, message }
  }
}

test('both decode damaged input to the same objects or the same error', () => {
  assert.equal(ENTRIES.pprof.backend, 'native')
  for (const [entry, exported] of Object.entries(ENTRIES)) {
    for (const name of messageNames(entry)) {
      forSeeds(150, random => {
        const whole = new exported[name](arbitrary(random, entry, name)(exported)).encode()
        const bytes = random.chance(0.2) ? whole : mutate(random, whole)
        const integers = random.pick(['compat', 'safe', 'bigint'])
        const native = outcome(() => exported[name].decode(bytes, { integers }))
        assert.deepEqual(
          outcome(() => onFallback(exported[name], bytes, integers)),
          native,
        )
      })
    }
  }
})

test('both name another format in the same words, in any text encoding', () => {
  for (const { magic, start, within, what } of LOOKALIKES) {
    const text = `${start}${within} more`
    for (const bytes of magic.length > 0
      ? [Buffer.from([...magic, 0, 0])]
      : [Buffer.from(text), Buffer.from(`\ufeff\r\n${text}`), Buffer.from(`\ufeff${text}`, 'utf16le')]) {
      const native = outcome(() => ENTRIES.pprof.Profile.decode(bytes))
      assert.equal(native.message, `not protobuf: this looks like ${what}`)
      assert.deepEqual(
        outcome(() => onFallback(ENTRIES.pprof.Profile, bytes, 'compat')),
        native,
      )
    }
  }
})

test('both encode random messages to the same bytes', () => {
  const [native, js] = ['native', 'js'].map(backend =>
    runNode(
      require => {
        const { arbitrary } = require('./__test__/helpers/arbitrary.js')
        const { forSeeds } = require('./__test__/helpers/random.js')
        const { Profile, backend } = require('./index.js')
        const otel = require('./js/otel/index.js')
        const results = []
        forSeeds(200, random => {
          const odd = () => (random.next() - 0.5) * 2 ** random.below(80)
          const profile = new Profile(arbitrary(random, 'pprof', 'Profile')(otel))
          profile.comment = random.list(20, odd)
          for (const message of [profile, new otel.ProfilesData(arbitrary(random, 'otel', 'ProfilesData')(otel))]) {
            results.push(require('node:crypto').createHash('sha1').update(message.encode()).digest('hex'))
          }
        })
        return { backend, results }
      },
      { backend },
    ),
  )
  assert.deepEqual([native.backend, js.backend, native.results.length], ['native', 'js', 400])
  assert.deepEqual(js.results, native.results)
})

test('every class has its codec in the binary', () => {
  const named = exported =>
    Object.keys(exported).filter(name => exported[name]?.decode && name !== 'ExportProfilesServiceRequest')
  const natives = [
    ...[...named(ENTRIES.pprof), 'StringTable'].map(name => binding[name]),
    ...named(ENTRIES.otel).map(name => new binding.OtelMessage(name)),
  ]
  assert.deepEqual(
    natives.map(({ measure, encode, decode }) => [measure, encode, decode].map(method => typeof method).join()),
    Array(32).fill('function,function,function'),
  )
})

test('the event loop turns while Rust encodes', async () => {
  const profile = sampleProfile(ENTRIES.pprof, 1000)
  profile.sample = Array(300).fill(profile.sample).flat()
  const pending = profile.encodeAsync()
  let turns = 0
  let turning = setImmediate(function turn() {
    turns++
    turning = setImmediate(turn)
  })
  const { length } = await pending
  clearImmediate(turning)
  assert.equal(length, profile.length)
  assert.ok(turns > 10, `${turns} turns`)
})

test('encodeAsync waits for the thread pool, so that is where it runs', () => {
  const order = runNode(
    async require => {
      const order = []
      const busy = new Promise(resolve =>
        require('node:crypto').pbkdf2('a', 'b', 300_000, 32, 'sha256', () => resolve(order.push('pool is free'))),
      )
      await new (require('./index.js').Profile)().encodeAsync().then(() => order.push('encoded'))
      await busy
      return order
    },
    { env: { UV_THREADPOOL_SIZE: '1' } },
  )
  assert.deepEqual(order, ['pool is free', 'encoded'])
})
