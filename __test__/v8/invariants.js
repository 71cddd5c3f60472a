// What holds for the accounts of every profile.
'use strict'

const assert = require('node:assert/strict')

const MEASURES = [
  ['CPUTime', 'cpuTime'],
  ['CPUEnergyConsumption', 'cpuEnergy'],
  ['RAMEnergyConsumption', 'ramEnergy'],
]

const sum = (items, key) => items.reduce((total, item) => total + item[key], 0)

/** `metrics` is a plain list of intervals. */
function checkInvariants(profile, metrics, { totals, records, links, packages }, model) {
  const byId = new Map(records.map(record => [record.id, record]))
  const outgoing = new Map(records.map(record => [record.id, []]))
  for (const link of links) outgoing.get(link.caller).push(link)
  const lastSample = model.timeDeltas.reduce((time, delta) => time + delta, 0)
  assert.equal(totals.cpuTime + totals.leadInTime, Math.max(profile.endTime - profile.startTime, lastSample))
  assert.equal(sum(records, 'profilerHits'), profile.samples.length)

  const cuts = Array.from({ length: model.nodeCount }, (_, index) => model.getNode(index)).filter(
    node => node.location.kind === 'project' && node.parent?.location.kind === 'package',
  )
  const isUnderCut = node => node !== undefined && (cuts.includes(node) || isUnderCut(node.parent))
  const outermostCuts = cuts.filter(node => !isUnderCut(node.parent))

  for (const [suffix, total] of MEASURES) {
    const slack = total === 'cpuTime' ? 0 : 1e-9 * totals[total]
    const atMost = (a, b) => assert.ok(a <= b + slack, `${suffix}: ${a} > ${b}`)
    const same = (a, b) => assert.ok(Math.abs(a - b) <= slack, `${suffix}: ${a} != ${b}`)
    const [self, aggregated] = ['self' + suffix, 'aggregated' + suffix]
    if (total !== 'cpuTime') {
      const left = total === 'cpuEnergy' ? totals.unattributedCpuEnergy : totals.unattributedRamEnergy
      assert.ok(Math.abs(totals[total] + left - sum(metrics, total)) <= 1e-9 * sum(metrics, total))
    }
    same(sum(records, self), totals[total])
    same(sum(packages, self), totals[total])
    same(model.getNode(0)[aggregated], totals[total])
    same(records[0][aggregated], totals[total] - sum(outermostCuts, aggregated))
    for (const item of [...records, ...packages, ...links]) {
      atMost(0, item[self])
      atMost(item[self], item[aggregated])
      atMost(item[aggregated], totals[total])
    }
    for (const link of links)
      atMost(link[aggregated], Math.min(byId.get(link.caller)[aggregated], byId.get(link.callee)[aggregated]))
    for (const record of records.filter(({ section }) => section === 'intern')) {
      const kinds = ['intern', 'extern', 'langInternal']
      for (const kind of kinds)
        same(
          record[kind + suffix],
          sum(
            outgoing.get(record.id).filter(link => link.kind === kind),
            aggregated,
          ),
        )
      atMost(
        record[aggregated],
        kinds.reduce((parts, kind) => parts + record[kind + suffix], record[self]),
      )
    }
  }
}

/** Uneven intervals from just before a profile to past its end. */
function coveringMetrics(random, { startTime, endTime }) {
  const step = 1 + Math.ceil((endTime - startTime) * 50)
  const metrics = Array.from({ length: 25 }, () => ({
    durationNs: step + random.below(step),
    cpuEnergy: 10 * random.next(),
    ramEnergy: random.next(),
  }))
  metrics[0].startNs = BigInt(startTime) * 1000n - BigInt(random.below(step))
  return metrics
}

module.exports = { checkInvariants, coveringMetrics }
