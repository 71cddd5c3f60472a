// Records one thread of another process into a journal, in the portable engine's overlapping pieces.
'use strict'

const path = require('path')
const { setTimeout: sleep } = require('timers/promises')
const { pathToFileURL } = require('url')
const { RECORD_HEAP_INTERVAL, RECORD_INTERVAL } = require('../../generated/constants.js')
const { toAllocations, toPiece, toSamplingParams } = require('../../profiler/capture/inspected.js')
const { watchTurns } = require('../agent/turns.js')
const { visit } = require('../agent/visitor.js')
const { AGENT_FOLDER } = require('../folder.js')
const { resultOf } = require('./session.js')

/** @import { HeapValue } from '../../generated/rust-types.js' */
/** @import { RemoteSession } from '../internals.js' */
/** @import { Journal } from '../journal.js' */
/** @typedef {ReturnType<typeof visit>} Visitor */

/**
 * A sampler that has started. Calling it writes what that gathers into a journal, until `stopped` resolves.
 * @typedef {(journal: Journal, stopped: Promise<unknown>) => Promise<void>} Sampling
 */

const PIECE_MS = 500
const OVERLAP_MS = 3
const STUCK_MS = 100

/** @param {number} number */
const titleOf = number => `pprof-format-native ${process.pid} ${number}`

class RemoteThread {
  #session
  #objectId

  /**
   * @param {RemoteSession} session
   * @param {string | undefined} objectId The visitor's.
   */
  constructor(session, objectId) {
    this.#session = session
    this.#objectId = objectId
  }

  /** @param {RemoteSession} session */
  static async enter(session) {
    // By this name the merge knows the frames for the recorder's.
    const url = pathToFileURL(path.join(AGENT_FOLDER, 'visitor.js'))
    const expression = `(${visit})(require, ${watchTurns})\n//# sourceURL=${url}`
    const answer = await session.post('Runtime.evaluate', { expression, includeCommandLineAPI: true, silent: true })
    return new RemoteThread(session, resultOf(answer).objectId)
  }

  /**
   * Calls a method of the visitor.
   * @template {keyof Visitor} Name
   * @param {Name} name
   * @param {Parameters<Visitor[Name]>} values
   */
  async call(name, ...values) {
    const answering = this.#session.post('Runtime.callFunctionOn', {
      objectId: this.#objectId,
      functionDeclaration: `function (...values) { return this.${name}(...values) }`,
      arguments: values.map(value => ({ value })),
      returnByValue: true,
      silent: true,
    })
    const answer = await answering.catch(async error => {
      if (error.message === 'Execution was terminated') await this.#terminateAgain()
      throw error
    })
    return /** @type {ReturnType<Visitor[Name]>} */ (resultOf(answer).value)
  }

  /**
   * V8 drops a termination that arrives while a call of ours interrupts a busy thread. Unless it is repeated, a worker
   * outlives `terminate()`, and a script its `timeout`.
   */
  async #terminateAgain() {
    if (await this.#isStuck()) this.#session.post('Runtime.terminateExecution').catch(() => {})
  }

  /** Whether the event loop fails to turn for a while. */
  async #isStuck() {
    const before = await this.call('turnCount')
    await sleep(STUCK_MS)
    return (await this.call('turnCount')) === before
  }

  /**
   * V8 cannot name a loop that it optimised in mid-run before the profiler started, and books its time to the caller.
   * Turning coverage on discards all optimised code. That is only worth it in a thread which is stuck in such a loop.
   */
  async #discardOptimisedCode() {
    if (await this.call('hasCoverage')) return
    await this.#session.post('Profiler.startPreciseCoverage')
    await this.#session.post('Profiler.stopPreciseCoverage')
  }

  /** @returns {Promise<Sampling>} */
  async sampleTime() {
    /** @type {Map<string | undefined, unknown>} */
    const finished = new Map()
    this.#session.on('Profiler.consoleProfileFinished', ({ title, profile }) => finished.set(title, profile))
    await this.#session.post('Profiler.enable')
    await this.#session.post('Profiler.setSamplingInterval', { interval: RECORD_INTERVAL })
    await this.call('watch')
    const isStuck = await this.#isStuck()
    let begun = await this.call('cut', titleOf(0))
    if (isStuck) await this.#discardOptimisedCode()

    return async (journal, stopped) => {
      for (let number = 0, isLast = false; !isLast; number++) {
        isLast = await Promise.race([stopped.then(() => true), sleep(PIECE_MS, false, { ref: false })])
        const next = await this.call('cut', isLast ? null : titleOf(number + 1))
        await sleep(OVERLAP_MS)
        await this.call('end', titleOf(number))
        next.turns.forEach(time => journal.markTurn(time))
        const window = { starting: begun.starting, from: begun.from, ending: next.starting, until: next.from }
        journal.addPiece(toPiece(finished.get(titleOf(number))), window)
        finished.clear()
        begun = next
      }
    }
  }

  /**
   * The inspector collects all garbage before it answers, so it is asked only once.
   * @param {HeapValue} value
   * @returns {Promise<Sampling>}
   */
  async sampleHeap(value) {
    const isTaken = await this.#session.post('HeapProfiler.getSamplingProfile').catch(() => false)
    if (isTaken) throw new Error('another profiler is sampling the heap')
    await this.#session.post(
      'HeapProfiler.startSampling',
      toSamplingParams(RECORD_HEAP_INTERVAL, value === 'allocated'),
    )

    return async (journal, stopped) => {
      await Promise.race([stopped, this.#session.closed])
      const { profile } = await this.#session.post('HeapProfiler.stopSampling')
      journal.setHeap(toAllocations(profile), value)
    }
  }
}

module.exports = { RemoteThread }
