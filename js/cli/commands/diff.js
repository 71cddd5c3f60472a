'use strict'

const { FILTER, INPUT, NORMALIZE, RANKING, REPORT, readShare } = require('../flags.js')
const { noteIfEmpty, openFile } = require('../input.js')
const { note, report } = require('../output.js')
const { DEFAULT_LIMIT, placeCell, rank, remainder } = require('../ranking.js')
const { saver } = require('../save.js')
const { subtract } = require('../subtract.js')
const { percent, printable, table } = require('../text.js')
const { formatValue } = require('../../units.js')

/** @import { Cell } from '../text.js' */

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Show what grew and what shrank between two profiles',
  operands: 'BASE NEXT',
  files: [2, 2],
  flags: {
    'fail-above': { value: 'PERCENT', read: readShare, help: 'exit with 1 if a row grew by this share of the base total' },
    ...NORMALIZE,
    ...RANKING,
    ...FILTER,
    ...REPORT,
    output: { ...REPORT.output, help: 'write the report to a file; a name such as diff.pb.gz saves the difference as a profile' },
    ...INPUT,
  },
  examples: [
    'diff before.pb.gz after.pb.gz',
    'diff --fail-above 10% before.pb.gz after.pb.gz',
    'diff before.pb.gz after.pb.gz -o diff.pb.gz',
  ],
  async run (files, flags) {
    const save = /\.(pb|pprof|prof|otlp|gz)$/i.test(flags.output ?? '') ? saver(flags) : undefined
    const sides = [noteIfEmpty(await openFile(files[0], flags), files[0]), noteIfEmpty(await openFile(files[1], flags), files[1])]
    const { base, difference, remaining } = await subtract(sides, flags)
    const { reader, by, sampleType, total, whole, count, rows: all } = await rank(difference, remaining, Infinity)
    const baseTotal = base.total(sampleType.type) === 0n ? 0n : whole
    const rows = all.slice(0, flags.limit ?? DEFAULT_LIMIT)

    const { failAbove: share, sort = 'flat' } = flags
    /** @param {{ flat: bigint, cum: bigint }} row */
    const growth = row => sort === 'cum' ? row.cum : row.flat
    const regressions = all.filter(row => share && growth(row) > 0n && growth(row) * share.denominator >= share.numerator * baseTotal)

    /** @param {bigint} value @returns {string[]} */
    const amount = value => [formatValue(value, sampleType.unit), percent(value, baseTotal)]
      .map(text => value > 0n && text !== '-' ? `+${text}` : text)
    /** @param {bigint} value @returns {Cell[]} */
    const cells = value => amount(value).map(text => ({ text, style: value > 0n ? 'red' : value < 0n ? 'blue' : undefined }))

    await save?.(reader)
    const data = { sampleType, baseTotal, change: total, rows, ...share && { regressions } }
    await report(save ? { ...flags, output: undefined } : flags, data, colour => {
      const [change, part] = amount(total)
      const summary = `Base ${printable(sampleType.type)}: ${formatValue(baseTotal, sampleType.unit)}, change: ${change} (${part})\n\n`
      if (count === 0) return `${summary}Nothing changed.\n`
      const lines = table(['flat', 'flat%', 'cum', 'cum%', by], rows, row => [...cells(row.flat), ...cells(row.cum), row.name, placeCell(row, by)], 'rrrrll', colour)
      return [summary, lines, remainder(rows.length, count)]
    })
    if (regressions.length === 0) return 0
    const [worst] = regressions
    const others = regressions.length > 1 ? `, and ${regressions.length - 1} more reached the limit` : ''
    const [grown, part] = amount(growth(worst))
    note(`${worst.name} grew by ${grown} (${part} of the base total; the limit is ${share.text})${others}`)
    return 1
  },
}
