// Says on stderr what is being done, once the command has run for a while.
'use strict'

const { printable } = require('./text.js')

const INTERVAL_MS = 500
/** A log gets a line at every so many intervals. */
const LOG_EVERY = 10

let current = ''
let shown = ''
let ticks = 0
/** @type {NodeJS.Timeout | undefined} */
let timer

function show() {
  const { isTTY, columns } = process.stderr
  if (current === shown || (!isTTY && ++ticks % LOG_EVERY !== 0)) return
  process.stderr.write(isTTY ? `\r\x1b[K${current.slice(0, (columns || 80) - 1)}` : `${current}\n`)
  shown = current
}

/** @param {string} activity */
function update(activity) {
  current = `${printable(activity)}…`
  timer ??= setInterval(show, INTERVAL_MS).unref()
}

/** Call it before printing anything else. */
function stop() {
  if (shown && process.stderr.isTTY) process.stderr.write('\r\x1b[K')
  current = shown = ''
}

module.exports = { stop, update }
