// Runs 2,000 short periods of the profiler beside the same service unprofiled, and prints how the memory moved.
// Usage: soak-profiler.js [NODE...]. Each Node.js runs both engines, with and without new code being made all the time.
'use strict'

const { execFile } = require('node:child_process')
const { promisify } = require('node:util')

const PERIODS = Number(process.env.PERIODS ?? 2000)
const PERIOD_MS = 10
const MEGABYTE = 2 ** 20

/**
 * One request. With `churn` it compiles a function that was never seen before, as a template engine does.
 * @param {number} serial
 * @param {boolean} churn
 * @returns {number}
 */
function serve(serial, churn) {
  const rows = Array.from({ length: 200 }, (_, id) => ({ id, name: `row ${id}` }))
  const render = churn
    ? new Function('rows', `return rows.map(function row${serial}(row) { return row.name + ${serial} }).join()`)
    : JSON.stringify
  return render(rows).length
}

/**
 * Runs the service, and prints its resident memory after each quarter of the periods. Every run serves as many requests.
 * @param {string} engine
 * @param {boolean} churn
 */
function runService(engine, churn) {
  const { start } = require('pprof-format-native/profiler')
  const profiler = engine === 'none' ? undefined : start({ period: PERIOD_MS, hertz: 1000, onProfile() {} })
  if (profiler && profiler.engine !== engine) throw new Error(`the engine is ${profiler.engine}`)
  /** @type {number[]} */
  const megabytes = []
  let ticks = 0
  let serial = 0
  const timer = setInterval(() => {
    for (let request = 0; request < 10; request++) {
      const work = () => serve(serial++, churn)
      if (profiler) profiler.withLabels({ request: serial }, work)
      else work()
    }
    if (++ticks % (PERIODS / 4) !== 0) return
    // Collected first, so that the figure is what is held, and not what is yet to be freed.
    globalThis.gc?.()
    megabytes.push(Math.round(process.memoryUsage.rss() / MEGABYTE))
    if (ticks < PERIODS) return
    clearInterval(timer)
    console.log(megabytes.join(' '))
  }, PERIOD_MS)
}

/** @param {string} node */
async function soak(node) {
  for (const churn of ['steady', 'churn']) {
    const runs = ['none', 'direct', 'inspector'].map(async engine => {
      const env = { ...process.env, PPROF_FORMAT_NATIVE_CAPTURE: engine }
      const { stdout } = await promisify(execFile)(node, ['--expose-gc', __filename, '--service', engine, churn], {
        env,
      })
      return `${engine}: ${stdout.trim()}`
    })
    console.log(`${node}, ${churn}, MB after each quarter. ${(await Promise.all(runs)).join('; ')}`)
  }
}

async function main() {
  const args = process.argv.slice(2)
  if (args[0] === '--service') return runService(args[1], args[2] === 'churn')
  for (const node of args.length > 0 ? args : [process.execPath]) await soak(node)
}

main()
