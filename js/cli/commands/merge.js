'use strict'

const { FILTER, INPUT, OUTPUT } = require('../flags.js')
const { mergeFiles } = require('../input.js')
const { narrow } = require('../narrow.js')
const { TO, saver } = require('../save.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Add profiles up into one',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...OUTPUT, ...TO, 'no-threads': { help: 'do not label each V8 file\'s samples with its name, as "thread"' }, ...FILTER, ...INPUT },
  examples: ['merge profiles/*.pb.gz -o day.pb.gz', 'merge day.pb.gz latest.pb.gz -o day.pb.gz'],
  async run (files, flags) {
    const save = saver(flags)
    return save(narrow(await mergeFiles(files, flags), flags))
  },
}
