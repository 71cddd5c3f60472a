// Small inputs that once took quadratic time or memory. Each takes a scale, and returns the work to do on it.
'use strict'

const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { Profile, ProfileBuilder, StringTable } = require('../../index.js')
const { AnyValue, fromPprofToBytes } = require('../../js/otel/index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { account } = require('../../js/v8/index.js')
const { root, scratch } = require('./scratch.js')

const list = (length, make) => Array.from({ length }, (_, index) => make(index))
const newBuilder = () => new ProfileBuilder({ sampleTypes: [{ type: 'samples', unit: 'count' }] })
const longNames = scale => list(300 * scale, index => 'n'.repeat(17_000) + String(index).padStart(6))

function readerOf(names, lines, stacks) {
  const stringTable = new StringTable()
  return ProfileReader.from(
    new Profile({
      stringTable,
      sampleType: [{ type: stringTable.dedup('samples') }],
      function: names.map((name, index) => ({ id: index + 1, name: stringTable.dedup(name) })),
      location: lines.map((line, index) => ({ id: index + 1, line })),
      sample: stacks.map(locationId => ({ locationId, value: [1] })),
    }),
  )
}

/** A chain of `urls`, whose last node calls `leaves`. Each leaf has one sample. */
function cpuProfile(urls, leaves) {
  const node = (id, url, children) => ({
    id,
    callFrame: { functionName: `f${id}`, scriptId: '1', url, lineNumber: 0, columnNumber: 0 },
    children,
  })
  const samples = leaves.map((_, index) => urls.length + index + 1)
  const chain = urls.map((url, index) => node(index + 1, url, index + 1 < urls.length ? [index + 2] : samples))
  return {
    nodes: [...chain, ...leaves.map((url, index) => node(samples[index], url))],
    startTime: 0,
    endTime: leaves.length + 1,
    samples,
    timeDeltas: samples.map(() => 1),
  }
}

/** The number of lines that a command prints under a small heap. */
function command(words, contents) {
  const file = path.join(scratch({ input: contents }), 'input')
  return () => {
    const args = [process.execPath, '--max-old-space-size=192', path.join(root, 'js/cli/main.js'), ...words, file]
    const { status, stdout, stderr } = spawnSync('bash', ['-c', 'set -o pipefail; "$@" | wc -l', 'bash', ...args], {
      encoding: 'utf8',
    })
    if (status !== 0) throw new Error(stderr)
    return Number(stdout)
  }
}

/** Each is a function of the scale, and its result at a scale of 1. */
const SHAPES = {
  'long names in many inlined lines': [
    scale => {
      const [names, count] = [200 * scale, 15_000 * scale]
      const lines = list(count, at => list(5, line => ({ functionId: 1 + ((at * 5 + line) % names), line: at })))
      const reader = readerOf(
        list(names, index => `${index}${'n'.repeat(1500)}`),
        lines,
        list(count, at => [at + 1]),
      )
      return () => reader.top().length + reader.folded().split('\n').length
    },
    241,
  ],

  'many alternatives for a label': [
    scale => {
      const builder = newBuilder()
      const ids = list(1000 * scale, index => index + 1)
      for (const id of ids) builder.addSample([], [1], { id })
      const reader = ProfileReader.from(builder)
      return () => reader.filter({ labels: { id: ids } }).getSampleCount()
    },
    1000,
  ],

  'addFrame and dedup of long names': [
    scale => {
      const names = longNames(scale)
      return () => {
        const [builder, table] = [newBuilder(), new StringTable()]
        return new Set(
          [...names, ...longNames(scale)].map(name => `${builder.addFrame({ name })} ${table.dedup(name)}`),
        ).size
      }
    },
    300,
  ],

  'scripts that share a source map': [
    scale => {
      const map = JSON.stringify({
        version: 3,
        sources: ['a.ts'],
        names: [],
        mappings: `AAAA${';AACA'.repeat(30_000 * scale)}`,
      })
      const scripts = list(30 * scale, index => [`${index}.js`, '//# sourceMappingURL=all.map'])
      const folder = scratch({ 'all.map': map, 'a.ts': '', ...Object.fromEntries(scripts) })
      const profile = cpuProfile(
        [''],
        scripts.map(([name]) => path.join(folder, name)),
      )
      return () => account(profile, { rootDir: folder }).records.filter(({ file }) => file === 'a.ts').length
    },
    30,
  ],

  'a long label that each sample has twice': [
    scale => {
      const [builder, text] = [newBuilder(), 'v'.repeat(10_000 * scale)]
      builder.addSample([], [1], { key: [text, text] })
      const profile = builder.toProfile()
      profile.sample = Array(1000 * scale).fill(profile.sample[0])
      return () => Math.round(fromPprofToBytes(profile).length / 10_000)
    },
    2,
  ],

  'a long label beside another on each sample, to OTLP and back': [
    scale => {
      const builder = newBuilder()
      builder.addSample([], [1], { key: 'v'.repeat(10_000 * scale) })
      const profile = builder.toProfile()
      const [long] = profile.sample[0].label
      profile.sample = list(1000 * scale, index => ({ value: [1], label: [long, { key: long.key, num: index + 1 }] }))
      const bytes = profile.encode()
      return () => {
        const request = fromPprofToBytes(bytes)
        return `${Math.round(request.length / 10_000)} ${ProfileReader.from(request).total()}`
      }
    },
    '4 1000',
  ],

  'one long name on many lines': [
    scale => {
      const count = 1000 * scale
      const reader = readerOf(
        ['n'.repeat(10_000 * scale)],
        list(count, at => [{ functionId: 1, line: at + 1 }]),
        list(count, at => [at + 1]),
      )
      return () => reader.top({ by: 'line' }).length
    },
    1000,
  ],

  'many samples on one location of many lines': [
    scale => {
      const count = 1000 * scale
      const reader = readerOf(
        list(count, String),
        [list(count, at => ({ functionId: at + 1 }))],
        list(count, () => [1]),
      )
      return () => reader.top().length + reader.folded().split(';').length
    },
    2000,
  ],

  'account --json of many nodes': [
    scale => command(['account', '--json'], JSON.stringify(cpuProfile(['/a.js'], Array(10_000 * scale).fill('/a.js')))),
    370_076,
  ],

  'top -n all of many functions': [
    scale => command(['top', '-n', 'all'], list(25_000 * scale, index => `main;function${index} 1\n`).join('')),
    25_004,
  ],

  'account --json of many leaves under a chain of packages': [
    scale => {
      const chain = list(1000, index => `/node_modules/p${index}/a.js`)
      return command(['account', '--json'], JSON.stringify(cpuProfile(chain, Array(10_000 * scale).fill(chain[999]))))
    },
  ],

  'a deeply nested AnyValue': [
    scale => {
      const data = list(10_000 * scale, () => 0).reduce(inner => ({ arrayValue: { values: [inner] } }), {})
      return () =>
        Promise.resolve()
          .then(() => new AnyValue(data))
          .catch(error => error.code)
    },
    'ERR_PPROF_TOO_DEEP',
  ],
}

module.exports = { SHAPES }
