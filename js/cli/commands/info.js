// The `info` command, which describes a profile.
'use strict'

const { INPUT, REPORT } = require('../flags.js')
const { openFile } = require('../input.js')
const { report } = require('../output.js')
const { table } = require('../text.js')
const { whyEmpty } = require('../warnings.js')
const { formatValue } = require('../../units.js')

/** @import { ProfileInfo, SampleType } from '../../reader/types.js' */

/**
 * What `info --json` prints.
 * @typedef {ProfileInfo & { sampleTypes: Array<SampleType & { total: bigint }>, defaultSampleType?: string }} Summary
 */

const NANOS_PER_MS = 1_000_000n

/** @param {string} word */
const capitalized = word => word[0].toUpperCase() + word.slice(1)

/**
 * The rows of the table. A fact with several values has its name on the first row only.
 * @param {Summary} summary
 * @param {string | undefined} remark
 * @returns {string[][]}
 */
function toRows(summary, remark) {
  const { format, compression, timeNanos, durationNanos, period, periodType } = summary
  const sampleTypes = summary.sampleTypes.map(({ type, unit, total }) => {
    const mark = type === summary.defaultSampleType ? ', the default' : ''
    return `${type} (${unit}): ${formatValue(total, unit)}${mark}`
  })
  const counts = Object.entries(summary.counts).map(([name, count]) => [capitalized(name), [formatValue(count, '')]])

  /** @type {Record<string, string[]>} */
  const facts = {
    Format: [compression ? `${format}, ${compression}` : format],
    Time: timeNanos ? [new Date(Number(timeNanos / NANOS_PER_MS)).toISOString()] : [],
    Duration: durationNanos ? [formatValue(durationNanos, 'ns')] : [],
    Period: period ? [`${formatValue(period, periodType?.unit ?? '')} ${periodType?.type ?? ''}`] : [],
    'Sample types': sampleTypes,
    ...Object.fromEntries(counts),
    Labels: summary.labelKeys,
    Sections: summary.sections.map(({ name, entries }) => `${name}: ${formatValue(entries, '')}`),
    Comments: summary.comments,
    Note: remark ? [remark] : [],
  }
  return Object.entries(facts).flatMap(([name, values]) => {
    return values.map((value, index) => [index === 0 ? name : '', value])
  })
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Describe a profile: its format, sample types, totals and labels',
  operands: 'FILE',
  files: [1, 1],
  flags: { ...REPORT, ...INPUT },
  examples: ['info profile.pb.gz', 'info --json - < profile.pb.gz'],
  async run([file], flags) {
    const reader = await openFile(file, flags)
    const { defaultSampleType } = reader
    const totals = reader.totals()
    const sampleTypes = reader.sampleTypes.map((sampleType, column) => ({ ...sampleType, total: totals[column] }))
    const summary = { ...reader.info(), sampleTypes, defaultSampleType }
    return report(flags, summary, () => table([], toRows(summary, whyEmpty(reader)), row => row, 'll'))
  },
}
