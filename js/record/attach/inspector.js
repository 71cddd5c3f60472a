// Finds the inspector of a running process, opening it if need be.
'use strict'

const { setTimeout: sleep } = require('timers/promises')
const { openSession, resultOf } = require('./session.js')
const { system } = require('./system.js')

/** @import { RemoteSession } from '../internals.js' */
/** @import { Address } from './system.js' */

const DEFAULT_PORT = 9229
const POLL_MS = 25

/** A process in a native call opens and closes its inspector only when that returns. */
const PATIENCE_MS = 10_000

/**
 * The ports on which the process would have its inspector.
 * @param {number} pid
 */
function likelyPorts(pid) {
  const named = system.flags(pid).matchAll(/--inspect(?:-port|-brk|-wait)?[= ](?:\S*:)?(\d+)(?!\S)/g)
  return [DEFAULT_PORT, ...Array.from(named, ([, port]) => Number(port))]
}

/**
 * Connects to the first of the addresses that is an inspector.
 * @param {Address[]} addresses
 */
async function connectToAny(addresses) {
  for (const address of addresses) {
    const connection = await openSession(address).catch(() => undefined)
    if (connection) return connection
  }
  return undefined
}

/**
 * Asks the process to open its inspector, and connects to that.
 * @param {number} pid
 * @param {Address[]} known Where it listens already.
 */
async function open(pid, known) {
  const obstacle = system.obstacle(pid)
  if (obstacle) throw new Error(obstacle)
  const tried = new Set(known.map(({ port }) => port))
  const internals = /** @type {NodeJS.Process & { _debugProcess(pid: number): void }} */ (process)
  internals._debugProcess(pid)
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const fresh = system.listeners(pid).filter(({ port }) => !tried.has(port))
    fresh.forEach(({ port }) => tried.add(port))
    const connection = await connectToAny(fresh)
    if (connection) return connection
  }
  throw new Error(
    'its inspector did not open. Another process may have the port, the program may handle SIGUSR1 itself, or the ' +
      'inspector may be open on a port that must be given. If the process is in a native call, the inspector opens ' +
      'when that returns, and stays open',
  )
}

/**
 * Connects to a process's inspector. Only ports that the system lists as that process's own are ever tried.
 * @param {number} pid
 * @param {number | undefined} port Where the inspector is open already.
 * @returns {Promise<{ session: RemoteSession, leave: () => Promise<void> }>}
 */
async function attach(pid, port) {
  const known = system.listeners(pid)
  const ports = port === undefined ? likelyPorts(pid) : [port]
  const existing = await connectToAny(known.filter(address => ports.includes(address.port)))
  if (port !== undefined && !existing) throw new Error(`it has no inspector on port ${port}`)
  const { session, disconnect } = existing ?? (await open(pid, known))

  async function leave() {
    if (!existing) {
      // This ends the connection, so no answer comes. The request stays queued even if we go first.
      session.post('Runtime.evaluate', { expression: 'process._debugEnd()' }).catch(() => {})
      await Promise.race([session.closed, sleep(PATIENCE_MS, undefined, { ref: false })])
    }
    disconnect()
  }

  return { session, leave }
}

/**
 * Throws unless the session is with this process. A child may have inherited its parent's listening socket.
 * @param {RemoteSession} session
 * @param {number} pid
 */
async function checkPid(session, pid) {
  const { value } = resultOf(await session.post('Runtime.evaluate', { expression: 'process.pid' }))
  if (value !== system.ownPid(pid)) throw new Error(`the inspector on its port is that of process ${value}`)
}

module.exports = { PATIENCE_MS, attach, checkPid }
