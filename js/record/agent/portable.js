// Records a thread with the portable engine.
//
// A timer takes the steps. When a thread is too busy for timers, another thread has the inspector interrupt it. A step
// may thus run between any two statements of the program, and must change nothing that the program can see: not the
// timers, and not `RegExp.lastMatch`.
'use strict'

const timers = require('timers')
const { isMainThread } = require('worker_threads')
const { now } = require('../../profiler/clock.js')
const { Pump, canPump } = require('./pump.js')
const { NOT_READY, READY, STEPPING, setReadiness } = require('./readiness.js')
const { HeapSubject, TimeSubject } = require('./subjects.js')
const { watchTurns } = require('./turns.js')
const { Workers } = require('./workers.js')

/** @import { Journal } from '../journal.js' */
/** @import { AgentSettings, ThreadRecorder } from '../internals.js' */

const { setTimeout } = timers

/** The key of the global through which another thread reaches this recorder. */
const KEY = 'pprof-format-native/record'
const RECORDER = `globalThis[Symbol.for('${KEY}')]`
const STEP = `${RECORDER}?.step()`
const FINISH = `${RECORDER}?.finish()`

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
  #workers
  /** How many scripts with a time limit are running, one inside the other. */
  #limitedScripts = 0

  /**
   * @param {Journal} journal
   * @param {AgentSettings} settings
   */
  constructor(journal, { heap, from, until = Infinity }) {
    this.#journal = journal
    this.#until = until
    // Only a main thread can be reached from a worker.
    this.#pump = isMainThread && canPump() ? new Pump(STEP) : undefined
    this.#workers = isMainThread ? new Workers(() => this.#pump?.open()) : undefined
    this.ownWorker = this.#pump?.worker
    this.#subject = heap ? new HeapSubject(journal, heap, from) : new TimeSubject(journal)
    this.#stopWatching = heap ? undefined : watchTurns(timers, () => journal.markTurn(now()))
    Object.defineProperty(globalThis, Symbol.for(KEY), { value: this })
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

  /** @param {'waiting' | 'stepping' | 'finished'} state */
  #enter(state) {
    this.#state = state
    const isReady = state === 'waiting' && this.#limitedScripts === 0
    setReadiness(state === 'stepping' ? STEPPING : isReady ? READY : NOT_READY)
  }

  step() {
    if (this.#state !== 'waiting' || this.#limitedScripts > 0) return
    this.#enter('stepping')
    try {
      if (now() >= this.#until || !this.#journal.isWanted) return this.#end()
      if (now() >= this.#due) this.#due = this.#subject.step()
      this.#workers?.evaluate(STEP)
      this.#enter('waiting')
      this.#pump?.expectStepWithin(Math.min(this.#wait(), this.#workers?.isEmpty ? Infinity : WAKE_MICROS))
    } catch (error) {
      this.#journal.end(error)
      this.#end()
    }
  }

  finish() {
    this.#end()
    this.#workers?.release(FINISH)
  }

  #end() {
    if (this.#state === 'finished') return
    this.#enter('stepping')
    try {
      this.#stopWatching?.()
      this.#pump?.close()
      this.#workers?.evaluate(STEP)
      if (this.#journal.isWanted) this.#subject.finish()
      this.#journal.end()
    } catch (error) {
      this.#journal.end(error)
    }
    this.#subject.close()
    this.#enter('finished')
  }

  /** @param {import('worker_threads').Worker} worker */
  afterWorker(worker) {
    this.#workers?.add(worker.threadId)
    this.#pump?.expectStepWithin(0)
  }

  /** @param {import('worker_threads').Worker} worker */
  beforeTerminate(worker) {
    this.#workers?.release(FINISH, [worker.threadId])
  }

  /** @param {1 | -1} change */
  countLimitedScript(change) {
    this.#limitedScripts += change
    this.#enter(this.#state)
  }
}

module.exports = { PortableRecorder }
