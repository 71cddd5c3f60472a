// One measurement: from the bytes of a profile and of its measurements to accounts, on the first call.
'use strict'

const fs = require('node:fs')
const { parseProfile } = require('./read.js')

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
    return {
      run: (bytes, metrics) => oakleanReport(parseProfile(bytes), rootDir, JSON.parse(metrics)),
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

/** Whose code a record is about. */
function ownerOf({ report, section }) {
  if (section === 'langInternal') return 'runtime'
  return report.length > 0 ? 'packages' : 'project'
}

/** Hits and self time in the project, in packages and in the runtime. */
function digest(records) {
  const hits = { project: 0, packages: 0, runtime: 0 }
  const selfTime = { ...hits }
  for (const record of records) {
    hits[ownerOf(record)] += record.profilerHits
    selfTime[ownerOf(record)] += record.selfCPUTime
  }
  return JSON.stringify({ hits, selfTime })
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
