'use strict'

const { FILTER, INPUT, RANKING, REPORT } = require('../flags.js')
const { openFiles } = require('../input.js')
const { report } = require('../output.js')
const { placeOf, rank, remainder } = require('../ranking.js')
const { heading, percent, printable, table } = require('../text.js')
const { formatValue } = require('../units.js')

/** @import { Cell } from '../text.js' */
/** @import { Reader } from '../input.js' */

/** Why there are no rows. @param {Reader} reader @param {string} type @returns {string} */
function whyEmpty (reader, type) {
  if (reader.getSampleCount() === 0) return 'The profile has no samples.'
  const others = reader.sampleTypes.map(kind => kind.type).filter(other => other !== type)
  const hint = others.length > 0 ? ` Try --sample-type with ${others.join(', ')}.` : ''
  return `No sample with a stack has a value for ${type}.${hint}`
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'List the heaviest functions, lines, files, packages or label values',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...RANKING, ...FILTER, ...REPORT, ...INPUT },
  examples: ['top profile.pb.gz', 'top --by package --sort cum profile.pb.gz', 'top --focus "^render" -n 5 --json *.pb.gz'],
  async run (files, flags) {
    const { reader, by, sampleType, total, whole, count, rows } = await rank(await openFiles(files, flags), flags)
    return report(flags, { sampleType, total, rows }, colour => {
      if (count === 0) return `${printable(whyEmpty(reader, sampleType.type))}\n`
      /** @param {bigint} value */
      const amount = value => [formatValue(value, sampleType.unit), percent(value, whole)]
      /** @type {Cell[][]} */
      const lines = rows.map(row => [...amount(row.flat), ...amount(row.cum), row.name, { text: placeOf(row), style: 'dim' }])
      return `Total ${printable(sampleType.type)}: ${formatValue(total, sampleType.unit)}\n\n` +
        table([heading(['flat', 'flat%', 'cum', 'cum%', by]), ...lines], 'rrrrll', colour) + remainder(rows.length, count)
    })
  },
}
