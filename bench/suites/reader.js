// The command line beside `go tool pprof`, as whole processes. A given file is repeated to make the inputs.
'use strict'

const { createHash } = require('node:crypto')
const fs = require('node:fs')
const path = require('node:path')
const { Profile } = require('../../index.js')
const { ProfileReader } = require('../../js/reader/index.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { goPprofPath } = require('../../__test__/helpers/tools.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, runProcess } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const TOP_BYTES = 20e6
const MERGED_FILES = 100

const ours = args => runProcess(process.execPath, [CLI, ...args])
const go = args => runProcess(goPprofPath(), ['-symbolize=none', ...args])
const hash = value => createHash('sha256').update(String(value)).digest('hex')

/** The samples of another period: the same stacks, with other numbers in their labels, such as timestamps. */
function period(profile, index) {
  const shift = label => (label.num ? { ...label, num: BigInt(label.num) + BigInt(index) } : label)
  return profile.sample.map(sample => ({ ...sample, label: sample.label.map(shift) }))
}

function largeFile(profile) {
  const copies = Math.ceil(TOP_BYTES / new Profile({ sample: profile.sample }).length)
  const file = path.join(scratch(), 'large.pb.gz')
  const sample = Array.from({ length: copies }, (_, index) => period(profile, index)).flat()
  fs.writeFileSync(file, new Profile({ ...profile, sample }).encodeGzip())
  return file
}

/** Each report beside our own `top`. They print different things, so the digest is the input's. */
async function compareReports(input, file, rounds) {
  const rows = []
  for (const report of [
    'top --by definition',
    'top --by line',
    'top --hide node_modules',
    'top --since 10s',
    'list .',
    'peek .',
    'labels',
    'flamegraph',
  ]) {
    const contender = words => () => ({ ...ours([...words.split(' '), file]), digest: file })
    const metrics = { ms: { label: 'time', unit: 'ms', target: 0.5 } }
    rows.push(
      ...(await compare({
        input,
        operation: `${report} of 20 MB`,
        contenders: { 'pprof-format-native': contender(report), top: contender('top') },
        metrics,
        rounds,
      })),
    )
  }
  return rows
}

function compareTop(input, file, rounds) {
  // Go rounds what it prints, so the digest is each row's share of the total, to the nearest percent.
  const digest = shares => hash(shares.slice(0, 10).map(share => Math.round(share)))
  const contenders = {
    'pprof-format-native': () => {
      const run = ours(['top', '--json', file])
      const { total, rows } = JSON.parse(run.stdout)
      return { ...run, digest: digest(rows.map(row => Number(((100 * row.flat) / total).toFixed(2)))) }
    },
    'go tool pprof': () => {
      const run = go(['-top', '-nodecount=20', file])
      return {
        ...run,
        digest: digest(
          Array.from(String(run.stdout).matchAll(/^ *\S+ +(\S+)% +\S+% +\S+ +\S+% /gm), match => Number(match[1])),
        ),
      }
    },
  }
  const metrics = {
    ms: { label: 'time', unit: 'ms', target: 20 },
    peakMB: { label: 'peak memory', unit: 'MB', target: 2 },
  }
  return compare({ input, operation: 'top of 20 MB', contenders, metrics, rounds })
}

function compareMerge(input, profile, rounds) {
  const folder = scratch()
  const files = Array.from({ length: MERGED_FILES }, (_, index) => {
    const file = path.join(folder, `${index}.pb.gz`)
    fs.writeFileSync(file, new Profile({ ...profile, sample: period(profile, index) }).encodeGzip())
    return file
  })
  const output = path.join(folder, 'merged.pb.gz')
  const checked = run => {
    const merged = ProfileReader.open(output)
    const digest = hash([
      merged.getSampleCount(),
      merged
        .top()
        .map(row => [row.flat, row.cum])
        .sort(),
    ])
    merged.close()
    fs.rmSync(output)
    return { ...run, digest }
  }
  const contenders = {
    'pprof-format-native': () => checked(ours(['merge', ...files, '-o', output])),
    'go tool pprof': () => checked(go(['-proto', `-output=${output}`, ...files])),
  }
  const metrics = { ms: { label: 'time', unit: 'ms', target: 8 }, peakMB: { label: 'peak memory', unit: 'MB' } }
  return compare({ input, operation: `merge of ${MERGED_FILES}`, contenders, metrics, rounds })
}

async function run({ files, rounds, only }) {
  const rows = []
  for (const { name, file } of pprofInputs(files)) {
    const profile = Profile.decode(fs.readFileSync(file))
    const large = largeFile(profile)
    if (only.test('top')) rows.push(...(await compareTop(name, large, rounds)))
    if (only.test('reports')) rows.push(...(await compareReports(name, large, rounds)))
    if (only.test('merge')) rows.push(...(await compareMerge(name, profile, rounds)))
  }
  return rows
}

module.exports = { run }
