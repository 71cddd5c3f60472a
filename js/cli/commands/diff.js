// The `diff` command, which shows what changed between two profiles, and can be a gate.
'use strict'

const { compareAsync } = require('../../reader/index.js')
const { INLINING, describeCallers, describeElapsed } = require('../comparison.js')
const { FILTER, IDLE, INPUT, NORMALIZE, RANKING, REPORT, readShare } = require('../flags.js')
const { openEach } = require('../input.js')
const { filterOptions } = require('../narrow.js')
const { note, report } = require('../output.js')
const { DEFAULT_LIMIT, describeIdle, placeCell, rank, remainder } = require('../ranking.js')
const { saver } = require('../save.js')
const { narrowAll, subtract } = require('../subtract.js')
const { percent, printable, table } = require('../text.js')
const { parseUnit } = require('../../quantities.js')
const { formatValue } = require('../../units.js')

/** @import { SampleType, TopRow } from '../../reader/types.js' */
/** @import { Reader } from '../input.js' */
/** @import { Cell, Text } from '../text.js' */
/** @import { Flags, Share } from '../types.js' */

/**
 * How the next profile differs from the base, idle time aside unless it is asked for.
 * @typedef {object} Changes
 * @property {SampleType} sampleType
 * @property {bigint} baseTotal
 * @property {bigint} change That of the total.
 * @property {{ base: bigint, next: bigint, change: bigint } | undefined} elapsed In nanoseconds, if both tell.
 * @property {string} by What a row is.
 * @property {TopRow[]} rows All of them, since a gate also looks past the limit.
 * @property {{ base: bigint, next: bigint } | undefined} idle The idle time that was left out, if any was.
 */

/** An output with such a name gets the difference as a profile, and the report goes to standard output. */
const PROFILE_NAME = /\.(pb|pprof|prof|otlp|otlp\.json|gz)$/i

/**
 * `narrow` without its warnings, for filters that the report has warned of already.
 * @param {Reader} reader
 * @param {Flags} flags
 */
function narrowQuietly(reader, flags) {
  const options = filterOptions(reader, flags)
  return options ? reader.filter({ ...options, strict: false }) : reader
}

/**
 * The idle time that the filters would keep of each side.
 * @param {Reader[]} sides
 * @param {Flags} flags
 * @param {SampleType} sampleType That of the difference, whose unit the result has.
 * @returns {Promise<Changes['idle']>}
 */
async function idleOf(sides, flags, { type, unit }) {
  if (sides.every(side => side.idleTotal(type) === 0n)) return undefined
  const [base, next] = (await narrowAll(sides, { ...flags, hide: undefined }, { isQuiet: true })).map(side => {
    const ownUnit = side.sampleTypes[side.getSampleValueIndex(type)].unit
    return (side.idleTotal(type) * (parseUnit(ownUnit)?.size ?? 1n)) / (parseUnit(unit)?.size ?? 1n)
  })
  return base === 0n && next === 0n ? undefined : { base, next }
}

/**
 * @param {Awaited<ReturnType<typeof subtract>>} subtraction
 * @returns {Promise<Changes>}
 */
async function measure({ base, next, difference, remaining }) {
  const by = remaining.by ?? 'definition'
  const { sampleType, total, whole, rows } = await rank(difference, { ...remaining, by, limit: Infinity })
  // With nothing from the base in it, the difference's whole would be its own sum.
  const isBaseEmpty = base.total(sampleType.type) === (remaining.idle ? 0n : base.idleTotal(sampleType.type))
  const before = base.info().durationNanos
  const after = next.info().durationNanos
  return {
    sampleType,
    baseTotal: isBaseEmpty ? 0n : whole,
    change: total,
    elapsed: before > 0n && after > 0n ? { base: before, next: after, change: after - before } : undefined,
    by,
    rows,
    idle: remaining.idle ? undefined : await idleOf([base, next], remaining, sampleType),
  }
}

/**
 * A change as a quantity and as a share of the base total, each with its sign.
 * @param {Changes} changes
 * @param {bigint} value
 * @returns {string[]}
 */
