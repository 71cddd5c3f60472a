// Speaks the inspector's protocol with a thread of another process.
'use strict'

const { EventEmitter, once } = require('events')
const http = require('http')
const { json } = require('stream/consumers')
const { connect } = require('./websocket.js')

/** @import { RemoteAnswer, RemoteSession } from '../internals.js' */

const TIMEOUT_MS = 2000

/** @implements {RemoteSession} */
class Session extends EventEmitter {
  #send
  #latestId = 0
  /** @type {Map<number, { resolve: (answer: RemoteAnswer) => void, reject: (error: Error) => void }>} */
  #pending = new Map()
  /** @type {Promise<void>} */
  closed = once(this, 'close').then(() => {})

  /** @param {(text: string) => void} send */
  constructor(send) {
    super()
    this.#send = send
  }

  /** @type {RemoteSession['post']} */
  post(method, params) {
    const id = ++this.#latestId
    this.#send(JSON.stringify({ id, method, params }))
    /** @type {Promise<RemoteAnswer>} */
    const answer = new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }))
    if (this.isClosed) this.close()
    return answer
  }

  /** @param {string} text */
  receive(text) {
    const { id, result, error, method, params } = JSON.parse(text)
    if (id === undefined) return void this.emit(method, params)
    const pending = this.#pending.get(id)
    this.#pending.delete(id)
    if (error) pending?.reject(new Error(error.message))
    else pending?.resolve(result)
  }

  close() {
    this.isClosed = true
    for (const { reject } of this.#pending.values()) reject(new Error('it has ended'))
    this.#pending.clear()
    this.emit('close')
  }
}

/**
 * Connects to the main thread's inspector.
 * @param {{ host: string, port: number }} address
 * @returns {Promise<{ session: RemoteSession, disconnect: () => void }>}
 */
async function openSession({ host, port }) {
  const where = { host, port, agent: false, timeout: TIMEOUT_MS }
  const request = http.get({ ...where, path: '/json/list' })
  request.on('timeout', () => request.destroy(new Error('it did not answer')))
  const [response] = await once(request, 'response')
  const [{ id }] = /** @type {Array<{ id: string }>} */ (await json(response))
  // Only the path is taken from the answer, so that nothing can send us to another host.
  const socket = await connect({ ...where, path: `/${encodeURIComponent(id)}` })
  const session = new Session(text => socket.send(text))
  socket.on('message', text => session.receive(text)).on('close', () => session.close())
  return { session, disconnect: () => socket.close() }
}

/**
 * Gives `take` a session for each worker that the process has or starts.
 * @param {RemoteSession} main
 * @param {(worker: RemoteSession) => void} take
 */
function watchWorkers(main, take) {
  /** @type {Map<string, Session>} */
  const workers = new Map()
  main.on('NodeWorker.attachedToWorker', ({ sessionId }) => {
    const worker = new Session(message => {
      main.post('NodeWorker.sendMessageToWorker', { sessionId, message }).catch(() => worker.close())
    })
    workers.set(sessionId, worker)
    take(worker)
  })
  main.on('NodeWorker.receivedMessageFromWorker', ({ sessionId, message }) => workers.get(sessionId)?.receive(message))
  main.on('NodeWorker.detachedFromWorker', ({ sessionId }) => {
    workers.get(sessionId)?.close()
    workers.delete(sessionId)
  })
  main.closed.then(() => workers.forEach(worker => worker.close()))
  return main.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
}

/**
 * The result of `Runtime.evaluate` or `Runtime.callFunctionOn`.
 * @param {RemoteAnswer} answer
 */
function resultOf({ result = {}, exceptionDetails }) {
  if (exceptionDetails)
    throw new Error(exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text)
  return result
}

module.exports = { openSession, resultOf, watchWorkers }
