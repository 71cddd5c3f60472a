// Makes the recorder's process stand in for the command's: signals go on to the command, and its end becomes ours.
'use strict'

const { spawn } = require('child_process')
const fs = require('fs')
const os = require('os')
const path = require('path')

/** @typedef {{ kill(signal: string): void }} Command */

const IS_WINDOWS = process.platform === 'win32'

/** @type {NodeJS.Signals[]} */
const ENDING_SIGNALS = IS_WINDOWS ? ['SIGINT', 'SIGBREAK'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']

/** @type {NodeJS.Signals[]} */
const SIGNALS = IS_WINDOWS ? ENDING_SIGNALS : [...ENDING_SIGNALS, 'SIGUSR1', 'SIGUSR2']

/**
 * A process that does nothing but die of the signals that go to our whole process group.
 *
 * A terminal signals the group, and a supervisor only the recorder. The command must get either signal exactly once,
 * and Node.js does not tell where one came from.
 */
class Witness {
  #process = spawn('/bin/sh', ['-c', 'ulimit -c 0; exec cat'], { stdio: ['pipe', 'pipe', 'ignore'] })
  /** @type {Promise<boolean>} */
  #died = new Promise(resolve => {
    this.#process.on('exit', (_, signal) => resolve(signal !== null)).on('error', () => resolve(false))
    this.#process.stdin?.on('error', () => {})
  })

  /**
   * Whether it got a signal too. If it did, it dies before it can echo.
   * @returns {Promise<boolean>}
   */
  wasSignalled() {
    const echoed = new Promise(resolve => this.#process.stdout?.once('data', () => resolve(false)))
    this.#process.stdin?.write('\n')
    return Promise.race([echoed, this.#died])
  }

  dismiss() {
    this.#process.stdin?.end()
  }
}

/** Keeps signals from ending the recorder before it has written the profile, and passes them on. */
class Relay {
  #controller = new AbortController()
  /** Aborts on a signal that asks us to end. */
  interrupted = this.#controller.signal
  /** @type {Command | undefined} */
  #command
  /** On Windows the console tells every process itself. @type {Witness | undefined} */
  #witness

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.#pass)
  }

  /** @param {Command} command */
  passTo(command) {
    this.#command = command
    if (!IS_WINDOWS) this.#witness ??= new Witness()
  }

  /** @param {NodeJS.Signals} signal */
  #pass = async signal => {
    if (ENDING_SIGNALS.includes(signal)) this.#controller.abort()
    const witness = this.#witness
    if (witness === undefined) return
    if (!(await witness.wasSignalled())) this.#command?.kill(signal)
    else if (this.#witness === witness) this.#witness = new Witness()
  }

  close() {
    for (const signal of SIGNALS) process.off(signal, this.#pass)
    this.#witness?.dismiss()
    this.#witness = undefined
  }
}

/** Moves into a folder that no longer exists, so that no core file of ours replaces the command's. */
function leaveWorkingFolder() {
  try {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pprof-record-'))
    process.chdir(folder)
    fs.rmdirSync(folder)
  } catch {
    // Ending by the right signal matters more.
  }
}

/**
 * Ends this process by the signal that ended the command.
 * @param {NodeJS.Signals} signal
 * @returns {number} The exit code that a shell would show, for where the signal cannot do it.
 */
function endBy(signal) {
  if (!IS_WINDOWS) {
    leaveWorkingFolder()
    // Node.js ignores or handles some signals. Removing the last listener restores the system's default.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal)
    process.kill(process.pid, signal)
  }
  return 128 + os.constants.signals[signal]
}

module.exports = { Relay, endBy }
