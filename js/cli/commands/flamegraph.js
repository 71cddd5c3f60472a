'use strict'

const path = require('path')
const { UserError } = require('../arguments.js')
const { FILTER, INPUT, NORMALIZE, OUTPUT, ROOT, SAMPLE_TYPE } = require('../flags.js')
const { nameOf, noteIfEmpty, openFile, openFiles } = require('../input.js')
const { filterOptions, narrow } = require('../narrow.js')
const { isTerminal, print } = require('../output.js')
const progress = require('../progress.js')
const { subtract } = require('../subtract.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Draw a flame graph as one HTML file that works offline',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    ...OUTPUT,
    base: { value: 'FILE', help: 'compare with this profile: red grew, blue shrank' },
    ...NORMALIZE,
    title: { value: 'TEXT', help: 'the heading (default: the names of the files)' },
    source: { help: 'embed the source of hot lines' },
    ...ROOT,
    ...SAMPLE_TYPE,
    ...FILTER,
    ...INPUT,
  },
  examples: ['flamegraph profile.pb.gz -o flame.html', 'flamegraph --base before.pb.gz after.pb.gz -o change.html'],
  async run (files, flags) {
    if (isTerminal(flags.output)) throw new UserError('a flame graph is a web page; give -o FILE.html, or redirect the output')
    if (flags.normalize && flags.base === undefined) throw new UserError('--normalize needs --base')
    let [reader, filters, note] = [noteIfEmpty(await openFiles(files, flags)), flags, '']
    let title = path.basename(nameOf(files[0])) + (files.length > 1 ? ` and ${files.length - 1} more` : '')
    if (flags.base !== undefined) {
      ({ difference: reader, remaining: filters } = await subtract([noteIfEmpty(await openFile(flags.base, flags), flags.base), reader], flags))
      title = `${path.basename(nameOf(flags.base))} → ${title}`
      note = [flags.normalize && 'normalized', flags.since && `since ${flags.since}`, flags.until && `until ${flags.until}`, flags.prune && 'pruned'].filter(Boolean).join(', ')
    }
    // For what it says of filters that match nothing.
    narrow(reader, filters)
    progress.update('Drawing')
    const { sampleType, source, root: rootDir } = flags
    return print(await reader.flameGraphAsync({ title: flags.title ?? title, note, sampleType, source, rootDir, filter: filterOptions(reader, filters) }), flags.output)
  },
}
