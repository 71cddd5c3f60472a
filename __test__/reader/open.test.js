'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const path = require('node:path')
const { test } = require('node:test')
const { pathToFileURL } = require('node:url')
const { gzipSync } = require('node:zlib')
const original = require('pprof-format-2.4.0')
const { Profile, ProfileBuilder, StringTable, emptyTableToken } = require('../../index.js')
const { ProfileReader, merge, mergeAsync, validate, validateAsync } = require('../../js/reader/index.js')
const { bytes, delimited } = require('../helpers/bytes.js')
const { lz4Frame, zstdFrame } = require('../helpers/compress.js')
const { sampleProfile } = require('../helpers/profiles.js')
const { forSeeds } = require('../helpers/random.js')
const { root, scratch } = require('../helpers/scratch.js')
const { arbitrary, service, stacks } = require('./fixtures.js')

const valid = () => sampleProfile({ Profile, StringTable })

test('opens any compression under any name', async () => {
  const plain = Buffer.from(service())
  for (const [compression, stored] of [
    [undefined, plain],
    ['gzip', gzipSync(plain)],
    ['zstd', zstdFrame([plain])],
    ['lz4', lz4Frame([plain])],
  ]) {
    const file = path.join(scratch({ 'profile.txt': stored }), 'profile.txt')
    for (const reader of [
      ProfileReader.open(file),
      await ProfileReader.openAsync(pathToFileURL(file)),
      await ProfileReader.fromAsync(stored),
    ]) {
      assert.deepEqual([reader.info().compression, reader.total()], [compression, 1050n])
    }
  }
  await assert.rejects(ProfileReader.openAsync(path.join(scratch(), 'absent')), {
    code: 'ERR_PPROF_IO',
    message: /absent/,
  })
})

test('takes a Profile of either package, a builder and a reader', async () => {
  const builder = new ProfileBuilder({ sampleTypes: [{ type: 'wall', unit: 'nanoseconds' }] })
  builder.addSample([builder.addFrame({ name: 'a' })], [3003])
  for (const source of [valid(), sampleProfile(original), builder, ProfileReader.from(valid())]) {
    assert.deepEqual(
      [ProfileReader.from(source).total(), (await ProfileReader.fromAsync(source)).total()],
      [3003n, 3003n],
    )
    assert.deepEqual(await validateAsync(source), [])
  }
})

test('saves exactly what it opened', async () => {
  forSeeds(50, random => {
    const encoded = arbitrary(random).encode()
    assert.deepEqual(ProfileReader.from(encoded).encode(), encoded)
  })
  const reader = ProfileReader.from(service())
  assert.deepEqual(reader.toProfile(), Profile.decode(service()))
  assert.deepEqual(Profile.decode(await reader.encodeGzipAsync()).encode(), await reader.encodeAsync())
  assert.throws(() => reader.encode(new Uint8Array(3)), { code: 'ERR_PPROF_BUFFER_TOO_SMALL' })
})

test('reads a profile with very many labels as it does a small one', () => {
  const profile = sampleProfile({ Profile, StringTable }, 2000)
  profile.sample.forEach((sample, index) => {
    sample.label = Array(index % 250).fill({ key: 1, num: index })
  })
  assert.equal(Buffer.compare(ProfileReader.from(profile).encode(), profile.encode()), 0)
  profile.sample[1500].label = [{ key: 1, str: 99 }]
  assert.deepEqual(
    validate(profile).map(problem => problem.path),
    ['Profile.sample[1500].label[0].str'],
  )
  profile.sample[1600].value = []
  assert.throws(() => ProfileReader.from(profile), { path: 'Profile.sample[1500].label[0].str' })
})

