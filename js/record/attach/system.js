// What the operating system tells of another process.
'use strict'

const { execFileSync } = require('child_process')
const fs = require('fs')
const { constants, endianness } = require('os')

/** @typedef {{ host: string, port: number }} Address */

/**
 * @typedef {object} System
 * @property {(pid: number) => string | undefined} obstacle Why it must not be signalled, if it must not.
 * @property {(pid: number) => Address[]} listeners The TCP addresses on which it listens.
 * @property {(pid: number) => string} flags Its command line, and its `NODE_OPTIONS` if those can be read.
 * @property {(pid: number) => number} ownPid The id by which it knows itself.
 */

/** The symbol `node::Start`, which every executable of Node.js names, and those of Bun and Deno do not. */
const NODE_SYMBOL = '_ZN4node5StartEiPPc'

const NOT_NODE = 'it is not Node.js'

/** @param {string} executable */
const isNode = executable => fs.readFileSync(executable).includes(NODE_SYMBOL)

/**
 * @param {string} program
 * @param {Array<string | number>} words
 */
function outputOf(program, ...words) {
  try {
    return execFileSync(program, words.map(String), { encoding: 'utf8', stdio: 'pipe', windowsHide: true })
  } catch (error) {
    // lsof fails when it finds nothing.
    if (/** @type {{ status?: number }} */ (error).status === 1) return ''
    throw error
  }
}

/**
 * An address such as `[::1]:9229` or `*:80`. One that stands for all of the machine's becomes loopback.
 * @param {string} text
 * @returns {Address}
 */
function toAddress(text) {
  const colon = text.lastIndexOf(':')
  const host = text.slice(0, colon).replace(/^\[|\]$/g, '')
  const everywhere = /^[0:]+$/.test(host) ? '::1' : /^(\*|0\.0\.0\.0)$/.test(host) ? '127.0.0.1' : undefined
  return { host: everywhere ?? host, port: Number(text.slice(colon + 1)) }
}

/**
 * An address of `/proc/net/tcp` or `tcp6`, whose host is 32-bit words in hexadecimal.
 * @param {string} text
 */
function fromProcAddress(text) {
  const [words, port] = text.split(':')
  const bytes = Buffer.from(words, 'hex')
  if (endianness() === 'LE') bytes.swap32()
  const host = bytes.length === 4 ? bytes.join('.') : bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:')
  return toAddress(`${host}:${parseInt(port, 16)}`)
}

/**
 * @param {number} pid
 * @param {string} name
 */
const statusField = (pid, name) =>
  new RegExp(`^${name}:.*\\s(\\S+)$`, 'm').exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]

/**
 * What each of a process's descriptors is open on.
 * @param {number} pid
 */
function openFiles(pid) {
  return fs.readdirSync(`/proc/${pid}/fd`).map(descriptor => {
    try {
      return fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`)
    } catch {
      // It has been closed meanwhile.
      return ''
    }
  })
}

/** @type {System} */
const linux = {
  obstacle(pid) {
    if (statusField(pid, 'Tgid') !== String(pid)) return 'it is a thread, and not a process'
    if (!isNode(`/proc/${pid}/exe`)) return NOT_NODE
    if (fs.readlinkSync(`/proc/${pid}/ns/net`) !== fs.readlinkSync('/proc/self/ns/net')) {
      return 'it has a network of its own, as in a container; run this command in there'
    }
    const caught = BigInt(`0x${statusField(pid, 'SigCgt')}`)
    const isCaught = (caught >> BigInt(constants.signals.SIGUSR1 - 1)) & 1n
    return isCaught
      ? undefined
      : 'it does not open its inspector on a signal, as under --disable-sigusr1 or --permission'
  },
  listeners(pid) {
    const LISTENING = '0A'
    const files = new Set(openFiles(pid))
    const tables = ['tcp', 'tcp6'].map(name => `/proc/${pid}/net/${name}`).filter(fs.existsSync)
    const rows = tables.flatMap(table => fs.readFileSync(table, 'utf8').split('\n')).map(row => row.trim().split(/ +/))
    return rows
      .filter(row => row[3] === LISTENING && files.has(`socket:[${row[9]}]`))
      .map(row => fromProcAddress(row[1]))
  },
  flags(pid) {
    const [words, variables] = ['cmdline', 'environ'].map(name =>
      fs.readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0'),
    )
    return [...variables.filter(variable => variable.startsWith('NODE_OPTIONS=')), ...words].join(' ')
  },
  ownPid: pid => Number(statusField(pid, 'NSpid') ?? pid),
}

/**
 * The names of a process's open files of one kind.
 * @param {number} pid
 * @param {string[]} kind
 */
function lsof(pid, ...kind) {
  const lines = outputOf('lsof', '-nP', '-Fn', '-a', '-p', pid, ...kind).split('\n')
  return lines.filter(line => line.startsWith('n')).map(line => line.slice(1))
}

/** @type {System} */
const unix = {
  obstacle: pid => (lsof(pid, '-d', 'txt').slice(0, 1).some(isNode) ? undefined : NOT_NODE),
  listeners: pid => lsof(pid, '-iTCP', '-sTCP:LISTEN').map(toAddress),
  flags: pid => outputOf('ps', '-ww', '-o', 'command=', '-p', pid),
  ownPid: pid => pid,
}

/** @type {System} */
const windows = {
  // There is no signal here. The request goes through shared memory, which only Node.js sets up.
  obstacle: () => undefined,
  listeners(pid) {
    const rows = outputOf('netstat', '-ano')
      .split('\n')
      .map(row => row.trim().split(/ +/))
    // The name of the state is translated, but only a listener has no remote port.
    const listening = rows.filter(row => row[0] === 'TCP' && row[2].endsWith(':0') && row.at(-1) === String(pid))
    return listening.map(row => toAddress(row[1]))
  },
  flags: () => '',
  ownPid: pid => pid,
}

const system = process.platform === 'linux' ? linux : process.platform === 'win32' ? windows : unix

module.exports = { system }
