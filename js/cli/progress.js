// Says on stderr what is being done, once the command has run for a while.
'use strict'

const { printable } = require('./text.js')

const INTERVAL_MS = 500
/** Where standard error is not a terminal, it gets a line only once in so many intervals. */
const LOG_EVERY = 10
const USUAL_COLUMNS = 80
const CLEAR_LINE = '\r\x1b[K'

let current = ''
let shown = ''
let ticks = 0
/** @type {NodeJS.Timeout | undefined} */
let timer

function show() {
  if (current === shown) return
  if (process.stderr.isTTY) {
    // A line that wrapped could not be cleared.
    const width = (process.stderr.columns || USUAL_COLUMNS) - 1
    process.stderr.write(CLEAR_LINE + current.slice(0, width))
  } else {
    ticks++
    if (ticks % LOG_EVERY !== 0) return
    process.stderr.write(`${current}\n`)
  }
  shown = current
}

/** @param {string} activity */
function update(activity) {
  current = `${printable(activity)}…`
  timer ??= setInterval(show, INTERVAL_MS).unref()
}

/** Takes the line away. Call it before printing anything else. */
function stop() {
  if (shown && process.stderr.isTTY) process.stderr.write(CLEAR_LINE)
  current = shown = ''
}

module.exports = { stop, update }
