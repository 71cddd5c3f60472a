// The `record` command, which profiles a command that it runs, or a process that is running.
'use strict'

const { parseQuantity } = require('../../quantities.js')
const { record, recordProcess } = require('../../reader/index.js')
const { UserError, isLibraryError } = require('../errors.js')
const { ANY_INPUT } = require('../flags.js')
const { note, print } = require('../output.js')
const { plannedFiles } = require('../record/files.js')
const { Relay, endBy } = require('../record/signals.js')
const { noteIfEmpty, noteWarnings } = require('../warnings.js')

/** @import { Ending } from '../../reader/types.js' */
/** @import { Reader } from '../input.js' */
/** @import { Flags } from '../types.js' */

/**
 * Makes the `read` of a flag that takes a whole number from 1.
 * @param {number} most
 */
const upTo = most => (/** @type {string} */ text) => {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > most) throw new Error(`expected a number from 1 to ${most}`)
  return Number(text)
}

/** @param {string} text */
function readMilliseconds(text) {
  const quantity = parseQuantity(text)
  if (text !== '0' && !(quantity?.kind === 'time' && quantity.amount >= 0)) {
    throw new Error('expected a time such as 30s or 500ms')
  }
  return Math.ceil(Number(quantity?.amount) / 1e6)
}

/**
 * @param {string[]} words
 * @param {Flags} flags
 */
function checkTarget(words, { pid, port, runs, noInlining }) {
  const needsCommand = (runs && '--runs') || (noInlining && '--no-inlining')
  if (pid === undefined && words.length === 0) throw new UserError('give a command after --, or --pid')
  if (pid === undefined && port !== undefined) throw new UserError('--port needs --pid')
  if (pid !== undefined && words.length > 0) throw new UserError('give a command or --pid, not both')
  if (pid !== undefined && needsCommand) throw new UserError(`${needsCommand} needs a command, and not --pid`)
}

/**
 * Starts one recording.
 * @param {string[]} words
 * @param {Flags} flags
 * @param {Relay} relay
 * @returns {{ profile: Promise<Reader>, ended: Promise<Ending> }}
 */
function begin(words, flags, relay) {
  const { pid, port, delay, duration } = flags
  const heap = flags.allocations ? /** @type {const} */ ('allocations') : flags.heap
  const options = { heap, delay, duration, sourceMaps: !flags.noSourceMaps }
  if (pid !== undefined) {
    if (duration === undefined) note('recording until Ctrl-C')
    const profile = recordProcess(pid, { ...options, port, signal: relay.interrupted })
    return { profile, ended: Promise.resolve({ code: 0, signal: null }) }
  }
  // Opening these makes a pipe non-blocking for all who share it. Starting the command undoes that, so it comes after.
  void [process.stdout, process.stderr]
  const recording = record(words, { ...options, inlining: !flags.noInlining })
  relay.passTo(recording)
  return recording
}

/**
 * Whether it is the command's own permissions that keep it from being recorded. It has then said so itself.
 * @param {string[]} words
 */
const isSandboxed = words => /--(experimental-)?permission\b/.test([process.env.NODE_OPTIONS, ...words].join(' '))

/**
 * Records each run, and writes its file. It stops after a run that fails.
 * @param {string[]} words
 * @param {Flags} flags
 * @param {Relay} relay
 */
async function recordRuns(words, flags, relay) {
  /** @type {Ending & { files: string[], warnings: string[] }} */
  const outcome = { files: [], code: 0, signal: null, warnings: [] }
  for (const { file, save } of plannedFiles(flags)) {
    const { profile, ended } = begin(words, flags, relay)
    let hasFailed = false
    try {
      const reader = await profile
      noteWarnings(reader.warnings)
      noteIfEmpty(reader)
      await save(reader)
      note(`wrote ${file}`)
      outcome.files.push(file)
      outcome.warnings.push(...reader.warnings)
      reader.close()
    } catch (error) {
      // The command may still be running, and its end is to be ours.
      if (!(error instanceof UserError || isLibraryError(error))) throw error
      const isEmpty = isLibraryError(error) && error.code === 'ERR_PPROF_NOT_FOUND'
      hasFailed = !(isEmpty && isSandboxed(words))
      note(error.message)
      outcome.warnings.push(error.message)
    }
    Object.assign(outcome, await ended.catch(() => ({})))
    if (hasFailed && outcome.code === 0) outcome.code = 2
    if (outcome.code !== 0 || relay.interrupted.aborted) break
  }
  return outcome
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Profile a Node.js command, with its workers and child processes, or a running process',
  operands: '-- COMMAND...',
  files: [0, Infinity],
  runsOperands: true,
  flags: {
    output: { short: 'o', value: 'FILE', help: 'where to write the profile, such as app.pb.gz, or the page, app.html' },
    heap: { help: 'record the heap instead of time: what is still alive at the end, and all allocations' },
    allocations: { help: 'as --heap, but where only one of the two can be counted, count the allocations' },
    delay: { value: 'TIME', read: readMilliseconds, help: 'leave out the start, such as 5s' },
    duration: { value: 'TIME', read: readMilliseconds, help: 'write the profile after this long; the process goes on' },
    pid: { value: 'PID', read: upTo(2 ** 31 - 1), help: 'profile this running process instead of a command' },
    port: { value: 'N', read: upTo(65535), help: "with --pid, the port of the process's inspector, if it is open" },
    'no-inlining': { help: "keep V8 from inlining, which can book a function's time to its caller" },
    runs: { value: 'N', read: upTo(9999), help: 'run it N times, and write app-1.pb.gz, app-2.pb.gz and so on' },
    source: { help: 'embed the source of hot lines in the page' },
    json: { help: 'end with a line of JSON: the files, the exit code or signal, and the warnings' },
    'no-source-maps': ANY_INPUT['no-source-maps'],
  },
  examples: [
    'record -o app.pb.gz -- node app.js',
    'record --heap --delay 5s -o heap.pb.gz -- npm start',
    'record --pid 4321 --duration 10s -o flame.html',
  ],
  async run(words, flags) {
    checkTarget(words, flags)
    const relay = new Relay()
    const outcome = await recordRuns(words, flags, relay).finally(() => relay.close())
    if (flags.json) await print(`${JSON.stringify(outcome)}\n`)
    return outcome.code ?? endBy(/** @type {NodeJS.Signals} */ (outcome.signal))
  },
}
