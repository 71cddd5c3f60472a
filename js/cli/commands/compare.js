'use strict'

const { compareAsync } = require('../../reader/index.js')
const { UserError } = require('../arguments.js')
const { toMarkdown, toTable, verdict } = require('../comparison.js')
const { FILTER, INPUT, LIMIT, NORMALIZE, REPORT, SAMPLE_TYPE, readShare } = require('../flags.js')
const { aboutSum, nameOf, noteIfEmpty, noteWarnings, openFile } = require('../input.js')
const { note, report } = require('../output.js')
const progress = require('../progress.js')
const { DEFAULT_LIMIT } = require('../ranking.js')
const { narrowAll } = require('../subtract.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Tell whether several runs got slower, beyond their noise',
  operands: '',
  files: [0, 0],
  flags: {
    base: { value: 'FILE', repeats: true, gathers: true, help: 'a run of the old code; give several' },
    next: { value: 'FILE', repeats: true, gathers: true, help: 'a run of the new code; give several' },
    'fail-above': {
      value: 'PERCENT',
      read: readShare,
      help: 'exit with 1 if the total or a definition surely grew by this share of the base total',
    },
    ...NORMALIZE,
    markdown: { help: 'print a pull-request comment' },
    ...SAMPLE_TYPE,
    ...LIMIT,
    ...FILTER,
    ...REPORT,
    ...INPUT,
  },
  examples: [
    'compare --base base-*.pb.gz --next next-*.pb.gz --fail-above 5%',
    'compare --base a1.pb.gz --base a2.pb.gz --next b1.pb.gz --next b2.pb.gz --markdown',
  ],
  async run(_, flags) {
    const { base, next, sampleType, normalize, limit = DEFAULT_LIMIT, failAbove: share = readShare('5%') } = flags
    if (!base || !next)
      throw new UserError('give the runs with --base FILE and --next FILE; see "pprof-format-native compare --help"')
    if (flags.markdown && flags.json) throw new UserError('choose one of --markdown and --json')
    const opened = []
    for (const file of [...base, ...next]) opened.push(noteIfEmpty(await openFile(file, flags), file))
    const runs = await narrowAll(opened, flags)
    progress.update('Comparing')
    const options = {
      sampleType,
      normalize,
      failAbove: Number(share.numerator) / Number(share.denominator),
      maxMemory: flags.maxMemory,
    }
    const comparison = await compareAsync(runs.slice(0, base.length), runs.slice(base.length), options).catch(error => {
      const [, side, index] = /^(base|next)\[(\d+)]/.exec(error.path) ?? []
      throw side ? aboutSum(error, nameOf(flags[side][index])) : error
    })
    const data = {
      ...comparison,
      rows: comparison.rows.filter((row, at) => row.regressed || at < limit),
      regressions: comparison.rows.filter(row => row.regressed),
    }
    await report(flags, data, colour =>
      flags.markdown ? toMarkdown(comparison, share.text, limit) : toTable(comparison, share.text, limit, colour),
    )
    noteWarnings(comparison.warnings)
    if (!flags.failAbove || !comparison.regressed) return 0
    // The table ends with it, unless that went elsewhere.
    if (flags.json || flags.markdown || flags.output || !process.stdout.isTTY) note(verdict(comparison, share.text))
    return 1
  },
}