test('rejects what Go rejects, and names the item', () => {
  for (const [spoil, message] of [
    [
      profile => {
        profile.sample[1].locationId[1] = 99
      },
      'Profile.sample[1].locationId[1]: no location has id 99',
    ],
    [
      profile => {
        profile.location[2].line[0].functionId = 0
      },
      'Profile.location[2].line[0]: no function has id 0',
    ],
    [
      profile => {
        profile.location.push({ id: 2 })
      },
      'Profile.location[3]: duplicate location id 2',
    ],
    [
      profile => {
        profile.function.push({ id: 1 })
      },
      'Profile.function[3]: duplicate function id 1',
    ],
    [
      profile => {
        profile.mapping[0].id = 0
      },
      'Profile.mapping[0]: id 0 is reserved',
    ],
    [
      profile => {
        profile.sample[2].value.push(1)
      },
      'Profile.sample[2]: 2 values for 1 sample types',
    ],
    [
      profile => {
        profile.stringTable.strings[0] = 'x'
      },
      'Profile.stringTable[0]: string 0 must be empty',
    ],
    [
      profile => {
        profile.function[1].name = -1
      },
      'Profile.function[1].name: string -1 is outside the table of 8',
    ],
    [
      profile => {
        profile.sample[0].label[0].key = 8
      },
      'Profile.sample[0].label[0].key: string 8 is outside the table of 8',
    ],
  ]) {
    const profile = valid()
    spoil(profile)
    assert.throws(() => ProfileReader.from(profile), { code: 'ERR_PPROF_INVALID_PROFILE', message })
    assert.deepEqual(validate(profile), [{ code: 'ERR_PPROF_INVALID_PROFILE', message, path: message.split(':')[0] }])
  }
  assert.throws(
    () => ProfileReader.from(new Profile({ stringTable: new StringTable(emptyTableToken), period: 1 })),
    /stringTable: it is missing/,
  )
})

test('takes a dangling mapping id for no mapping', () => {
  const profile = valid()
  Object.assign(profile.location[0], { mappingId: 77, line: [] })
  assert.ok(
    merge([profile])
      .top()
      .some(row => row.name === '<unknown>'),
  )
})

test('reports two joined profiles as concatenated, with or without a start time', () => {
  for (const one of [valid().encode(), service(), valid().encodeGzip()]) {
    const joined = Buffer.concat([one, one])
    assert.throws(() => ProfileReader.from(joined), { code: 'ERR_PPROF_INVALID_PROFILE', message: /concatenated/ })
    assert.deepEqual(
      validate(joined).map(problem => problem.offset),
      [Profile.decode(one).length],
    )
  }
})

test('validate lists up to 100 problems, and throws for none', () => {
  const profile = sampleProfile({ Profile, StringTable }, 500)
  profile.sample[3].value = []
  profile.sample[7].locationId = [0]
  assert.deepEqual(
    validate(profile).map(problem => problem.path),
    ['Profile.sample[3]', 'Profile.sample[7].locationId[0]'],
  )
  profile.location = []
  assert.equal(validate(profile).length, 100)
  profile.sample[1] = null
  assert.deepEqual(
    validate(profile).map(problem => problem.path),
    ['Profile.sample[1]'],
  )
  const codes = source => validate(source).map(problem => problem.code)
  assert.deepEqual([new Uint8Array(0), service().subarray(0, 30), path.join(scratch(), 'absent')].flatMap(codes), [
    'ERR_PPROF_TRUNCATED',
    'ERR_PPROF_TRUNCATED',
    'ERR_PPROF_IO',
  ])
})

test('opens damaged bytes fully or not at all', () => {
  let opened = 0
  forSeeds(1500, random => {
    const damaged = arbitrary(random, { negative: false }).encode()
    for (let left = 1 + random.below(3); left > 0; left--)
      damaged[random.below(damaged.length)] = random.below(random.pick([8, 256]))
    const problems = validate(damaged)
    if (problems.length > 0) return assert.throws(() => ProfileReader.from(damaged), { code: problems[0].code })
    const reader = ProfileReader.from(damaged)
    const merged = merge([reader, reader])
    assert.equal(merged.total(), 2n * reader.total())
    assert.deepEqual(
      merged.top().map(row => row.flat),
      reader.top().map(row => 2n * row.flat),
    )
    opened++
  })
  assert.ok(opened > 50)
})

