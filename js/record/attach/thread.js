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

const PIECE_MS = 500
const OVERLAP_MS = 3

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
    const answer = await this.#session.post('Runtime.callFunctionOn', {
      objectId: this.#objectId,
      functionDeclaration: `function (...values) { return this.${name}(...values) }`,
      arguments: values.map(value => ({ value })),
      returnByValue: true,
      silent: true,
    })
    return /** @type {ReturnType<Visitor[Name]>} */ (resultOf(answer).value)
  }

  /**
   * @param {Journal} journal
   * @param {Promise<unknown>} stopped
   */
  async recordTime(journal, stopped) {
    /** @type {Map<string | undefined, unknown>} */
    const finished = new Map()
    this.#session.on('Profiler.consoleProfileFinished', ({ title, profile }) => finished.set(title, profile))
    await this.#session.post('Profiler.enable')
    await this.#session.post('Profiler.setSamplingInterval', { interval: RECORD_INTERVAL })
    /** @param {number} number */
    const titleOf = number => `pprof-format-native ${process.pid} ${number}`

    let { starting, from } = await this.call('cut', titleOf(0))
    await this.call('watch')
    for (let number = 0, isLast = false; !isLast; number++) {
      isLast = await Promise.race([stopped.then(() => true), sleep(PIECE_MS, false, { ref: false })])
      const next = await this.call('cut', isLast ? null : titleOf(number + 1))
      await sleep(OVERLAP_MS)
      await this.call('end', titleOf(number))
      next.turns.forEach(time => journal.markTurn(time))
      journal.addPiece(toPiece(finished.get(titleOf(number))), {
        starting,
        from,
        ending: next.starting,
        until: next.from,
      })
      finished.clear()
      ;({ starting, from } = next)
    }
  }

  /**
   * The inspector collects all garbage before it answers, so it is asked only once.
   * @param {Journal} journal
   * @param {HeapValue} value
   * @param {Promise<unknown>} stopped
   */
  async recordHeap(journal, value, stopped) {
    const isTaken = await this.#session.post('HeapProfiler.getSamplingProfile').catch(() => false)
    if (isTaken) throw new Error('another profiler is sampling the heap')
    await this.#session.post(
      'HeapProfiler.startSampling',
      toSamplingParams(RECORD_HEAP_INTERVAL, value === 'allocated'),
    )
    await Promise.race([stopped, this.#session.closed])
    const { profile } = await this.#session.post('HeapProfiler.stopSampling')
    journal.setHeap(toAllocations(profile), value)
  }
}

module.exports = { RemoteThread }
