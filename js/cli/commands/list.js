'use strict'

const fs = require('fs')
const { UserError } = require('../arguments.js')
const { FILTER, INPUT, LIMIT, REPORT, ROOT, SAMPLE_TYPE, readPattern } = require('../flags.js')
const { noteWarnings, openFiles } = require('../input.js')
const { report } = require('../output.js')
const { DEFAULT_LIMIT, examine, placeOf, remainder, shortPath } = require('../ranking.js')
const { printable, table } = require('../text.js')

/** @import { ListedFunction, ListedLine } from '../../reader/types.js' */

/**
 * @param {ListedFunction} listed
 * @param {(value: bigint) => string[]} amount
 * @param {boolean} colour
 */
function* toText({ name, file, line, flat, cum, sourceFrom, lines }, amount, colour) {
  const origin =
    !file || sourceFrom === file
      ? ''
      : sourceFrom
        ? `, read from ${shortPath(sourceFrom)}`
        : ', with no readable source under the root folder'
  yield `\n${printable(`${name}${file ? ` in ${placeOf({ file, line })}` : ''}${origin}`)}\n`
  yield `flat ${amount(flat).join(' (')}), cum ${amount(cum).join(' (')})\n`
  const rows = lines.flatMap((row, at) =>
    at > 0 && sourceFrom && row.line > lines[at - 1].line + 1 ? [undefined, row] : [row],
  )
  /**
   * @param {ListedLine | undefined} row
   * @returns {import('../text.js').Cell[]}
   */
  const cells = row => {
    if (row === undefined) return ['', '', '…', '']
    const values = [row.flat, row.cum].map(value => (value === 0n ? '.' : amount(value)[0]))
    return [
      ...values,
      String(row.line || '?'),
      { text: row.text?.replaceAll('\t', '  ') ?? '', style: row.cum === 0n ? 'dim' : undefined },
    ]
  }
  yield* table(['flat', 'cum', 'line', ''], rows, cells, 'rrrl', colour)
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Show the source of matching functions, with their values by line',
  operands: 'PATTERN FILE...',
  files: [2, Infinity],
  flags: { ...ROOT, ...SAMPLE_TYPE, ...LIMIT, ...FILTER, ...REPORT, ...INPUT },
  examples: ['list computeChecksum app.cpuprofile', 'list --root ~/shop "^render" profile.pb.gz'],
  async run([text, ...files], flags) {
    const pattern = readPattern(text)
    if (flags.root !== undefined && !fs.existsSync(flags.root))
      throw new UserError(`--root ${flags.root}: there is no such folder`)
    const { reader, sampleType, total, heading, amount } = examine(await openFiles(files, flags), flags)
    const { functions: all, notes } = await reader.listAsync(pattern, {
      sampleType: flags.sampleType,
      rootDir: flags.root,
    })
    const functions = all.slice(0, flags.limit ?? DEFAULT_LIMIT)
    noteWarnings(all.length > 0 ? notes : [`the functions that match ${pattern} have no ${sampleType.type}`])
    return report(flags, { sampleType, total, functions }, colour => {
      return [
        heading,
        ...functions.map(listed => toText(listed, amount, colour)),
        remainder(functions.length, all.length),
      ]
    })
  },
}
