// The `compare` command, which tells whether several runs got slower.
'use strict'

const { partsOf } = require('../../errors.js')
const { compareAsync } = require('../../reader/index.js')
const { rowsWithin, toTable, verdict } = require('../comparison.js')
const { UserError, aboutSum } = require('../errors.js')
const { FILTER, INPUT, LIMIT, NORMALIZE, REPORT, SAMPLE_TYPE, readShare } = require('../flags.js')
const { nameOf, openEach } = require('../input.js')
const { toMarkdown } = require('../markdown.js')
const { note, report } = require('../output.js')
const progress = require('../progress.js')
const { DEFAULT_LIMIT } = require('../ranking.js')
const { narrowAll } = require('../subtract.js')
const { noteWarnings } = require('../warnings.js')

/** @import { Flags, Share } from '../types.js' */

const DEFAULT_THRESHOLD = readShare('5%')

/**
 * @param {Record<string, string[]>} files The runs of `base` and of `next`.
 * @param {Share} threshold
 * @param {Flags} flags
 */
async function compareFiles(files, threshold, flags) {
  const runs = await narrowAll(await openEach([...files.base, ...files.next], flags), flags)
  const baseRuns = runs.slice(0, files.base.length)
  const nextRuns = runs.slice(files.base.length)
  const { sampleType, normalize, maxMemory } = flags
  const failAbove = Number(threshold.numerator) / Number(threshold.denominator)
  progress.update('Comparing')
  return compareAsync(baseRuns, nextRuns, { sampleType, normalize, failAbove, maxMemory }).catch(error => {
    const [side, index] = partsOf(error)?.firstStep ?? []
    const isAboutOneRun = (side === 'base' || side === 'next') && typeof index === 'number'
    throw isAboutOneRun ? aboutSum(error, nameOf(files[side][index])) : error
  })
}

/** @type {import('../types.js').Command} */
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
    const { base, next, limit = DEFAULT_LIMIT, failAbove: threshold = DEFAULT_THRESHOLD } = flags
    if (!base || !next) {
      throw new UserError('give the runs with --base FILE and --next FILE; see "pprof-format-native compare --help"')
    }
    if (flags.markdown && flags.json) throw new UserError('choose one of --markdown and --json')

    const comparison = await compareFiles({ base, next }, threshold, flags)
    const regressions = comparison.rows.filter(row => row.regressed)
    const data = { ...comparison, rows: rowsWithin(comparison, limit), regressions }
    await report(flags, data, colour => {
      if (flags.markdown) return toMarkdown(comparison, threshold.text, limit)
      return toTable(comparison, threshold.text, limit, colour)
    })
    noteWarnings(comparison.warnings)
    if (!flags.failAbove || !comparison.regressed) return 0

    // A table ends with the verdict, so someone who sees the table needs no second one.
    const isTableOnScreen = !flags.json && !flags.markdown && !flags.output && process.stdout.isTTY
    if (!isTableOnScreen) note(verdict(comparison, threshold.text))
    return 1
  },
}
