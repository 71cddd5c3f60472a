// Records a thread with the portable engine.
//
// A timer takes the steps. When a thread is too busy for timers, another thread has the inspector interrupt it. A step
// may thus run between any two statements of the program, and must change nothing that the program can see: not the
// timers, and not `RegExp.lastMatch`.
'use strict'

const timers = require('timers')
const { isMainThread, threadId } = require('worker_threads')
const { now } = require('../../profiler/clock.js')
const { Pump } = require('./pump.js')
const { HeapSubject, TimeSubject } = require('./subjects.js')
const { watchTurns } = require('./turns.js')
const { Workers, setRecording } = require('./workers.js')

/** @import { Journal } from '../journal.js' */
/** @import { AgentSettings, ThreadRecorder } from '../internals.js' */

const { setTimeout } = timers

/** The key of the global through which another thread reaches this recorder. */
const KEY = 'pprof-format-native/record'
const RECORDER = `globalThis[Symbol.for('${KEY}')]`

/** The longest time between two steps of a thread that is idle, or that has workers to look after. */
const WAKE_MICROS = 100_000

/** @implements {ThreadRecorder} */
class PortableRecorder {
  #journal
  #subject
  #until
  #due = 0
  /** @type {'waiting' | 'stepping' | 'finished'} */
  #state = 'waiting'
  #stopWatching
  #pump
  /** @type {Workers | undefined} */
  #workers

  /**
   * @param {Journal} journal
   * @param {AgentSettings} settings
   */
  constructor(journal, { heap, from, until = Infinity }) {
    this.#journal = journal
    this.#until = until
    Object.defineProperty(globalThis, Symbol.for(KEY), { value: this })
    // Only a main thread can be reached from a worker.
    this.#pump = isMainThread ? new Pump(`${RECORDER}.step()`) : undefined
    this.ownWorker = this.#pump?.worker
    this.#subject = heap ? new HeapSubject(journal, heap, from) : new TimeSubject(journal)
    this.#stopWatching = heap ? undefined : watchTurns(timers, () => journal.markTurn(now()))
    setRecording(true)
    this.#onTimer()
  }

  #onTimer = () => {
    this.step()
    if (this.#state === 'finished') return
    setTimeout(this.#onTimer, Math.ceil(Math.min(this.#wait(), WAKE_MICROS) / 1000)).unref()
  }

  /** The microseconds until there is something to do. */
  #wait() {
    return Math.max(0, Math.min(this.#due, this.#until) - now())
  }

  step() {
    if (this.#state !== 'waiting') return
    this.#state = 'stepping'
    try {
      if (now() >= this.#until || !this.#journal.isWanted) return this.finish()
      if (now() >= this.#due) this.#due = this.#subject.step()
      this.#workers?.evaluate(`${RECORDER}?.step()`)
      this.#pump?.expectStepWithin(Math.min(this.#wait(), this.#workers ? WAKE_MICROS : Infinity))
      this.#state = 'waiting'
    } catch (error) {
      this.#journal.end(error)
      this.finish()
    }
  }

  /** @param {number} [onlyThread] The one thread that is meant, where several are asked. */
  finish(onlyThread = threadId) {
    if (this.#state === 'finished' || onlyThread !== threadId) return
    this.#state = 'finished'
    try {
      this.#stopWatching?.()
      this.#pump?.close()
      if (this.#journal.isWanted) this.#subject.finish()
      this.#journal.end()
      this.#workers?.finish(`${RECORDER}?.finish()`)
    } catch (error) {
      this.#journal.end(error)
    }
    this.#subject.close()
    setRecording(false)
  }

  beforeWorker() {
    if (!isMainThread || this.#workers || this.#state === 'finished') return
    this.#workers = new Workers()
    this.#pump?.expectStepWithin(0)
  }

  /** @param {import('worker_threads').Worker} worker */
  beforeTerminate(worker) {
    this.#workers?.finish(`${RECORDER}?.finish(${worker.threadId})`, worker.threadId)
  }
}

module.exports = { PortableRecorder }
