// @ts-check
// Runs the chosen benchmark suites and prints their results. Each file in `suites/` exports a `run`.
'use strict'

const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { parseArgs } = require('node:util')
const { chart } = require('./lib/chart.js')
const { latencyChart } = require('./lib/latency-chart.js')
const { table } = require('./lib/table.js')

/** @import { Row, Suite } from './lib/measure.js' */

const suites = fs.readdirSync(path.join(__dirname, 'suites')).map(name => path.basename(name, '.js'))

const USAGE = `Usage: npm run bench -- [options] [files]

Without files, each suite makes its own input.

  --suite NAME    ${suites.join(', ')} or all; may be repeated (default: codec)
  --only REGEXP   only the operations whose name matches
  --real-period   use the profilers' usual period, which takes long
  --rounds N      fresh processes per contender (default: 5)
  --json          print the rows as JSON
  --chart FILE    draw the dd-trace and profiler suites' latencies, or else the codec suite's ratios, as SVG`

async function main() {
  const { values, positionals: files } = parseArgs({
    allowPositionals: true,
    options: {
      suite: { type: 'string', multiple: true, default: ['codec'] },
      only: { type: 'string', default: '' },
      rounds: { type: 'string', default: '5' },
      'real-period': { type: 'boolean' },
      json: { type: 'boolean' },
      chart: { type: 'string' },
      help: { type: 'boolean' },
    },
  })
  const chosen = values.suite.includes('all') ? suites : values.suite
  const rounds = Number(values.rounds)
  if (values.help || !(rounds >= 1) || chosen.some(suite => !suites.includes(suite))) {
    process.exitCode = values.help ? 0 : 2
    return console.log(USAGE)
  }
  const machine = `Node.js ${process.version}, ${os.cpus().length} × ${os.cpus()[0].model}, ${process.platform}`
  if (!values.json) console.log(machine)
  const options = { files, rounds, only: new RegExp(values.only), realPeriod: values['real-period'] }
  /** @type {Record<string, Row[]>} */
  const results = {}
  for (const suite of chosen) {
    /** @type {{ run: Suite }} */
    const { run } = require(`./suites/${suite}.js`)
    results[suite] = await run(options)
    if (!values.json) console.log(`\n${table(results[suite])}`)
  }
  if (values.json) console.log(JSON.stringify({ machine, suites: results }, null, 2))
  if (values.chart) {
    const latencies = ['dd-trace', 'profiler'].flatMap(suite => results[suite]?.findLast(row => row.kept) ?? [])
    fs.writeFileSync(
      values.chart,
      latencies.length > 0 ? latencyChart(latencies, machine) : chart(results.codec ?? [], machine),
    )
  }
}

main().catch(error => {
  console.error(error)
  process.exitCode = 1
})
