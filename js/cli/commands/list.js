// The `list` command, which shows source with its values by line.
'use strict'

const fs = require('fs')
const { UserError } = require('../errors.js')
const { FILTER, IDLE, INPUT, LIMIT, REPORT, ROOT, SAMPLE_TYPE, readPattern } = require('../flags.js')
const { openSum } = require('../input.js')
const { report } = require('../output.js')
const { DEFAULT_LIMIT, examine, inWords, placeOf, remainder, shortPath, withIdleHint } = require('../ranking.js')
const { printable, table } = require('../text.js')
const { noteWarnings } = require('../warnings.js')

/** @import { ListedFunction, ListedLine } from '../../reader/types.js' */

/** Stands for the lines of source that are left out between two rows. */
const GAP = Symbol('gap')

/**
 * Names a function, its place, and where its source was found if that is somewhere else.
 * @param {ListedFunction} listed
 */
function titleOf({ name, file, line, sourceFrom }) {
  if (!file) return name
  const title = `${name} in ${placeOf({ file, line })}`
  if (!sourceFrom) return `${title}, with no readable source under the root folder`
  return sourceFrom === file ? title : `${title}, read from ${shortPath(sourceFrom)}`
}

/**
 * @param {ListedFunction} listed
 * @returns {Array<ListedLine | typeof GAP>}
 */
function rowsOf({ lines, sourceFrom }) {
  if (!sourceFrom) return lines
  return lines.flatMap((row, index) => {
    const followsGap = index > 0 && row.line > lines[index - 1].line + 1
    return followsGap ? [GAP, row] : [row]
  })
}

/**
 * @param {ListedFunction} listed
 * @param {import('../ranking.js').Amount} amount
 * @param {boolean} colour
 */
function* toText(listed, amount, colour) {
  /** @param {bigint} value */
  const quantity = value => (value === 0n ? '.' : amount(value)[0])
  /**
   * @param {ListedLine | typeof GAP} row
   * @returns {import('../text.js').Cell[]}
   */
  function toCells(row) {
    if (row === GAP) return ['', '', '…', '']
    const text = row.text?.replaceAll('\t', '  ') ?? ''
    const style = row.cum === 0n ? 'dim' : undefined
    return [quantity(row.flat), quantity(row.cum), String(row.line || '?'), { text, style }]
  }
  yield `\n${printable(titleOf(listed))}\n`
  yield `flat ${inWords(amount(listed.flat))}, cum ${inWords(amount(listed.cum))}\n`
  yield* table(['flat', 'cum', 'line', ''], rowsOf(listed), toCells, 'rrrl', colour)
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Show the source of matching functions, with their values by line',
  operands: 'PATTERN FILE...',
  files: [2, Infinity],
  flags: { ...ROOT, ...SAMPLE_TYPE, ...LIMIT, ...FILTER, ...IDLE, ...REPORT, ...INPUT },
  examples: ['list computeChecksum app.cpuprofile', 'list --root ~/shop "^render" profile.pb.gz'],
  async run([text, ...files], flags) {
    const pattern = readPattern(text)
    if (flags.root !== undefined && !fs.existsSync(flags.root)) {
      throw new UserError(`--root ${flags.root}: there is no such folder`)
    }
    const { reader, sampleType, total, idle, heading, amount } = examine(await openSum(files, flags), flags)
    const options = { sampleType: flags.sampleType, rootDir: flags.root, sourceMaps: flags.sourceMaps }
    const { functions: all, notes } = await reader.listAsync(pattern, options).catch(error => {
      throw withIdleHint(error, idle)
    })
    const functions = all.slice(0, flags.limit ?? DEFAULT_LIMIT)
    noteWarnings(all.length > 0 ? notes : [`the functions that match ${pattern} have no ${sampleType.type}`])
    return report(flags, { sampleType, total, idle, functions }, colour => {
      return [
        heading,
        ...functions.map(listed => toText(listed, amount, colour)),
        remainder(functions.length, all.length),
      ]
    })
  },
}
