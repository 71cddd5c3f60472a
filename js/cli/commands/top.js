// The `top` command, which lists what is heaviest.
'use strict'

const { FILTER, IDLE, INPUT, RANKING, REPORT } = require('../flags.js')
const { openSum } = require('../input.js')
const { report } = require('../output.js')
const { placeCell, rank, remainder } = require('../ranking.js')
const { printable, table } = require('../text.js')
const { whyEmpty } = require('../warnings.js')

/** @import { Reader } from '../input.js' */

/**
 * @param {Reader} reader
 * @param {Reader} kept What the filters left.
 * @param {string} type
 * @returns {string}
 */
function whyNoRows(reader, kept, type) {
  if (kept.getSampleCount() === 0) return whyEmpty(reader) ?? 'the filters leave no sample'
  const others = reader.sampleTypes.map(sampleType => sampleType.type).filter(other => other !== type)
  const hint = others.length > 0 ? `; try --sample-type with ${others.join(', ')}` : ''
  return `no sample with a stack has a value for ${type}${hint}`
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'List the heaviest functions, lines, files, packages or label values',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...RANKING, ...FILTER, ...IDLE, ...REPORT, ...INPUT },
  examples: [
    'top profile.pb.gz',
    'top --by package --sort cum profile.pb.gz',
    'top --focus "^render" -n 5 --json *.pb.gz',
  ],
  async run(files, flags) {
    const reader = await openSum(files, flags)
    const { reader: kept, by, sampleType, total, idle, heading, amount, count, rows } = await rank(reader, flags)
    /** @param {import('../../reader/types.js').TopRow} row */
    const toCells = row => [...amount(row.flat), ...amount(row.cum), row.name, placeCell(row, by)]
    return report(flags, { sampleType, total, idle, rows }, colour => {
      if (count === 0 && idle) return heading
      if (count === 0) return `Nothing to show: ${printable(whyNoRows(reader, kept, sampleType.type))}.\n`
      return [
        `${heading}\n`,
        table(['flat', 'flat%', 'cum', 'cum%', by], rows, toCells, 'rrrrll', colour),
        remainder(rows.length, count),
      ]
    })
  },
}
