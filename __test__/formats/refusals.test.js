'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Profile } = require('../../index.js')
const { account, fromCpuProfile } = require('../../js/v8/index.js')
const { Random } = require('../helpers/random.js')
const { arbitrary, service } = require('../reader/fixtures.js')
const { read } = require('./fixtures.js')

test('names the formats that it does not read, and the way on', () => {
  for (const [contents, message] of [
    ['v8-version,11,3,244,8,-node.16,0\ntick,0x1000,100,0,0x0,0\n', /node --prof.*--prof-process --preprocess/],
    ['FLR\0\0\x02\0\x01', /JFR.*jfrconv/],
    ['{"version":1.2,"mode":"wall","interval":1000,"frames":{}}', /stackprof --stackcollapse/],
    ['{"meta":{"interval":1,"startTime":2},"threads":[]}', /Firefox.*speedscope/],
    ['{"version":1,"recording":{"displayName":"Timeline"}}', /Safari.*speedscope/],
    ['# callgrind format\nevents: Instructions\nfn=main\n16 20\n17 30\n18 40\n19 50\n', /callgrind.*KCachegrind/],
    ['version: 1\ncreator: xdebug 3\n\nevents: Time\nfn=main\n16 20\n', /callgrind/],
    ['--- heapz 1 ---\nformat = java\nresolution = bytes\n', /legacy Java.*go tool pprof/],
    ['\x02\x21\x4c\x18\x01\0\0\0\0', /legacy LZ4.*lz4 -d/],
    ['PERFILE2h\0\0\0', /perf script/],
  ])
    assert.throws(() => read(contents), { code: 'ERR_PPROF_WRONG_FORMAT', message })
})

test('names a Firefox recording whatever its first kilobyte holds, to every reader', () => {
  const padding = Array(200).fill({ name: 'Other', color: 'grey' })
  const threads = [{ name: 'GeckoMain', markers: { data: [{ frames: 3 }] } }]
  for (const recording of [
    { libs: [], meta: { categories: padding, interval: 1 }, threads },
    { meta: { categories: padding, interval: 1 }, shared: { stringArray: [] }, threads },
    { counters: padding, meta: { interval: 1 }, threads },
  ]) {
    const bytes = Buffer.from(JSON.stringify(recording))
    for (const open of [read, account, fromCpuProfile]) {
      assert.throws(() => open(bytes), { code: 'ERR_PPROF_WRONG_FORMAT', message: /a Firefox Profiler recording/ })
    }
  }
})

test('anything else is not a format that we know', () => {
  const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')
  for (const contents of [
    '{"name":"app"}',
    '{"nodes":[{"id":1}],"links":[]}',
    '{"head":"main"}',
    '[1,2]',
    '{"a":',
    '<html>',
    'a,b\n1,2\n',
    'Hello there.\nIt is 5\nGood bye.',
    '1\n2\n3\n',
    'all:\n\tcc main.c\n',
    'GET 200 0.25: fine\n',
    png,
    '\x7fELF\x02\x01\x01\0',
  ]) {
    assert.throws(
      () => read(contents),
      { code: 'ERR_PPROF_WRONG_FORMAT', message: /^not a format that we know.*; we read pprof, .*speedscope/ },
      String(contents),
    )
  }
})

test("a pprof file that is cut anywhere gets pprof's own error", () => {
  const stringsFirst = Buffer.concat([
    new Profile({ stringTable: Profile.decode(service()).stringTable }).encode(),
    Buffer.from([0x12, 0x7f]),
  ])
  for (const whole of [
    service(),
    stringsFirst,
    Buffer.from(`2\x002\x7f${'a long name 1 '.repeat(8)}`),
    arbitrary(new Random(3)).encode(),
  ]) {
    for (let length = 1; length < Math.min(whole.length, 300); length++) {
      try {
        assert.equal(read(whole.subarray(0, length)).info().format, 'pprof')
      } catch (error) {
        assert.match(
          `${error.code} ${error.message}`,
          /^ERR_PPROF_(TRUNCATED|INVALID_PROFILE) Profile/,
          `${length} bytes: ${error.message}`,
        )
      }
    }
  }
})
