'use strict'

const { INPUT, REPORT } = require('../flags.js')
const { emptiness, openFile } = require('../input.js')
const { report } = require('../output.js')
const { table } = require('../text.js')
const { formatValue } = require('../../units.js')

/**
 * The name on the first line only.
 * @param {string} name
 * @param {string[]} values
 * @returns {string[][]}
 */
const entries = (name, values) => values.map((value, at) => [at === 0 ? name : '', value])

/** @type {import('../arguments.js').Command} */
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
    const sampleTypes = reader.sampleTypes.map((kind, column) => ({ ...kind, total: totals[column] }))
    const info = reader.info()
    const { format, compression, counts, timeNanos, durationNanos, periodType, period, comments, labelKeys, sections } =
      info
    return report(flags, { ...info, sampleTypes, defaultSampleType }, () =>
      table(
        [],
        [
          ['Format', compression ? `${format}, ${compression}` : format],
          ...entries('Time', timeNanos ? [new Date(Number(timeNanos / 1000000n)).toISOString()] : []),
          ...entries('Duration', durationNanos ? [formatValue(durationNanos, 'ns')] : []),
          ...entries(
            'Period',
            period ? [`${formatValue(period, periodType?.unit ?? '')} ${periodType?.type ?? ''}`] : [],
          ),
          ...entries(
            'Sample types',
            sampleTypes.map(({ type, unit, total }) => {
              return `${type} (${unit}): ${formatValue(total, unit)}${type === defaultSampleType ? ', the default' : ''}`
            }),
          ),
          ...Object.entries(counts).map(([name, count]) => [
            name[0].toUpperCase() + name.slice(1),
            formatValue(count, ''),
          ]),
          ...entries('Labels', labelKeys),
          ...entries(
            'Sections',
            sections.map(({ name, entries }) => `${name}: ${formatValue(entries, '')}`),
          ),
          ...entries('Comments', comments),
          ...entries('Note', [emptiness(reader) ?? []].flat()),
        ],
        row => row,
        'll',
      ),
    )
  },
}
