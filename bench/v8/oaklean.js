// Runs Oaklean's model and accounting without its source analysis, as a peer for the benchmark and the tests.
// Nothing here reads sources or uses the network.
'use strict'

const {
  CPUModel,
  InsertCPUProfileStateMachine,
  MetricsDataCollection,
  NodeModule,
  ProjectReport,
  UnifiedPath,
} = require('@oaklean/profiler-core')

/** Removes negative deltas by holding the clock, as Oaklean's own profiler does before its core sees a profile. */
function holdTime(deltas) {
  let debt = 0
  return deltas.map(delta => {
    const held = Math.max(0, delta - debt)
    debt += held - delta
    return held
  })
}

/** Names functions by position, and packages by folder. Each location is worked out once. */
function stubResolver() {
  const known = new Map()
  const resolve = location => {
    const file = location.relativeUrl.toString()
    const [, folder, name, inPackage] = /^(.*node_modules\/((?:@[^/]+\/)?[^/]+))\/(.*)$/.exec(file) ?? []
    const { lineNumber, columnNumber } = location.sourceLocation
    const safeName = location.rawFunctionName.replace(/\W/g, '_')
    const functionIdentifier = `{root}.{function:${safeName}_${lineNumber}_${columnNumber}}`
    return {
      sourceNodeLocation: { relativeFilePath: new UnifiedPath(inPackage ?? file), functionIdentifier },
      functionIdentifierPresentInOriginalFile: true,
      nodeModule: folder ? new NodeModule(name, '1.0.0') : null,
      relativeNodeModulePath: folder ? new UnifiedPath(folder) : null,
    }
  }
  return {
    async resolveFunctionIdentifier(location) {
      if (!known.has(location)) known.set(location, resolve(location))
      return known.get(location)
    },
  }
}

/** Returns the project's report. It changes `profile`. */
async function oakleanReport(profile, rootDir, metrics) {
  const begin = BigInt(profile.startTime) * 1000n
  profile.timeDeltas = holdTime(profile.timeDeltas)
  const model = new CPUModel(new UnifiedPath(rootDir), profile, begin)
  if (metrics)
    model.energyValuesPerNode = model.energyValuesPerNodeByMetricsData(MetricsDataCollection.fromJSON(metrics))
  const details = {
    languageInformation: { name: 'node', version: process.version },
    highResolutionBeginTime: String(begin),
  }
  // The last argument stops the search for a configuration file.
  const report = new ProjectReport(details, 0, { projectID: 'x' }, undefined, null)
  await new InsertCPUProfileStateMachine(report).insertCPUNodes(model.getNode(0), stubResolver())
  return report
}

/** Every function of a report and of those inside it, as `{ report, section, node }`. */
function* oakleanRecords(report, path = []) {
  for (const [section, files] of [
    ['intern', report.intern],
    ['langInternal', report.lang_internal],
  ]) {
    for (const file of files.values()) {
      for (const node of file.functions.values()) yield { report: path, section, node }
    }
  }
  for (const nested of report.extern.values()) yield* oakleanRecords(nested, [...path, nested.nodeModule.identifier])
}

module.exports = { oakleanRecords, oakleanReport }
