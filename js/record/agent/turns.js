// Notes when the event loop turns, which is how `stalls` tells one long turn from many short ones.
'use strict'

/**
 * Calls `mark` at the turns of this thread's event loop, about once a millisecond at most.
 *
 * A timer and an immediate start each other. Neither keeps the loop alive, and while the loop waits only the immediate
 * is pending, which does not wake it. `--pid` sends this function's text to another process, so it uses nothing
 * around it.
 * @param {typeof import('timers')} timers
 * @param {() => void} mark
 * @returns {() => void} Stops it.
 */
function watchTurns({ setImmediate, setTimeout }, mark) {
  let isStopped = false
  const onImmediate = () => {
    if (isStopped) return
    mark()
    timer.refresh()
  }
  const onTimer = () => {
    if (isStopped) return
    mark()
    setImmediate(onImmediate).unref()
  }
  const timer = setTimeout(onTimer, 1).unref()
  return () => {
    isStopped = true
  }
}

module.exports = { watchTurns }
