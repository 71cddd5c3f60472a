// Says on stderr what is being done, once the command has run for a while.
'use strict'

const { printable } = require('./text.js')

const TERMINAL_INTERVAL_MS = 500
const LOG_INTERVAL_MS = 5000

let current = ''
let shown = ''
/** @type {NodeJS.Timeout | undefined} */
let timer

function show () {
  if (current === shown) return
  const { isTTY, columns } = process.stderr
  process.stderr.write(isTTY ? `\r\x1b[K${current.slice(0, (columns || 80) - 1)}` : `${current}\n`)
  shown = current
}

/** @param {string} activity */
function update (activity) {
  current = `${printable(activity)}…`
  timer ??= setInterval(show, process.stderr.isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS).unref()
}

/** Call it before printing anything else. */
function stop () {
  if (shown && process.stderr.isTTY) process.stderr.write('\r\x1b[K')
  current = shown = ''
}

module.exports = { stop, update }