function signedAmount({ sampleType, baseTotal }, value) {
  const texts = [formatValue(value, sampleType.unit), percent(value, baseTotal)]
  return texts.map(text => (value > 0n && text !== '-' ? `+${text}` : text))
}

/** @param {bigint} change */
function styleOf(change) {
  if (change === 0n) return undefined
  return change > 0n ? 'red' : 'blue'
}

/**
 * @param {Changes} changes
 * @param {TopRow[]} shown
 * @param {boolean} colour
 * @returns {Text}
 */
function toText(changes, shown, colour) {
  const { sampleType, baseTotal, elapsed, idle, by, rows } = changes
  const [quantity, share] = signedAmount(changes, changes.change)
  const summary = [
    `Base ${printable(sampleType.type)}: ${formatValue(baseTotal, sampleType.unit)}, change: ${quantity} (${share})\n`,
    idle ? describeIdle(`${formatValue(idle.base, sampleType.unit)} → ${formatValue(idle.next, sampleType.unit)}`) : '',
    elapsed ? `${describeElapsed(elapsed)}\n\n` : '\n',
  ]
  if (rows.length === 0) {
    return [summary, idle ? 'Nothing changed, idle time aside.\n' : 'Nothing changed.\n']
  }

  /**
   * @param {bigint} value
   * @returns {Cell[]}
   */
  const amountCells = value => signedAmount(changes, value).map(text => ({ text, style: styleOf(value) }))
  /** @param {TopRow} row */
  const toCells = row => [...amountCells(row.flat), ...amountCells(row.cum), row.name, placeCell(row, by)]
  return [
    summary,
    table(['flat', 'flat%', 'cum', 'cum%', by], shown, toCells, 'rrrrll', colour),
    remainder(shown.length, rows.length),
  ]
}

/**
 * Holds the changes to the threshold of `--fail-above`.
 * @param {Changes} changes
 * @param {Share} threshold
 * @param {'flat' | 'cum'} column
 * @returns {{ regressions: TopRow[], failure: string | undefined, limit: number }} `failure` says what grew most, if
 * the gate fails. `limit` is the threshold in the sample type's unit.
 */
function judge(changes, { text, numerator, denominator }, column) {
  const { baseTotal, change, rows } = changes
  /** @param {bigint} growth */
  const isTooMuch = growth => growth > 0n && growth * denominator >= numerator * baseTotal
  const regressions = rows.filter(row => isTooMuch(row[column]))
  const limit = (Number(numerator) * Number(baseTotal)) / Number(denominator)
  if (regressions.length === 0 && !isTooMuch(change)) return { regressions, failure: undefined, limit }

  const worst = regressions[0] ?? { name: 'the total', flat: change, cum: change }
  const [quantity, share] = signedAmount(changes, worst[column])
  const others = regressions.length > 1 ? `, and ${regressions.length - 1} more reached the limit` : ''
  const failure = `${worst.name} grew by ${quantity} (${share} of the base total; the limit is ${text})${others}`
  return { regressions, failure, limit }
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

/** @type {import('../types.js').Command} */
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
    ...IDLE,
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
    const save = PROFILE_NAME.test(flags.output ?? '') ? saver(flags) : undefined
    const subtraction = await subtract(await openEach(files, flags), flags)
    const { base, next, difference, remaining } = subtraction
    const changes = await measure(subtraction)
    const gate = flags.failAbove && judge(changes, flags.failAbove, flags.sort ?? 'flat')
    if (save) await save(narrowQuietly(difference, remaining))

    const { sampleType, baseTotal, change, elapsed, idle } = changes
    const rows = changes.rows.slice(0, flags.limit ?? DEFAULT_LIMIT)
    const data = { sampleType, baseTotal, change, elapsed, idle, rows, regressions: gate?.regressions }
    await report(save ? { ...flags, output: undefined } : flags, data, colour => toText(changes, rows, colour))
    if (gate?.failure === undefined) return 0

    const sides = await narrowAll([base, next], remaining, { isQuiet: true })
    const reasons = await explain(sides, flags, gate.limit)
    note([gate.failure, ...reasons].join('; '))
    return 1
  },
}
