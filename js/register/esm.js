// Redirects `import`, where Node.js can: from 18.19 and 20.8.
'use strict'

const Module = require('module')
const path = require('path')
const { pathToFileURL } = require('url')
const threads = require('worker_threads')
const { resolver } = require('./resolver.js')

/** @import { Redirection } from './types.js' */

const OUR_THREAD = 'pprof-format-native/register started the hooks thread'

/** Node.js runs every `-r` again on the hooks thread, where dd-trace would start a second profiler. */
function skipLaterPreloads() {
  const internals = /** @type {any} */ (Module)
  const load = internals._load
  /**
   * @param {string} specifier
   * @param {NodeJS.Module | undefined} parent
   * @param {unknown[]} rest
   */
  internals._load = function (specifier, parent, ...rest) {
    return parent?.id === 'internal/preload' ? {} : load.call(this, specifier, parent, ...rest)
  }
}

/**
 * @param {(redirection: Redirection) => void} record
 * @returns {() => void}
 */
function registerOnHooksThread(record) {
  const { port1: inbox, port2: outbox } = new threads.MessageChannel()
  // With --loader the thread would have run anyway, and that loader may rely on the preloads.
  threads.setEnvironmentData(
    OUR_THREAD,
    !/--(experimental[-_])?loader\b/.test([process.env.NODE_OPTIONS, ...process.execArgv].join(' ')),
  )
  Module.register(pathToFileURL(path.join(__dirname, 'hooks-thread.mjs')).href, {
    data: outbox,
    transferList: [outbox],
  })
  inbox.on('message', record).unref()
  return () => {
    for (let received; (received = threads.receiveMessageOnPort(inbox));) record(received.message)
  }
}

/**
 * @param {(redirection: Redirection) => void} record
 * @param {boolean} late Whether a profiler has loaded already, and so would load again on a hooks thread.
 * @returns {(() => void) | undefined} Records the redirections that another thread has made so far. Undefined
 * if `import` is not redirected.
 */
function redirectEsm(record, late) {
  if (!threads.isMainThread && threads.parentPort === null) {
    // This is the hooks thread. A synchronous hook here would break every loader that runs on it.
    if (threads.getEnvironmentData(OUR_THREAD)) skipLaterPreloads()
    return undefined
  }
  if (Module.registerHooks) {
    Module.registerHooks({ resolve: resolver(record) })
    return () => {}
  }
  return 'register' in Module && !late ? registerOnHooksThread(record) : undefined
}

module.exports = { redirectEsm }
