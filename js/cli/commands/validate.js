// The `validate` command, which lists what is wrong with profiles.
'use strict'

const fs = require('fs')
const { validateAsync } = require('../../reader/index.js')
const { INPUT, REPORT } = require('../flags.js')
const { nameOf, openOptions, openSource, sourceOf } = require('../input.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { printable } = require('../text.js')

/** @import { Problem } from '../../reader/types.js' */
/** @typedef {{ file: string, problems: Problem[] }} Result */

/**
 * @param {string} file
 * @returns {Promise<boolean>}
 */
const isFile = file =>
  fs.promises.stat(file).then(
    status => status.isFile(),
    () => false,
  )

/**
 * @param {string} file
 * @param {import('../types.js').Flags} flags
 * @returns {Promise<Problem[]>}
 */
async function problemsOf(file, flags) {
  const source = await sourceOf(file, flags)
  // Opening prints the warnings, which validating does not. A named pipe can be read only once, so it goes without.
  const canReadTwice = typeof source !== 'string' || (await isFile(source))
  const reader = canReadTwice ? await openSource(source, file, flags).catch(() => undefined) : undefined
  if (reader === undefined) return validateAsync(source, openOptions(flags))
  reader.close()
  return []
}

/**
 * @param {Result} result
 * @returns {string[]}
 */
function toLines({ file, problems }) {
  const findings = problems.length === 0 ? ['valid'] : problems.map(problem => problem.message)
  return findings.map(finding => `${printable(nameOf(file))}: ${printable(finding)}\n`)
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'List what is wrong with profiles, and exit with 2 if anything is',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: { ...REPORT, ...INPUT },
  examples: ['validate profile.pb.gz', 'validate --json uploads/*'],
  async run(files, flags) {
    /** @type {Result[]} */
    const results = []
    for (const file of files) {
      progress.update(`Checking ${nameOf(file)}`)
      results.push({ file, problems: await problemsOf(file, flags) })
    }
    await report(flags, results, () => results.flatMap(toLines))
    return results.some(({ problems }) => problems.length > 0) ? 2 : 0
  },
}
