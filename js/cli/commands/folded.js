'use strict'

const { FILTER, INPUT, OUTPUT, SAMPLE_TYPE } = require('../flags.js')
const { noteIfEmpty, openFiles } = require('../input.js')
const { narrow } = require('../narrow.js')
const { saver } = require('../save.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Print one line for each stack, as flame graph tools read them',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...SAMPLE_TYPE, ...FILTER, ...OUTPUT, ...INPUT },
  examples: ['folded profile.pb.gz', 'folded --sample-type samples profile.pb.gz -o stacks.folded'],
  async run(files, flags) {
    const save = saver({ ...flags, to: 'folded' })
    return save(narrow(noteIfEmpty(await openFiles(files, flags)), flags))
  },
}
