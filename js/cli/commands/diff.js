'use strict'

const { compareAsync } = require('../../reader/index.js')
const { INLINING, describeCallers, describeElapsed } = require('../comparison.js')
const { FILTER, INPUT, NORMALIZE, RANKING, REPORT, readShare } = require('../flags.js')
const { noteIfEmpty, openFile } = require('../input.js')
const { filterOptions } = require('../narrow.js')
const { note, report } = require('../output.js')
const { DEFAULT_LIMIT, placeCell, rank, remainder } = require('../ranking.js')
const { saver } = require('../save.js')
const { narrowAll, subtract } = require('../subtract.js')
const { percent, printable, table } = require('../text.js')
const { formatValue } = require('../../units.js')

/** @import { Flags } from '../arguments.js' */
/** @import { Reader } from '../input.js' */
/** @import { Cell } from '../text.js' */

/**
 * Filters again, where the report has said all that there is to say of the filters.
 * @param {Reader} reader
 * @param {Flags} flags
 */
function narrowQuietly(reader, flags) {
  const options = filterOptions(reader, flags)
  return options ? reader.filter({ ...options, strict: false }) : reader
}

/**
 * What `compare` would add to a failure: the callers that hold thinly spread growth, and the risk of inlining.
 * @param {Reader[]} sides Already filtered.
 * @param {Flags} flags
 * @param {number} limit In the sample type's unit.
 * @returns {Promise<string[]>}
 */
async function explain(sides, flags, limit) {
  const { sampleType, normalize, maxMemory } = flags
  const [base, next] = sides.map(side => side.filter({ idle: false }))
  if (base.total(sampleType) <= 0n || next.total(sampleType) === 0n) return []
  const failAbove = limit / Number(base.total(sampleType))
  const comparison = await compareAsync([base], [next], { sampleType, normalize, maxMemory, failAbove, exact: true })
  const callers = describeCallers(comparison).map(phrase => `it is in ${phrase}`)
  return comparison.mayBlameCaller ? [...callers, INLINING] : callers
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Show what grew and what shrank between two profiles',
  operands: 'BASE NEXT',
  files: [2, 2],
  flags: {
    'fail-above': {
      value: 'PERCENT',
      read: readShare,
      help: 'exit with 1 if the total or a row grew by this share of the base total',
    },
    ...NORMALIZE,
    ...RANKING,
    by: { ...RANKING.by, help: 'definition (default), function, line, file, package, or a label key' },
    ...FILTER,
    ...REPORT,
    output: {
      ...REPORT.output,
      help: 'write the report to a file; a name such as diff.pb.gz saves the difference as a profile',
    },
    ...INPUT,
  },
  examples: [
    'diff before.pb.gz after.pb.gz',
    'diff --fail-above 10% before.pb.gz after.pb.gz',
    'diff before.pb.gz after.pb.gz -o diff.pb.gz',
  ],
  async run(files, flags) {
    const save = /\.(pb|pprof|prof|otlp|otlp\.json|gz)$/i.test(flags.output ?? '') ? saver(flags) : undefined
    const sides = []
    for (const file of files) sides.push(noteIfEmpty(await openFile(file, flags), file))
    const { base, next, difference, remaining } = await subtract(sides, flags)
    const busy = difference.filter({ idle: false })
    const ranking = await rank(busy, { ...remaining, by: flags.by ?? 'definition' }, Infinity)
    const { by, sampleType, total, whole, count } = ranking
    const baseTotal = base.filter({ idle: false }).total(sampleType.type) === 0n ? 0n : whole
    const rows = ranking.rows.slice(0, flags.limit ?? DEFAULT_LIMIT)
    const [before, after] = [base, next].map(side => side.info().durationNanos)
    const elapsed = before > 0n && after > 0n ? { base: before, next: after, change: after - before } : undefined

    /**
     * @param {bigint} value
     * @returns {string[]}
     */
    const amount = value =>
      [formatValue(value, sampleType.unit), percent(value, baseTotal)].map(text =>
        value > 0n && text !== '-' ? `+${text}` : text,
      )
    /**
     * @param {bigint} value
     * @returns {Cell[]}
     */
    const cells = value =>
      amount(value).map(text => ({ text, style: value > 0n ? 'red' : value < 0n ? 'blue' : undefined }))

    const share = flags.failAbove
    const sort = flags.sort === 'cum' ? 'cum' : 'flat'
    /** @param {bigint} growth */
    const isTooMuch = growth =>
      share !== undefined && growth > 0n && growth * share.denominator >= share.numerator * baseTotal
    const regressions = ranking.rows.filter(row => isTooMuch(row[sort]))

    if (save) await save(narrowQuietly(difference, remaining))
    const data = { sampleType, baseTotal, change: total, elapsed, rows, ...(share && { regressions }) }
    await report(save ? { ...flags, output: undefined } : flags, data, colour => {
      const [change, part] = amount(total)
      const summary = [
        `Base ${printable(sampleType.type)}: ${formatValue(baseTotal, sampleType.unit)}, change: ${change} (${part})\n`,
        elapsed ? `${describeElapsed(elapsed)}\n\n` : '\n',
      ]
      if (count === 0)
        return [
          summary,
          busy.getSampleCount() < difference.getSampleCount()
            ? 'Nothing changed, idle time aside.\n'
            : 'Nothing changed.\n',
        ]
      const toCells = (/** @type {typeof rows[number]} */ row) => [
        ...cells(row.flat),
        ...cells(row.cum),
        row.name,
        placeCell(row, by),
      ]
      return [
        summary,
        table(['flat', 'flat%', 'cum', 'cum%', by], rows, toCells, 'rrrrll', colour),
        remainder(rows.length, count),
      ]
    })
    if (share === undefined || (regressions.length === 0 && !isTooMuch(total))) return 0

    const [worst = { name: 'the total', flat: total, cum: total }, ...others] = regressions
    const [grown, part] = amount(worst[sort])
    const more = others.length > 0 ? `, and ${others.length} more reached the limit` : ''
    const limit = (Number(share.numerator) * Number(baseTotal)) / Number(share.denominator)
    const reasons = await explain(await narrowAll([base, next], remaining, { isQuiet: true }), flags, limit)
    note(
      [
        `${worst.name} grew by ${grown} (${part} of the base total; the limit is ${share.text})${more}`,
        ...reasons,
      ].join('; '),
    )
    return 1
  },
}
