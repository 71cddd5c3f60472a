// The `summary` command, which says on one page of Markdown what is wrong with a program.
'use strict'

const { FILTER, IDLE, INPUT, LIMIT, REPORT, SAMPLE_TYPE } = require('../flags.js')
const { openSum } = require('../input.js')
const { reportFilter } = require('../narrow.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { summaryPage } = require('../summary.js')
const { noteIfEmpty, noteWarnings } = require('../warnings.js')

const DEFAULT_ROWS = 5

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Sum a profile up on one page of Markdown, with the commands to run next',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    ...SAMPLE_TYPE,
    limit: { ...LIMIT.limit, help: `the most functions, owners and stalls, or "all" (default: ${DEFAULT_ROWS})` },
    ...FILTER,
    ...IDLE,
    ...REPORT,
    ...INPUT,
  },
  examples: ['summary app.pb.gz', 'summary --since 2s app.cpuprofile -o summary.md'],
  async run(files, flags) {
    const { sampleType, limit = DEFAULT_ROWS } = flags
    const reader = await openSum(files, flags)
    noteIfEmpty(reader)
    progress.update('Adding up')
    const filter = reportFilter(reader, flags)
    const { warnings, ...summary } = await reader.summaryAsync({ sampleType, limit, filter })
    noteWarnings(warnings.filter(warning => !reader.warnings.includes(warning)))
    return report(flags, summary, () => summaryPage(summary, files, { ...flags, limit }))
  },
}
