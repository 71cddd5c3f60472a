// The `labels` command, which lists the labels and their heaviest values.
'use strict'

const { FILTER, IDLE, INPUT, LIMIT, REPORT, SAMPLE_TYPE } = require('../flags.js')
const { openSum } = require('../input.js')
const { report } = require('../output.js')
const { examine, inWords, remainder } = require('../ranking.js')
const { printable, table } = require('../text.js')

const DEFAULT_VALUES = 10

/** These keys only say when a sample was taken, so their values are shown only if `--limit` asks for some. */
const TIME_KEYS = ['end_timestamp_ns', 'timestamp_ns', 'loop_turn']

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'List every label key with its heaviest values',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    ...SAMPLE_TYPE,
    limit: { ...LIMIT.limit, help: `the most values of a key, or "all" (default: ${DEFAULT_VALUES})` },
    ...FILTER,
    ...IDLE,
    ...REPORT,
    ...INPUT,
  },
  examples: ['labels profile.pb.gz', 'labels -n 3 --focus render profile.pb.gz'],
  async run(files, flags) {
    const { reader, sampleType, total, idle, heading, amount } = examine(await openSum(files, flags), flags)
    const keys = await reader.labelsAsync({ sampleType: flags.sampleType, limit: flags.limit ?? DEFAULT_VALUES })
    const isBrief = (/** @type {string} */ key) => flags.limit === undefined && TIME_KEYS.includes(key)
    const labels = keys.map(label => (isBrief(label.key) ? { ...label, values: [] } : label))
    return report(flags, { sampleType, total, idle, labels }, colour => [
      heading,
      ...labels.flatMap(({ key, total, count, values }) => [
        `\n${printable(key)}: ${inWords(amount(total))}\n`,
        table([], values, ({ name, value }) => ['', ...amount(value), name], 'lrrl', colour),
        isBrief(key) ? `  ${count} values that tell the time; --limit shows them\n` : remainder(values.length, count),
      ]),
      labels.length === 0 ? '\nNo sample has a label.\n' : '',
    ])
  },
}
