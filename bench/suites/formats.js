// @ts-check
// `info` of each text format as a whole process, at 20 and 200 MB.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { fromPprofToBytes } = require('../../js/otel/index.js')
const { PERF, speedscope, trace } = require('../../__test__/formats/fixtures.js')
const { Random } = require('../../__test__/helpers/random.js')
const { scratch } = require('../../__test__/helpers/scratch.js')
const { fromStacks } = require('../../__test__/v8/fixtures.js')
const { pprofInputs } = require('../lib/inputs.js')
const { compare, runProcess } = require('../lib/measure.js')

const CLI = path.join(__dirname, '..', '..', 'js', 'cli', 'main.js')
const random = new Random(1)
/** @type {<T>(length: number, make: () => T) => T[]} */
const list = (length, make) => Array.from({ length }, make)
const stack = () => list(1 + random.below(12), () => random.below(4))

/**
 * Each gives the start of a file, a part that is repeated, and the end.
 * @type {Record<string, () => Array<string | Buffer>>}
 */
const FORMATS = {
  // Nothing but samples, which is the most to keep for each byte.
  trace() {
    const profile = fromStacks(
      list(5000, () => stack().map(frame => `f${frame}`)),
      130,
    )
    /** @type {{ traceEvents: unknown[] }} */
    const { traceEvents } = trace([['Main', profile]], 100)
    const events = traceEvents.map(event => JSON.stringify(event))
    return [`{"traceEvents":[${events.slice(0, 3)}`, `,${events.slice(3, -1)}`, ']}']
  },
  perf: () => ['', PERF, ''],
  speedscope() {
    const profile = JSON.stringify({
      type: 'sampled',
      unit: 'none',
      samples: list(50_000, () => stack().map(frame => frame % 2)),
      weights: list(50_000, () => 1),
    })
    return [`{"shared":${JSON.stringify(speedscope().shared)},"profiles":[${profile}`, `,${profile}`, ']}']
  },
  'otlp-json': () => ['', Buffer.from(fromPprofToBytes(pprofInputs([])[0].file, { encoding: 'json' })), ''],
  folded() {
    const lines = list(5000, () => {
      const names = stack().map(frame => `function${frame}`)
      return `${names.join(';')} 3\n`
    })
    return ['', lines.join(''), '']
  },
}

/** @param {string} file */
function info(file) {
  const run = runProcess(process.execPath, [CLI, 'info', '--max-memory', '4G', file])
  return { ...run, digest: String(run.stdout).slice(0, 1000) }
}

/** @type {import('../lib/measure.js').Suite} */
async function run({ rounds, only }) {
  const rows = []
  const file = path.join(scratch(), 'input')
  for (const format of Object.keys(FORMATS).filter(name => only.test(name))) {
    const [start, part, end] = FORMATS[format]().map(text => Buffer.from(text))
    for (const megabytes of [20, 200]) {
      const copies = Math.round((megabytes * 1e6) / part.length)
      fs.writeFileSync(file, Buffer.concat([start, ...Array(copies).fill(part), end]))
      const contenders = { native: () => info(file) }
      const metrics = { ms: { label: 'time', unit: 'ms' }, peakMB: { label: 'peak memory', unit: 'MB' } }
      rows.push(...(await compare({ input: `${megabytes} MB`, operation: format, contenders, metrics, rounds })))
    }
  }
  return rows
}

module.exports = { run }
