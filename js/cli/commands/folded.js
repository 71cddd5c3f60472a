// The `folded` command, which prints a line for each stack.
'use strict'

const { FILTER, INPUT, OUTPUT, SAMPLE_TYPE } = require('../flags.js')
const { openSum } = require('../input.js')
const { narrow } = require('../narrow.js')
const { saver } = require('../save.js')
const { noteIfEmpty } = require('../warnings.js')

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Print one line for each stack, as flame graph tools read them',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...SAMPLE_TYPE, ...FILTER, ...OUTPUT, ...INPUT },
  examples: ['folded profile.pb.gz', 'folded --sample-type samples profile.pb.gz -o stacks.folded'],
  async run(files, flags) {
    const save = saver({ ...flags, to: 'folded' })
    const reader = await openSum(files, flags)
    noteIfEmpty(reader)
    return save(narrow(reader, flags))
  },
}
