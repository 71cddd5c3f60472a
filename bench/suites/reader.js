// @ts-check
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
const REPORTS = [
  'top --by definition',
  'top --by line',
  'top --hide node_modules',
  'top --since 10s',
  'list .',
  'peek .',
  'labels',
  'flamegraph',
]
/** A row of `go tool pprof -top`. The group is its flat share, in percent. */
const GO_ROW = /^ *\S+ +(\S+)% +\S+% +\S+ +\S+% /gm

/** @param {string[]} args */
const ours = args => runProcess(process.execPath, [CLI, ...args])
/** @param {string[]} args */
const go = args => runProcess(goPprofPath(), ['-symbolize=none', ...args])
/** @param {unknown} value */
const hash = value => createHash('sha256').update(String(value)).digest('hex')

/**
 * The samples of another period: the same stacks, with other numbers in their labels, such as timestamps. A sample
 * without labels gets the period's number as one.
 * @param {Profile} profile
 * @param {number} index
 */
function period(profile, index) {
  /** @param {import('../../index.js').Label} label */
  const shift = label => (label.num ? { ...label, num: BigInt(label.num) + BigInt(index) } : label)
  const number = { key: profile.stringTable.dedup('period'), num: index + 1 }
  return profile.sample.map(sample => ({ ...sample, label: sample.label.length ? sample.label.map(shift) : [number] }))
}

/**
 * Writes a profile of `TOP_BYTES` before compression, by repeating the samples.
 * @param {Profile} profile
 */
function largeFile(profile) {
  const copies = Math.ceil(TOP_BYTES / new Profile({ sample: profile.sample }).length)
  const file = path.join(scratch(), 'large.pb.gz')
  const sample = Array.from({ length: copies }, (_, index) => period(profile, index)).flat()
  fs.writeFileSync(file, new Profile({ ...profile, sample }).encodeGzip())
  return file
}

/**
 * Each report beside our own `top`. They print different things, so the digest is the input's.
 * @param {string} input
 * @param {string} file
 * @param {number} rounds
 */
async function compareReports(input, file, rounds) {
  const rows = []
  /** @param {string} words */
  const contender = words => () => ({ ...ours([...words.split(' '), file]), digest: file })
  const metrics = { ms: { label: 'time', unit: 'ms', target: 0.5 } }
  for (const report of REPORTS) {
    const contenders = { 'pprof-format-native': contender(report), top: contender('top') }
    rows.push(...(await compare({ input, operation: `${report} of 20 MB`, contenders, metrics, rounds })))
  }
  return rows
}

/**
 * @param {string} input
 * @param {string} file
 * @param {number} rounds
 */
function compareTop(input, file, rounds) {
  // Go rounds what it prints, so the digest is each row's share of the total, to the nearest percent.
  /** @param {number[]} shares */
  const digest = shares => hash(shares.slice(0, 10).map(share => Math.round(share)))
  const contenders = {
    'pprof-format-native': () => {
      const run = ours(['top', '--json', file])
      /** @type {{ total: number, rows: Array<{ flat: number }> }} */
      const { total, rows } = JSON.parse(String(run.stdout))
      return { ...run, digest: digest(rows.map(row => Number(((100 * row.flat) / total).toFixed(2)))) }
    },
    'go tool pprof': () => {
      const run = go(['-top', '-nodecount=20', file])
      const shares = Array.from(String(run.stdout).matchAll(GO_ROW), match => Number(match[1]))
      return { ...run, digest: digest(shares) }
    },
  }
  const metrics = {
    ms: { label: 'time', unit: 'ms', target: 20 },
    peakMB: { label: 'peak memory', unit: 'MB', target: 2 },
  }
  return compare({ input, operation: 'top of 20 MB', contenders, metrics, rounds })
}

/**
 * @param {string} input
 * @param {Profile} profile
 * @param {number} rounds
 */
function compareMerge(input, profile, rounds) {
  const folder = scratch()
  const files = Array.from({ length: MERGED_FILES }, (_, index) => {
    const file = path.join(folder, `${index}.pb.gz`)
    fs.writeFileSync(file, new Profile({ ...profile, sample: period(profile, index) }).encodeGzip())
    return file
  })
  const output = path.join(folder, 'merged.pb.gz')
  /**
   * Adds the digest of the merged file, and removes that.
   * @param {ReturnType<typeof runProcess>} run
   */
  const checked = run => {
    const merged = ProfileReader.open(output)
    const values = merged.top().map(row => [row.flat, row.cum])
    const digest = hash([merged.getSampleCount(), values.sort()])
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

/** @type {import('../lib/measure.js').Suite} */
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
