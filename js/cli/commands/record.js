// The `record` command, which runs a program under the profiler. The work is done in `../record`.
'use strict'

const fs = require('fs')
const path = require('path')
const { validate } = require('../../reader/index.js')
const { UserError, reasonOf } = require('../errors.js')
const { ANY_INPUT } = require('../flags.js')
const { note } = require('../output.js')
const { noteWarnings } = require('../warnings.js')
const { recordOnce } = require('../record/run.js')
const { saver } = require('../save.js')

/**
 * @param {string} text
 * @returns {number}
 */
function readRuns(text) {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new Error('expected a number from 1 to 9999')
  return Number(text)
}

/**
 * `base.pb.gz` becomes `base-1.pb.gz`.
 * @param {string} file
 * @param {number} run
 * @returns {string}
 */
const numbered = (file, run) => file.replace(/((\.otlp)?\.[a-z]+)?(\.gz)?$/i, ending => `-${run}${ending}`)

/**
 * Fails now rather than after a long run.
 * @param {string | undefined} file
 * @returns {asserts file is string}
 */
function checkOutput(file) {
  if (file === undefined || file === '-') throw new UserError("give -o FILE, since standard output is the command's")
  try {
    fs.accessSync(path.dirname(file), fs.constants.W_OK)
    if (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder')
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${reasonOf(error)}`)
  }
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Run a Node.js command under the profiler, with its workers and child processes',
  operands: '-- COMMAND...',
  files: [1, Infinity],
  runsOperands: true,
  flags: {
    output: { short: 'o', value: 'FILE', help: 'where to write the profile, such as app.pb.gz' },
    heap: { help: 'record allocations instead of time' },
    'no-inlining': { help: "keep V8 from inlining, which can book a function's time to its caller" },
    runs: { value: 'N', read: readRuns, help: 'run it N times, and write app-1.pb.gz, app-2.pb.gz and so on' },
    'no-source-maps': ANY_INPUT['no-source-maps'],
  },
  examples: ['record -o app.pb.gz -- node app.js', 'record --runs 5 -o base.pb.gz -- npm run bench'],
  async run(words, flags) {
    checkOutput(flags.output)
    // Reading anything throws if the binary is missing, which is also better known before a long run.
    validate(new Uint8Array(0))
    for (let run = 1; run <= (flags.runs ?? 1); run++) {
      const output = flags.runs ? numbered(flags.output, run) : flags.output
      const save = saver({ output })
      const { code, signal, reader } = await recordOnce(words, flags)
      if (reader === undefined) {
        note(`${words[0]} left no profile; it must run Node.js, and pass NODE_OPTIONS on`)
        return code || 2
      }
      noteWarnings(reader.warnings)
      await save(reader)
      reader.close()
      note(`wrote ${output}`)
      if (code !== 0 || signal) return code
    }
    return 0
  },
}
