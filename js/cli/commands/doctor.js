// The `doctor` command, which checks a project's set-up. The work is done in `../doctor`.
'use strict'

const fs = require('fs')
const { UserError } = require('../errors.js')
const { diagnose } = require('../doctor/diagnose.js')
const { toText } = require('../doctor/text.js')
const { REPORT } = require('../flags.js')
const { report } = require('../output.js')

/** @type {import('../types.js').Command} */
module.exports = {
  summary: "Say whether a project's profilers get this package, and how to make them",
  operands: '[FOLDER]',
  files: [0, 1],
  flags: {
    hook: { help: 'the service starts with the hook, though NODE_OPTIONS and scripts.start do not show it' },
    ...REPORT,
  },
  examples: ['doctor --hook', 'doctor --json services/checkout'],
  async run([folder = '.'], flags) {
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`${folder} is not a folder`)
    const diagnosis = diagnose(fs.realpathSync(folder), flags.hook === true)
    await report(flags, diagnosis, () => toText(diagnosis))
    return diagnosis.ok ? 0 : 1
  },
}
