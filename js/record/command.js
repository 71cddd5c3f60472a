// Runs a command with the agent in it, and merges what its threads wrote.
'use strict'

const { spawn } = require('child_process')
const { setTimeout: sleep } = require('timers/promises')
const { checkOptions, checkString } = require('../arguments.js')
const { failure, partsOf, wrongType } = require('../errors.js')
const { now } = require('../profiler/clock.js')
const { withAgent } = require('./agent/preload.js')
const { Folder } = require('./folder.js')
const { allowEntry } = require('./permission.js')
const { SHARED_OPTIONS, toPlan } = require('./plan.js')

/** @import { AgentSettings, Plan } from './internals.js' */
/** @import { Ending, RecordOptions } from './types.js' */

/** `agent/entry.cjs` reads it. */
const VARIABLE = 'PPROF_FORMAT_NATIVE_RECORD'

/** How long the threads get to end their journals once the duration is over. */
const SETTLE_MS = 2000
const POLL_MS = 25

/**
 * @param {unknown} command
 * @returns {string[]}
 */
function checkCommand(command) {
  if (!Array.isArray(command) || command.length === 0) {
    throw wrongType('command', 'an array of a program and its arguments', command)
  }
  return Array.from(command, (word, index) => checkString(word, `command[${index}]`))
}

/**
 * @param {import('child_process').ChildProcess} child
 * @returns {Promise<Ending>}
 */
function whenEnded(child) {
  return new Promise((resolve, reject) => {
    child.on('exit', (code, signal) => resolve({ code, signal }))
    child.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      // A signal that could not be sent is reported here too.
      if (child.pid !== undefined) return
      const reason = error.code === 'ENOENT' ? 'there is no such program' : error.message
      reject(failure('ERR_PPROF_IO', `cannot run ${child.spawnfile}: ${reason}`, { cause: error }))
    })
  })
}

/**
 * Waits until the command has ended, or its journals have at `until`.
 * @param {Promise<Ending>} ended
 * @param {Folder} folder
 * @param {number | undefined} until
 */
async function whenRecorded(ended, folder, until) {
  if (until === undefined) return ended
  /** @param {number} milliseconds */
  const endsWithin = milliseconds => Promise.race([ended, sleep(milliseconds, false, { ref: false })])
  if (await endsWithin(Math.ceil((until - now()) / 1000))) return
  while (!folder.isSettled && now() < until + 1000 * SETTLE_MS) if (await endsWithin(POLL_MS)) return
}

/**
 * @param {string} program
 * @param {Folder} folder
 * @param {Plan} plan
 * @param {AgentSettings} settings
 */
async function merge(program, folder, plan, { from, until = Infinity }) {
  if (now() < from) throw failure('ERR_PPROF_NOT_FOUND', `${program} left no profile; it ended within the delay`)
  return folder.merge(plan, from, Math.min(until, Math.ceil(now()))).catch(error => {
    if (partsOf(error)?.code !== 'ERR_PPROF_NOT_FOUND') throw error
    const [reason = 'it must run Node.js, pass NODE_OPTIONS on, and be allowed to record'] = folder.problems()
    throw failure('ERR_PPROF_NOT_FOUND', `${program} left no profile; ${reason}`)
  })
}

/**
 * @param {readonly string[]} command
 * @param {RecordOptions} [options]
 */
function record(command, options) {
  const given = checkOptions(options, [...SHARED_OPTIONS, 'inlining', 'cwd', 'env', 'stdio'])
  const plan = toPlan(given)
  const { words, env } = allowEntry(checkCommand(command), given.env ?? process.env)
  const folder = new Folder()
  const from = Math.round(now()) + plan.delayMicros
  const until = plan.durationMicros && from + plan.durationMicros
  const sourceMaps = given.sourceMaps !== false
  /** @type {AgentSettings} */
  const settings = { folder: folder.path, heap: plan.heap, inlining: plan.inlining, sourceMaps, from, until }

  /** @type {import('child_process').ChildProcess} */
  let child
  try {
    const { cwd, stdio = 'inherit' } = given
    child = spawn(words[0], words.slice(1), {
      cwd,
      stdio,
      env: withAgent(env, { [VARIABLE]: JSON.stringify(settings) }),
    })
  } catch (error) {
    folder.remove()
    throw failure('ERR_PPROF_IO', `cannot run ${words[0]}: ${/** @type {Error} */ (error).message}`, { cause: error })
  }
  const ended = whenEnded(child)
  const profile = whenRecorded(ended, folder, until)
    .then(() => merge(words[0], folder, plan, settings))
    .finally(() => folder.remove())
  // A caller may wait for only one of the two.
  for (const promise of [ended, profile]) promise.catch(() => {})
  /** @param {string} [signal] */
  const kill = signal => void child.kill(/** @type {NodeJS.Signals} */ (signal))
  return { kill, ended, profile }
}

module.exports = { record }
