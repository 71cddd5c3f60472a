// Merges a long recording of eight processes. Usage: merge.js JOURNAL MINUTES
// Each process's journal is the given one, with its stretches repeated until it is that long.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { Folder } = require('../../js/record/folder.js')
const { toPlan } = require('../../js/record/plan.js')

const PROCESSES = 8
const [journal, minutes] = process.argv.slice(2)
const length = 60e6 * minutes

function writeJournals(folder) {
  const entries = fs.readFileSync(journal, 'utf8').split('\n').filter(Boolean).map(JSON.parse)
  const stretches = entries.flatMap(entry => entry.Time ?? [])
  for (let pid = 1; pid <= PROCESSES; pid++) {
    const file = fs.openSync(path.join(folder.path, `${pid}.journal`), 'w')
    const write = entry => fs.writeSync(file, `${JSON.stringify(entry)}\n`)
    write({ Start: { pid, thread: 0, script: 'check.js' } })
    entries.filter(entry => entry.Calls).forEach(write)
    for (let from = 0, count = 0; from < length; count++) {
      const stretch = stretches[count % stretches.length]
      const until = from + stretch.until - stretch.from
      write({ Time: { ...stretch, from, ending: until, until } })
      from = until
    }
    write('End')
  }
}

async function main() {
  const folder = new Folder()
  writeJournals(folder)
  const start = performance.now()
  const reader = await folder.merge(toPlan({}), 0, length).finally(() => folder.remove())
  const fileMB = (await reader.encodeGzipAsync()).length / 1e6
  const ms = performance.now() - start
  const isWhole = Math.abs(Number(reader.whole()) / (1000 * length * PROCESSES) - 1) < 1e-6
  if (!isWhole) throw new Error('the merge has lost time')
  console.log(JSON.stringify({ digest: isWhole, ms, fileMB, peakMB: process.resourceUsage().maxRSS / 1024 }))
}

main()
