// The `merge` command, which adds profiles up into one.
'use strict'

const fs = require('fs')
const { ProfileReader } = require('../../reader/index.js')
const { UserError } = require('../errors.js')
const { FILTER, INPUT, OUTPUT } = require('../flags.js')
const { mergeFiles, openOptions } = require('../input.js')
const { narrow } = require('../narrow.js')
const { TO, saver } = require('../save.js')

/** @param {string} file */
const realPath = file => (fs.existsSync(file) ? fs.realpathSync(file) : undefined)

/**
 * A merge keeps only the sample types that every input has, so it must not replace an input that has more.
 * @param {string[]} files
 * @param {import('../types.js').Flags} flags
 * @param {import('../input.js').Reader} merged
 */
async function refuseLoss(files, flags, merged) {
  const output = flags.output && flags.output !== '-' ? realPath(flags.output) : undefined
  if (output === undefined || !files.some(file => realPath(file) === output)) return
  const replaced = await ProfileReader.openAsync(output, openOptions(flags))
  const lost = replaced.sampleTypes.filter(({ type }) => !merged.sampleTypes.some(kept => kept.type === type))
  replaced.close()
  if (lost.length === 0) return
  const names = lost.map(({ type }) => type).join(', ')
  throw new UserError(`${flags.output} would lose ${names}, which another input lacks; write the merge to a new file`)
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Add profiles up into one',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    ...OUTPUT,
    ...TO,
    'no-threads': { help: 'do not label each V8 file\'s samples with its name, as "thread"' },
    ...FILTER,
    ...INPUT,
  },
  examples: ['merge profiles/*.pb.gz -o day.pb.gz', 'merge day.pb.gz latest.pb.gz -o day.pb.gz'],
  async run(files, flags) {
    const save = saver(flags)
    const merged = await mergeFiles(files, flags)
    await refuseLoss(files, flags, merged)
    return save(narrow(merged, flags))
  },
}
