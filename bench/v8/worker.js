// One measurement: from the bytes of a profile and of its measurements to accounts, on the first call.
'use strict'

const fs = require('node:fs')
const zlib = require('node:zlib')

const [contender, profileFile, metricsFile, rootDir] = process.argv.slice(2)

/** Each loads its library, and returns the work to time and a way to list the result's records. */
const CONTENDERS = {
  native() {
    const { account } = require('../../js/v8/index.js')
    return {
      run: (bytes, metrics) => account(bytes, { rootDir, metrics, sourceMaps: false }),
      records: accounts => accounts.records,
    }
  },
  oaklean() {
    const { oakleanRecords, oakleanReport } = require('./oaklean.js')
    const unpack = bytes => (bytes[0] === 0x1f ? zlib.gunzipSync(bytes) : bytes)
    return {
      run: (bytes, metrics) => oakleanReport(JSON.parse(unpack(bytes)), rootDir, JSON.parse(metrics)),
      records: report =>
        [...oakleanRecords(report)].map(({ report, section, node: { sensorValues } }) => ({
          report,
          section,
          profilerHits: sensorValues.profilerHits,
          selfCPUTime: sensorValues.selfCPUTime,
        })),
    }
  },
}

/** Hits and self time in the project, in packages and in the runtime. */
function digest(records) {
  const sums = [0, 0, 0, 0, 0, 0]
  for (const { report, section, profilerHits, selfCPUTime } of records) {
    const at = section === 'langInternal' ? 4 : report.length > 0 ? 2 : 0
    sums[at] += profilerHits
    sums[at + 1] += selfCPUTime
  }
  return sums.join()
}

async function main() {
  const { run, records } = CONTENDERS[contender]()
  const inputs = [profileFile, metricsFile].map(file => fs.readFileSync(file))
  const start = performance.now()
  const result = await run(...inputs)
  const ms = performance.now() - start
  const peakMB = process.resourceUsage().maxRSS / 1024
  console.log(JSON.stringify({ ms, peakMB, digest: digest(records(result)) }))
}

main()
