'use strict'

const path = require('path')
const { UserError } = require('../arguments.js')
const { FILTER, INPUT, NORMALIZE, OUTPUT, ROOT, SAMPLE_TYPE } = require('../flags.js')
const { nameOf, noteIfEmpty, openFiles } = require('../input.js')
const { filterOptions, narrow } = require('../narrow.js')
const { isTerminal, print } = require('../output.js')
const progress = require('../progress.js')
const { subtract } = require('../subtract.js')

/** @param {string[]} files */
const titleOf = files => path.basename(nameOf(files[0])) + (files.length > 1 ? ` and ${files.length - 1} more` : '')

/**
 * @param {number} count
 * @param {string} side
 */
const describeRuns = (count, side) => (count === 1 ? `1 ${side} run` : `the mean of ${count} ${side} runs`)

/**
 * Each file is one run of its side.
 * @param {string[]} baseFiles
 * @param {string[]} nextFiles
 * @param {import('../arguments.js').Flags} flags
 */
async function openDifference(baseFiles, nextFiles, flags) {
  const sides = []
  for (const files of [baseFiles, nextFiles])
    sides.push(noteIfEmpty(await openFiles(files, { ...flags, noThreads: true }), files[0]))
  const [baseRuns, nextRuns] = [baseFiles.length, nextFiles.length]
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

/** @type {import('../arguments.js').Command} */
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
    ...INPUT,
  },
  examples: ['flamegraph profile.pb.gz -o flame.html', 'flamegraph --base before.pb.gz after.pb.gz -o change.html'],
  async run(files, flags) {
    if (isTerminal(flags.output))
      throw new UserError('a flame graph is a web page; give -o FILE.html, or redirect the output')
    if (flags.normalize && flags.base === undefined) throw new UserError('--normalize needs --base')
    const { base: baseFiles } = flags
    const { reader, filters, note, title } = baseFiles
      ? await openDifference(baseFiles, files, flags)
      : { reader: noteIfEmpty(await openFiles(files, flags)), filters: flags, note: '', title: titleOf(files) }
    // For what it says of filters that match nothing.
    narrow(reader, filters)
    progress.update('Drawing')
    const { sampleType, source, root: rootDir } = flags
    return print(
      await reader.flameGraphAsync({
        title: flags.title ?? title,
        note,
        sampleType,
        source,
        rootDir,
        filter: filterOptions(reader, filters),
      }),
      flags.output,
    )
  },
}