test('a closed reader throws, while its tasks and the readers made from it live on', async () => {
  const reader = ProfileReader.from(service())
  const [filtered, copy] = [reader.filter({ focus: 'hash' }), ProfileReader.from(reader)]
  const tasks = Promise.all([reader.encodeAsync(), reader.topAsync({ limit: 1 }), mergeAsync([reader, reader])])
  reader[Symbol.dispose]()
  reader.close()
  for (const use of [
    () => reader.total(),
    () => reader.sampleTypes,
    () => reader.encode(),
    () => reader.filter({}),
    () => merge([reader]),
  ]) {
    assert.throws(use, { code: 'ERR_PPROF_CLOSED' })
  }
  await assert.rejects(reader.foldedAsync(), { code: 'ERR_PPROF_CLOSED' })
  const [encoded, [{ name }], merged] = await tasks
  assert.deepEqual(
    [encoded, name, merged.total(), filtered.total(), copy.total()],
    [service(), 'hash', 2100n, 600n, 1050n],
  )
})

test('a task sees its input as it was at the call', async () => {
  const [buffer, profile] = [service(), Profile.decode(service())]
  const tasks = [
    ProfileReader.fromAsync(buffer),
    ProfileReader.fromAsync(profile),
    mergeAsync([service(), buffer, profile]),
  ]
  structuredClone(buffer.buffer, { transfer: [buffer.buffer] })
  profile.sample.length = 0
  assert.deepEqual(
    (await Promise.all(tasks)).map(reader => reader.total()),
    [1050n, 1050n, 3150n],
  )
})

test('keeps within maxBytes and maxMemory', () => {
  const tooLarge = option => ({ code: 'ERR_PPROF_TOO_LARGE', message: new RegExp(`raise ${option}`) })
  assert.throws(() => ProfileReader.from(gzipSync(service()), { maxBytes: 100 }), tooLarge('maxBytes'))
  assert.throws(() => ProfileReader.from(service(), { maxMemory: 100 }), tooLarge('maxMemory'))
  const longName = stacks([[Array(2000).fill('x'.repeat(2000)), [1, 1]]])
  assert.throws(() => ProfileReader.from(longName, { maxMemory: 2 ** 20 }).folded(), tooLarge('maxMemory'))
  const inlined = valid()
  inlined.location[0].line = Array(20000).fill({ functionId: 1 })
  inlined.sample[0].locationId = Array(20000).fill(1)
  assert.throws(() => ProfileReader.from(inlined), tooLarge('maxMemory'))
})

test('refuses floods of empty messages under a memory cap', { skip: process.platform !== 'linux' }, () => {
  const flood = unit => Buffer.alloc(32 << 20, bytes(unit))
  const floods = [
    ...['1200', '2200', '2a00', '3200', '0a00', '6800'].map(flood),
    delimited(2, flood('1a00')),
    delimited(4, flood('2200')),
  ]
  const files = Object.fromEntries(
    floods.map((body, index) => [index, gzipSync(Buffer.concat([bytes('B'), body]), { level: 1 })]),
  )
  const script = `const { ProfileReader } = require(${JSON.stringify(path.join(root, 'js/reader'))})
    for (const file of process.argv.slice(1)) {
      try { ProfileReader.open(file, { maxMemory: 2 ** 28 }) } catch (error) { console.log(error.code) }
    }`
  const command = [
    '-c',
    'ulimit -v 2000000; exec "$@"',
    'sh',
    process.execPath,
    '--max-old-space-size=256',
    '-e',
    script,
    ...Object.keys(files),
  ]
  assert.equal(
    execFileSync('sh', command, { cwd: scratch(files), encoding: 'utf8' }),
    'ERR_PPROF_TOO_LARGE\n'.repeat(floods.length),
  )
  // Some fit the default limit, and then meet the cap.
  const unlimited = command.map(word => word.replace('2 ** 28', 'undefined'))
  assert.match(execFileSync('sh', unlimited, { cwd: scratch(files), encoding: 'utf8' }), /^(ERR_PPROF_\w+\n){7,8}$/)
})
