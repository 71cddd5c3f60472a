// Redirects `import`, where Node.js can: from 18.19 and 20.8.
'use strict'

const Module = require('module')
const path = require('path')
const { pathToFileURL } = require('url')
const { MessageChannel, isMainThread, parentPort, receiveMessageOnPort } = require('worker_threads')
const { resolver } = require('./esm-hooks.js')

/**
 * @param {(redirection: import('./types.js').Redirection) => void} record
 * @returns {() => void} Records the redirections that another thread has made so far.
 */
function redirectEsm (record) {
  if (Module.registerHooks) {
    Module.registerHooks({ resolve: resolver(record) })
    return () => {}
  }
  // Older versions run hooks on a thread of their own, and run the preloads there again.
  const onHooksThread = !isMainThread && parentPort === null
  if (onHooksThread || !Module.register) return () => {}

  const { port1: inbox, port2: outbox } = new MessageChannel()
  try {
    Module.register(pathToFileURL(path.join(__dirname, 'esm-hooks.js')).href, { data: outbox, transferList: [outbox] })
  } catch {
    // The permission model can forbid that thread. `require` is still redirected, and the process must start.
  }
  inbox.on('message', record).unref()
  return () => {
    for (let received; (received = receiveMessageOnPort(inbox));) record(received.message)
  }
}

module.exports = { redirectEsm }
