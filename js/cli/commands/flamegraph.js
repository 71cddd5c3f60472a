// The `flamegraph` command, which draws a profile, or a difference, as a web page.
'use strict'

const path = require('path')
const { UserError } = require('../errors.js')
const { FILTER, IDLE, INPUT, NORMALIZE, OUTPUT, ROOT, SAMPLE_TYPE } = require('../flags.js')
const { nameOf, openSum } = require('../input.js')
const { narrow, reportFilter } = require('../narrow.js')
const { isTerminal, print } = require('../output.js')
const progress = require('../progress.js')
const { subtract } = require('../subtract.js')
const { noteIfEmpty } = require('../warnings.js')

/** @import { Flags } from '../types.js' */

/**
 * What to draw.
 * @typedef {object} Drawing
 * @property {import('../input.js').Reader} reader
 * @property {Flags} filters Those that are still to be applied.
 * @property {string} title
 * @property {string} note The line under the title.
 */

/** @param {string[]} files */
const titleOf = files => path.basename(nameOf(files[0])) + (files.length > 1 ? ` and ${files.length - 1} more` : '')

/**
 * @param {number} count
 * @param {string} side
 */
const describeRuns = (count, side) => (count === 1 ? `1 ${side} run` : `the mean of ${count} ${side} runs`)

/**
 * @param {string[]} files
 * @param {Flags} flags
 * @returns {Promise<Drawing>}
 */
async function openProfile(files, flags) {
  const reader = await openSum(files, flags)
  noteIfEmpty(reader)
  return { reader, filters: flags, note: '', title: titleOf(files) }
}

/**
 * Opens the difference between the means of two sides. Each file is one run of its side.
 * @param {string[]} baseFiles
 * @param {string[]} nextFiles
 * @param {Flags} flags
 * @returns {Promise<Drawing>}
 */
async function openDifference(baseFiles, nextFiles, flags) {
  const sides = []
  for (const files of [baseFiles, nextFiles]) {
    const side = await openSum(files, { ...flags, noThreads: true })
    noteIfEmpty(side, nameOf(files[0]))
    sides.push(side)
  }
  const baseRuns = baseFiles.length
  const nextRuns = nextFiles.length
  const { difference, remaining } = await subtract(sides, flags, { baseRuns, nextRuns })
  const notes = [
    baseRuns + nextRuns > 2 && `${describeRuns(nextRuns, 'next')} against ${describeRuns(baseRuns, 'base')}`,
    flags.normalize && 'normalized',
    flags.since && `since ${flags.since}`,
    flags.until && `until ${flags.until}`,
    flags.prune && 'pruned',
  ]
  const title = `${titleOf(baseFiles)} → ${titleOf(nextFiles)}`
  return { reader: difference, filters: remaining, note: notes.filter(Boolean).join(', '), title }
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Draw a flame graph as one HTML file that works offline',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    ...OUTPUT,
    base: {
      value: 'FILE',
      repeats: true,
      help: 'compare with this run, or the mean of several: red grew, blue shrank',
    },
    ...NORMALIZE,
    title: { value: 'TEXT', help: 'the heading (default: the names of the files)' },
    source: { help: 'embed the source of hot lines' },
    ...ROOT,
    ...SAMPLE_TYPE,
    ...FILTER,
    ...IDLE,
    ...INPUT,
  },
  examples: ['flamegraph profile.pb.gz -o flame.html', 'flamegraph --base before.pb.gz after.pb.gz -o change.html'],
  async run(files, flags) {
    const { base, sampleType, source, sourceMaps, root: rootDir } = flags
    if (isTerminal(flags.output)) {
      throw new UserError('a flame graph is a web page; give -o FILE.html, or redirect the output')
    }
    if (flags.normalize && base === undefined) throw new UserError('--normalize needs --base')

    const drawing = base ? await openDifference(base, files, flags) : await openProfile(files, flags)
    const { reader, filters, note } = drawing
    // The page applies the filters itself. This call only warns of those that match nothing.
    narrow(reader, filters)
    progress.update('Drawing')
    const title = flags.title ?? drawing.title
    const filter = reportFilter(reader, filters)
    const page = await reader.flameGraphAsync({ title, note, sampleType, source, rootDir, sourceMaps, filter })
    return print(page, flags.output)
  },
}
