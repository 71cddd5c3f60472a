// Records a process that is already running.
'use strict'

const { once } = require('events')
const { setTimeout: sleep } = require('timers/promises')
const { checkInteger, checkOptions } = require('../../arguments.js')
const { failure, wrongType } = require('../../errors.js')
const { now } = require('../../profiler/clock.js')
const { Folder } = require('../folder.js')
const { Journal } = require('../journal.js')
const { SHARED_OPTIONS, toPlan } = require('../plan.js')
const { PATIENCE_MS, attach, checkPid } = require('./inspector.js')
const { watchWorkers } = require('./session.js')
const { RemoteThread } = require('./thread.js')

/** @import { Plan, RemoteSession } from '../internals.js' */
/** @import { RecordProcessOptions } from '../types.js' */

/** The threads of one process while they are recorded. */
class Visit {
  #pid
  #plan
  #folder
  #stopped
  /** The main thread's, which a worker does not know. @type {string | undefined} */
  #script
  /** @type {Journal[]} */
  #journals = []
  /** @type {Array<Promise<void>>} */
  #threads = []

  /**
   * @param {number} pid
   * @param {Plan} plan
   * @param {Folder} folder
   * @param {Promise<unknown>} stopped
   */
  constructor(pid, plan, folder, stopped) {
    this.#pid = pid
    this.#plan = plan
    this.#folder = folder
    this.#stopped = stopped
  }

  /**
   * Starts to record a thread.
   * @param {RemoteSession} session
   */
  async add(session) {
    const remote = await RemoteThread.enter(session)
    const { thread, script } = await remote.call('owner')
    const { heap } = this.#plan
    const writeUntil = await (heap ? remote.sampleHeap(heap) : remote.sampleTime())
    const journal = new Journal(this.#folder.path, { pid: this.#pid, thread, script: (this.#script ??= script) }, 0)
    this.#journals.push(journal)
    this.#threads.push(
      writeUntil(journal, this.#stopped).then(
        () => journal.end(),
        error => journal.end(error),
      ),
    )
  }

  /** Waits for the threads' last pieces, though not for ever. */
  async end() {
    await Promise.race([Promise.all(this.#threads), sleep(PATIENCE_MS, undefined, { ref: false })])
    for (const journal of this.#journals) {
      journal.end(new Error('it is in a native call, and does not answer'))
      journal.close()
    }
  }
}

/**
 * Records until the duration is over, the caller aborts, or the process ends.
 * @param {number} pid
 * @param {RemoteSession} session
 * @param {Plan} plan
 * @param {Folder} folder
 * @param {Promise<unknown>} aborted
 * @returns {Promise<[from: number, until: number]>}
 */
async function recordThreads(pid, session, plan, folder, aborted) {
  // A process that exits waits for its debuggers to leave.
  const exiting = new Promise(resolve => session.on('NodeRuntime.waitingForDisconnect', resolve))
  /** @type {(end?: unknown) => void} */
  let stop = () => {}
  const stopped = Promise.race([aborted, exiting, session.closed, new Promise(resolve => (stop = resolve))])
  const visit = new Visit(pid, plan, folder, stopped)

  /** @type {number | undefined} */
  let from
  async function begin() {
    await checkPid(session, pid)
    await session.post('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true })
    await visit.add(session)
    from = now()
    if (plan.durationMicros) setTimeout(stop, plan.durationMicros / 1000).unref()
    // A worker may end before it has answered.
    await watchWorkers(session, worker => visit.add(worker).catch(() => {}))
  }
  try {
    await Promise.race([begin(), stopped])
    await stopped
    if (from === undefined) throw new Error('the recording was ended before it had begun')
    return [Math.floor(from), Math.ceil(now())]
  } finally {
    stop()
    await visit.end()
  }
}

/**
 * Why a process cannot be recorded.
 * @param {unknown} error
 */
function reasonOf(error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error)
  if (code === 'ESRCH') return 'there is no such process'
  return code === 'EPERM' || code === 'EACCES' ? "it is another user's" : message
}

/**
 * @param {number} pid
 * @param {RecordProcessOptions} [options]
 */
async function recordProcess(pid, options) {
  checkInteger(pid, 'pid', 1, 2 ** 31 - 1)
  const given = checkOptions(options, [...SHARED_OPTIONS, 'port', 'signal'])
  const plan = toPlan(given)
  const port = given.port === undefined ? undefined : checkInteger(given.port, 'port', 1, 65535)
  const signal = /** @type {AbortSignal} */ (given.signal ?? new AbortController().signal)
  if (!(signal instanceof AbortSignal)) throw wrongType('signal', 'an AbortSignal', signal)
  const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort')

  /** @param {unknown} error */
  const refuse = error => {
    throw failure('ERR_PPROF_IO', `cannot record process ${pid}: ${reasonOf(error)}`, { cause: error })
  }
  /** @param {Folder} folder */
  async function visit(folder) {
    if (pid === process.pid) throw new Error('it is this one; use pprof-format-native/profiler')
    process.kill(pid, 0)
    await sleep(plan.delayMicros / 1000, undefined, { signal })
    const { session, leave } = await attach(pid, port)
    return recordThreads(pid, session, plan, folder, aborted).finally(leave)
  }

  const folder = new Folder()
  try {
    return await folder.merge(plan, ...(await visit(folder).catch(refuse)))
  } finally {
    folder.remove()
  }
}

module.exports = { recordProcess }
