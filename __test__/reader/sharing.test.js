// People filter in order to share, so a filtered result holds only what its samples reach.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const { test } = require('node:test')
const { gunzipSync } = require('node:zlib')
const { Profile } = require('../../index.js')
const { ProfileReader, validate } = require('../../js/reader/index.js')
const { workspace } = require('../cli/run.js')
const { Random } = require('../helpers/random.js')
const { resolve } = require('../helpers/resolve.js')
const { arbitrary, stacks } = require('./fixtures.js')

function tenants(count) {
  const profile = Profile.decode(
    stacks([
      ['main@/app/main.js#1;mine@/app/mine.js#2', [count, count], { tenant: 'a', end_timestamp_ns: 1e18 }],
      [
        'secretName@/secretFolder/b.js#2',
        [5, 5],
        { tenant: 'secretTenant', secretKey: { value: 1, unit: 'secretUnit' }, end_timestamp_ns: 1e18 + 5e9 },
      ],
    ]),
  )
  profile.mapping = [{ id: 1, filename: profile.stringTable.dedup('/secretBinary') }]
  profile.location.at(-1).mappingId = 1
  return profile.encode()
}

const { run, at } = workspace({ before: tenants(1), after: tenants(2) })

/** A file's text, with that of whatever is gzipped inside it. */
function contents(file) {
  const bytes = fs.readFileSync(at(file))
  if (bytes[0] === 0x1f) return String(gunzipSync(bytes))
  return String(bytes).replace(/H4sI[\w+/=]+/, packed => gunzipSync(Buffer.from(packed, 'base64')))
}

const COMMANDS = [
  'convert after -o out.pb.gz',
  'convert after -o out.otlp',
  'merge before after -o out.pb.gz',
  'diff before after -o out.pb.gz',
  'flamegraph after -o out.html',
  'flamegraph --base before after -o out.html',
]

for (const filter of ['--label tenant=a', '--ignore secretName', '--focus mine', '--until 1s']) {
  test(`${filter} leaves nothing of the others`, () => {
    for (const command of COMMANDS) {
      assert.equal(run(`${command} ${filter}`).status, 0)
      const text = contents(command.split(' ').at(-1))
      assert.deepEqual([text.includes('mine.js'), text.match(/secret\w+/g)], [true, null], command)
    }
  })
}

test('hidden frames are gone too', () => {
  const bytes = ProfileReader.from(tenants(1)).filter({ hide: 'secretName' }).encode()
  assert.doesNotMatch(String(Buffer.from(bytes)), /secret(Name|Folder|Binary)/)
})

test('what is kept is valid, and means what it meant', () => {
  for (let seed = 1; seed <= 40; seed++) {
    const whole = ProfileReader.from(arbitrary(new Random(seed)))
    const part = whole.filter({ ignore: /work1/ })
    const expected = resolve(whole.toProfile()).samples.filter(
      ({ stack }) => !JSON.stringify(stack).includes('"name":"work1"'),
    )
    assert.deepEqual([validate(part.encode()), resolve(part.toProfile()).samples], [[], expected], `seed ${seed}`)
  }
})
