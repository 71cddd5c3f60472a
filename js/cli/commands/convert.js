// The `convert` command, which writes a profile in another format.
'use strict'

const { FILTER, INPUT, OUTPUT, SAMPLE_TYPE } = require('../flags.js')
const { openEach } = require('../input.js')
const { narrow } = require('../narrow.js')
const { TO, saver } = require('../save.js')

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Write a profile in another format',
  operands: 'FILE',
  files: [1, 1],
  flags: {
    ...OUTPUT,
    ...TO,
    'sample-type': {
      ...SAMPLE_TYPE['sample-type'],
      help: 'the value that folded text holds; other formats hold them all',
    },
    ...FILTER,
    ...INPUT,
  },
  examples: [
    'convert app.cpuprofile -o app.pb.gz',
    'convert profile.pb.gz --service checkout -o request.otlp',
    'convert --to folded profile.pb.gz',
  ],
  async run(files, flags) {
    const save = saver(flags)
    const [reader] = await openEach(files, flags)
    return save(narrow(reader, flags))
  },
}
