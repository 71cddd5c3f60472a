// Redirects `import`, where Node.js can: from 18.19 and 20.8.
'use strict'

const Module = require('module')
const path = require('path')
const { pathToFileURL } = require('url')
const threads = require('worker_threads')
const { Loader } = require('./entries.js')
const { resolver } = require('./resolver.js')

/** @import { Redirection } from './types.js' */

/** A key of the environment data, which the hooks thread inherits. */
const OUR_THREAD = 'pprof-format-native/register started the hooks thread'

/**
 * Skips the `-r` modules that come after ours. Node.js runs each again on the hooks thread, where dd-trace would start
 * a second profiler.
 */
function skipLaterPreloads() {
  const load = Loader._load
  Loader._load = function (specifier, parent, ...rest) {
    return parent?.id === 'internal/preload' ? {} : load.call(this, specifier, parent, ...rest)
  }
}

/**
 * Redirects with `module.register`, which runs hooks on a thread of their own.
 * @param {(redirection: Redirection) => void} record
 * @returns {() => void} Records the redirections that the thread has sent and the event loop has not delivered yet.
 */
function registerOnHooksThread(record) {
  const { port1: inbox, port2: outbox } = new threads.MessageChannel()
  // With --loader the thread would have run anyway, and that loader may rely on the preloads.
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
  const hasLoader = /--(experimental[-_])?loader\b/.test(flags)
  threads.setEnvironmentData(OUR_THREAD, !hasLoader)
  Module.register(pathToFileURL(path.join(__dirname, 'hooks-thread.mjs')).href, {
    data: outbox,
    transferList: [outbox],
  })
  inbox.on('message', record).unref()
  return () => {
    for (;;) {
      const received = threads.receiveMessageOnPort(inbox)
      if (received === undefined) return
      record(received.message)
    }
  }
}

/**
 * @param {(redirection: Redirection) => void} record
 * @param {boolean} isLate Whether a profiler has loaded already, and so would load again on a hooks thread.
 * @returns {(() => void) | undefined} Records the redirections that another thread has made so far. Undefined
 * if `import` is not redirected.
 */
function redirectEsm(record, isLate) {
  const isHooksThread = !threads.isMainThread && threads.parentPort === null
  if (isHooksThread) {
    // A synchronous hook here would break every loader that runs on it.
    if (threads.getEnvironmentData(OUR_THREAD)) skipLaterPreloads()
    return undefined
  }
  if (Module.registerHooks) {
    Module.registerHooks({ resolve: resolver(record) })
    return () => {}
  }
  return 'register' in Module && !isLate ? registerOnHooksThread(record) : undefined
}

module.exports = { redirectEsm }
