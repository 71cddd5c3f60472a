// Stands between the program and Node.js where no event would do. The merge leaves these frames out of the stacks.
'use strict'

const { EventEmitter } = require('events')
const { syncBuiltinESMExports } = require('module')
const threads = require('worker_threads')

/** @import { ThreadRecorder } from '../internals.js' */
/** @typedef {(this: unknown, ...values: unknown[]) => unknown} Method */

const { apply, construct } = Reflect

/**
 * Finishes the recording after the program's last `exit` handler. A listener could not be sure to come last.
 * @param {ThreadRecorder} recorder
 */
function wrapExit(recorder) {
  const internals = /** @type {{ _exiting: boolean, emit: Method, reallyExit: Method }} */ (
    /** @type {unknown} */ (process)
  )
  const { reallyExit } = internals
  const ownEmit = Object.getOwnPropertyDescriptor(process, 'emit')?.value

  /** @type {Method} */
  function emit(...values) {
    const [event, argument] = values
    if (event === 'worker' && argument === recorder.ownWorker) return false
    try {
      // `domain` replaces the method of the prototype when it is loaded.
      return apply(ownEmit ?? EventEmitter.prototype.emit, this, values)
    } finally {
      if (event === 'exit' && internals._exiting) recorder.finish()
    }
  }
  Object.defineProperty(process, 'emit', { value: emit, writable: true, configurable: true })

  // An `exit` handler that calls `process.exit` never returns.
  internals.reallyExit = function (...values) {
    recorder.finish()
    return apply(reallyExit, this, values)
  }
}

/**
 * Gets the agent into a worker that has an environment of its own, and tells the recorder of the program's workers.
 * @param {ThreadRecorder} recorder
 * @param {(env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv} withAgent
 */
function wrapWorkers(recorder, withAgent) {
  const { Worker } = threads
  threads.Worker = new Proxy(Worker, {
    construct(target, [file, options], subclass) {
      const hasOwnEnv = typeof options?.env === 'object' && options.env !== null
      const given = hasOwnEnv ? { ...options, env: withAgent(options.env) } : options
      const worker = construct(target, [file, given], subclass)
      recorder.afterWorker?.(worker)
      return worker
    },
  })
  Worker.prototype.constructor = threads.Worker
  syncBuiltinESMExports()

  if (recorder.beforeTerminate === undefined) return
  const { terminate } = Worker.prototype
  /** @param {unknown[]} values */
  Worker.prototype.terminate = function (...values) {
    recorder.beforeTerminate?.(this)
    return apply(terminate, this, values)
  }
}

/**
 * A stand-in for a function of a compiler. `change` gives the arguments to pass on, and `observe` sees the given ones
 * and the result. An error's stack is as it would be without the stand-in.
 * @template {unknown[]} Values
 * @template Result
 * @param {(...values: Values) => Result} original
 * @param {{ change?: (values: Values) => unknown[], observe: (values: Values, result: Result) => void }} hooks
 * @returns {(...values: Values) => Result}
 */
function intercept(original, { change, observe }) {
  /** @this {unknown} @param {Values} values */
  return function (...values) {
    let result
    // Set like this, it does not throw where the built-in objects are frozen.
    Reflect.set(Error, 'stackTraceLimit', Error.stackTraceLimit + 1)
    try {
      result = apply(original, this, change?.(values) ?? values)
    } catch (error) {
      throw withoutThisFile(error)
    } finally {
      Reflect.set(Error, 'stackTraceLimit', Error.stackTraceLimit - 1)
    }
    try {
      observe(values, result)
    } catch {
      // It has given something unforeseen, which is not the program's fault.
    }
    return result
  }
}

/** @param {unknown} error */
function withoutThisFile(error) {
  if (!(error instanceof Error) || typeof error.stack !== 'string') return error
  const lines = error.stack.split('\n').filter(line => !line.includes(__filename))
  Reflect.set(error, 'stack', lines.join('\n'))
  return error
}

/**
 * Tells the recorder while `vm` runs a script that a `timeout` or Ctrl-C may terminate.
 * @param {ThreadRecorder} recorder
 */
function wrapLimitedScripts(recorder) {
  if (recorder.countLimitedScript === undefined) return
  const { Script, Module } = require('vm')
  const methods = [
    [Script.prototype, 'runInThisContext'],
    [Script.prototype, 'runInContext'],
    // It exists only under --experimental-vm-modules.
    [Module?.prototype ?? {}, 'evaluate'],
  ]
  for (const [owner, name] of /** @type {Array<[Record<string, Method>, string]>} */ (
    /** @type {unknown} */ (methods)
  )) {
    const run = owner[name]
    owner[name] = function (...values) {
      const options = /** @type {import('vm').RunningScriptOptions | undefined} */ (
        values[name === 'runInContext' ? 1 : 0]
      )
      if (!options?.timeout && !options?.breakOnSigint) return apply(run, this, values)
      recorder.countLimitedScript?.(1)
      try {
        return apply(run, this, values)
      } finally {
        recorder.countLimitedScript?.(-1)
      }
    }
  }
}

module.exports = { intercept, wrapExit, wrapLimitedScripts, wrapWorkers }
