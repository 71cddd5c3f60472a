'use strict'

const { validateAsync } = require('../../reader/index.js')
const { INPUT, REPORT } = require('../flags.js')
const { nameOf, openOptions, sourceOf } = require('../input.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { printable } = require('../text.js')

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'List what is wrong with profiles, and exit with 2 if anything is',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...REPORT, ...INPUT },
  examples: ['validate profile.pb.gz', 'validate --json uploads/*'],
  async run (files, flags) {
    /** @type {Array<{ file: string, problems: import('../../reader/types.js').Problem[] }>} */
    const results = []
    for (const file of files) {
      progress.update(`Checking ${nameOf(file)}`)
      results.push({ file, problems: await validateAsync(await sourceOf(file, flags), openOptions(flags)) })
    }
    await report(flags, results, () => results.flatMap(({ file, problems }) => {
      const findings = problems.length === 0 ? ['valid'] : problems.map(problem => problem.message)
      return findings.map(finding => `${printable(`${nameOf(file)}: ${finding}`)}\n`)
    }).join(''))
    return results.some(({ problems }) => problems.length > 0) ? 2 : 0
  },
}
