// Runs a command once with the agent in it, and gathers what its processes wrote.
'use strict'

const { spawn } = require('child_process')
const fs = require('fs')
const os = require('os')
const path = require('path')
const { setTimeout: sleep } = require('timers/promises')
const { NO_INLINING } = require('../../generated/constants.js')
const { ProfileReader, mergeAsync } = require('../../reader/index.js')
const { openAsync, toSettings } = require('../../reader/open.js')
const { UserError, reasonOf } = require('../errors.js')
const { note } = require('../output.js')
const { noteWarnings } = require('../warnings.js')
const { SETTINGS, SIGNALS, SIGNAL_FILE } = require('./protocol.js')

/** @import { Flags } from '../types.js' */

/** How long processes that outlive the command get to write their profiles. */
const GRACE_MS = 3000

/**
 * The process and thread are in the name, as Node's own flags write it.
 * @param {string} folder
 */
function profilesIn(folder) {
  return fs
    .readdirSync(folder)
    .flatMap(name => {
      const [, pid, thread] = /^\w+\.\d+\.\d+\.(\d+)\.(\d+)\.\d+\.(?:cpu|heap)profile$/.exec(name) ?? []
      return pid ? [{ file: path.join(folder, name), pid: Number(pid), thread: Number(thread) }] : []
    })
    .sort((a, b) => a.pid - b.pid || a.thread - b.thread)
}

/**
 * The script of each process that has started.
 * @param {string} folder
 * @returns {Map<number, string>}
 */
function processesIn(folder) {
  return new Map(
    fs
      .readdirSync(folder)
      .filter(name => name.endsWith('.name'))
      .map(name => [parseInt(name), fs.readFileSync(path.join(folder, name), 'utf8')]),
  )
}

/**
 * @param {string} folder
 * @returns {number[]}
 */
function unfinished(folder) {
  const finished = new Set(
    profilesIn(folder)
      .filter(({ thread }) => thread === 0)
      .map(({ pid }) => pid),
  )
  return [...processesIn(folder).keys()].filter(pid => !finished.has(pid))
}

/**
 * @param {number} pid
 * @returns {boolean}
 */
function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/**
 * @param {string[]} words
 * @param {string} folder
 * @param {Flags} flags
 * @returns {Promise<{ code: number, signal: NodeJS.Signals | undefined }>}
 */
async function execute([command, ...args], folder, { heap, noInlining }) {
  const preload = `--require "${path.join(__dirname, 'agent.js').replace(/["\\]/g, '\\$&')}"`
  const env = {
    ...process.env,
    NODE_OPTIONS: `${preload} ${process.env.NODE_OPTIONS ?? ''}`.trim(),
    [SETTINGS]: JSON.stringify({ folder, heap, noInlining }),
  }
  const child = spawn(command, args, { stdio: 'inherit', env })
  /** @type {NodeJS.Signals | undefined} */
  let received
  /**
   * A terminal signals every process itself, and none must get it twice.
   * @param {NodeJS.Signals} signal
   */
  const relay = signal => {
    const isRepeat = received !== undefined
    fs.writeFileSync(path.join(folder, SIGNAL_FILE), (received ??= signal))
    if (isRepeat || !processesIn(folder).has(child.pid ?? 0)) setTimeout(() => child.kill(signal), 1000).unref()
  }
  SIGNALS.forEach(signal => process.on(signal, relay))
  try {
    const code = await new Promise((resolve, reject) => {
      child.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
        const reason = error.code === 'ENOENT' ? 'there is no such program' : reasonOf(error)
        reject(new UserError(`cannot run ${command}: ${reason}`))
      })
      child.on('exit', (code, signal) => resolve(signal ? 128 + os.constants.signals[signal] : code))
    })
    for (const start = Date.now(); Date.now() - start < GRACE_MS && unfinished(folder).some(isAlive);) await sleep(50)
    return { code, signal: received }
  } finally {
    SIGNALS.forEach(signal => process.removeListener(signal, relay))
  }
}

/**
 * Opens a profile that this process had made, which may therefore use source maps outside the project.
 * @param {string} file
 * @param {import('../../reader/types.js').OpenOptions} options
 * @param {string[]} comments
 */
async function openOwn(file, options, comments) {
  const settings = toSettings(options)
  Object.assign(settings.v8 ?? {}, { isOwnRecording: true })
  Object.assign(settings.amendments ?? {}, { comments })
  return new ProfileReader(await openAsync(file, settings))
}

/**
 * @param {string} folder
 * @param {bigint} timeNanos
 * @param {Flags} flags
 */
async function gather(folder, timeNanos, flags) {
  const [profiles, scripts] = [profilesIn(folder), processesIn(folder)]
  noteWarnings(
    unfinished(folder).map(
      pid => `process ${pid} (${scripts.get(pid)}) left no profile: it was killed, or is still running`,
    ),
  )
  async function* readers() {
    for (const { file, pid, thread } of profiles) {
      const name = `${scripts.get(pid) ?? 'node'} ${pid}`
      const labels = { process: name, thread: thread === 0 ? `${name} main` : `${name} worker ${thread}` }
      const options = { labels, timeNanos, lines: true, sourceMaps: !flags.noSourceMaps }
      const reader = await openOwn(file, options, flags.noInlining ? [NO_INLINING] : []).catch(error =>
        note(`left out ${labels.thread}: ${error.message}`),
      )
      if (reader) yield reader
      reader?.close()
    }
  }
  return profiles.length > 0 ? mergeAsync(readers()) : undefined
}

/**
 * The reader is undefined if no process left a profile.
 * @param {string[]} words
 * @param {Flags} flags
 */
async function recordOnce(words, flags) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pprof-record-'))
  try {
    const start = BigInt(Date.now()) * 1_000_000n
    const outcome = await execute(words, folder, flags)
    return { ...outcome, reader: await gather(folder, start, flags) }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

module.exports = { recordOnce }
