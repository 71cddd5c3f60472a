'use strict'

const path = require('path')
const { UserError } = require('../arguments.js')
const { FILTER, INPUT, OUTPUT, SAMPLE_TYPE } = require('../flags.js')
const { page } = require('../flamegraph/page.js')
const { nameOf, narrow, noteIfEmpty, openFile, openFiles, subtract } = require('../input.js')
const { isTerminal, print } = require('../output.js')
const progress = require('../progress.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Draw a flame graph as one HTML file that works offline',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    ...OUTPUT,
    base: { value: 'FILE', help: 'compare with this profile: red grew, blue shrank' },
    title: { value: 'TEXT', help: 'the heading (default: the names of the files)' },
    ...SAMPLE_TYPE,
    ...FILTER,
    ...INPUT,
  },
  examples: ['flamegraph profile.pb.gz -o flame.html', 'flamegraph --base before.pb.gz after.pb.gz -o change.html'],
  async run (files, flags) {
    if (isTerminal(flags.output)) throw new UserError('a flame graph is a web page; give -o FILE.html, or redirect the output')
    let reader = noteIfEmpty(await openFiles(files, flags))
    let title = path.basename(nameOf(files[0])) + (files.length > 1 ? ` and ${files.length - 1} more` : '')
    if (flags.base !== undefined) {
      reader = await subtract(noteIfEmpty(await openFile(flags.base, flags), flags.base), reader, flags)
      title = `${path.basename(nameOf(flags.base))} → ${title}`
    }
    progress.update('Drawing')
    return print(await page(narrow(reader, flags), flags.title ?? title, flags.sampleType), flags.output)
  },
}
