'use strict'

const fs = require('fs')
const { validateAsync } = require('../../reader/index.js')
const { INPUT, REPORT } = require('../flags.js')
const { nameOf, openOptions, openSource, sourceOf } = require('../input.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { printable } = require('../text.js')

/**
 * @param {string} file
 * @returns {Promise<boolean>}
 */
const isFile = file =>
  fs.promises.stat(file).then(
    status => status.isFile(),
    () => false,
  )

/** @param {import('../input.js').Reader} reader */
function close(reader) {
  reader.close()
  return true
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'List what is wrong with profiles, and exit with 2 if anything is',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...REPORT, ...INPUT },
  examples: ['validate profile.pb.gz', 'validate --json uploads/*'],
  async run(files, flags) {
    /** @type {Array<{ file: string, problems: import('../../reader/types.js').Problem[] }>} */
    const results = []
    for (const file of files) {
      progress.update(`Checking ${nameOf(file)}`)
      const given = await sourceOf(file, flags)
      // Opening prints the warnings. A pipe can be read only once, so it goes without.
      const isValid =
        (typeof given !== 'string' || (await isFile(given))) &&
        (await openSource(given, file, flags).then(close, () => false))
      results.push({ file, problems: isValid ? [] : await validateAsync(given, openOptions(flags)) })
    }
    await report(flags, results, () =>
      results
        .flatMap(({ file, problems }) => {
          const findings = problems.length === 0 ? ['valid'] : problems.map(problem => problem.message)
          return findings.map(finding => `${printable(`${nameOf(file)}: ${finding}`)}\n`)
        })
        .join(''),
    )
    return results.some(({ problems }) => problems.length > 0) ? 2 : 0
  },
}
