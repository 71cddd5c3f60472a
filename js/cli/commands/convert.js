'use strict'

const { FILTER, INPUT, OUTPUT, SAMPLE_TYPE } = require('../flags.js')
const { narrow, openFile } = require('../input.js')
const { TO, saver } = require('../save.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Write a profile in another format',
  operands: 'FILE',
  files: [1, 1],
  flags: {
    ...OUTPUT,
    ...TO,
    'sample-type': { ...SAMPLE_TYPE['sample-type'], help: 'the value that folded text holds; other formats hold them all' },
    ...FILTER,
    ...INPUT,
  },
  examples: ['convert upload.zst -o profile.pb.gz', 'convert stacks.folded -o profile.pb.gz', 'convert --to folded profile.pb.gz'],
  async run ([file], flags) {
    const save = saver(flags)
    return save(narrow(await openFile(file, flags), flags))
  },
}
