'use strict'

const { FILTER, INPUT, OUTPUT, SAMPLE_TYPE } = require('../flags.js')
const { narrow, openFiles } = require('../input.js')
const { saver } = require('../save.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Print one line for each stack, as flame graph tools read them',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...SAMPLE_TYPE, ...FILTER, ...OUTPUT, ...INPUT },
  examples: ['folded profile.pb.gz', 'folded --sample-type samples profile.pb.gz -o stacks.folded'],
  async run (files, flags) {
    return saver({ ...flags, to: 'folded' })(narrow(await openFiles(files, flags), flags))
  },
}
