// What the scenarios share. A scenario needs only Node.js 16, and reports through a file, as any thread can.
'use strict'

const fs = require('fs')
const { start } = require('pprof-format-native/profiler')

/** How many times slower than usual this host is. Times are stretched by it, and counts are divided. */
const SLOWDOWN = Number(process.env.SCENARIO_SLOWDOWN ?? 1)

const nowMs = () => Number(process.hrtime.bigint()) / 1e6
const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))
const fewer = count => Math.ceil(count / SLOWDOWN)
const report = facts => fs.appendFileSync(process.env.SCENARIO_REPORT, `${JSON.stringify(facts)}\n`)

let wallProfiles = 0

function onProfile({ bytes, ...rest }) {
  if (rest.type === 'wall') wallProfiles++
  report({ profile: { ...rest, bytes: Buffer.from(bytes).toString('base64') } })
}

/** Starts a profiler that reports its profiles. */
function startReporting({ period = 200, ...options } = {}) {
  const profiler = start({ onProfile, period: period * SLOWDOWN, hertz: fewer(500), ...options })
  report({ engine: profiler.engine })
  return profiler
}

/** Keeps the thread busy, and returns for how many milliseconds it did. */
function spin(ms) {
  const began = nowMs()
  while (nowMs() - began < ms * SLOWDOWN);
  return nowMs() - began
}

/** The function that the cases look for. */
function work(ms = 100) {
  return spin(ms)
}

/** Works until this thread has reported another wall profile. */
async function workForAPeriod() {
  const before = wallProfiles
  while (wallProfiles === before) {
    work(20)
    await sleep(1)
  }
}

module.exports = { SLOWDOWN, fewer, nowMs, report, sleep, spin, startReporting, work, workForAPeriod }
