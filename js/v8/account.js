'use strict'

const { checkOptions } = require('../arguments.js')
const { requireBinding } = require('../native/binding.js')
const { ACCOUNT_OPTIONS, send, sendAsync } = require('./request.js')
const { PROJECT, RUNTIME, TableReader } = require('./table.js')

/** @import { Table } from './table.js' */
/** @import { AccountOptions, Accounts, CpuProfileSource, PackageSummary } from './types.js' */

const LINK_KINDS = /** @type {const} */ (['intern', 'extern', 'langInternal'])

/** Hits, then the self and the aggregated cost. @param {Float64Array} numbers @param {number} at */
function summary (numbers, at) {
  return {
    profilerHits: numbers[at],
    selfCPUTime: numbers[at + 1],
    aggregatedCPUTime: numbers[at + 4],
    selfCPUEnergyConsumption: numbers[at + 2],
    aggregatedCPUEnergyConsumption: numbers[at + 5],
    selfRAMEnergyConsumption: numbers[at + 3],
    aggregatedRAMEnergyConsumption: numbers[at + 6],
  }
}

/** @param {number} owner @param {string[]} strings @returns {Pick<PackageSummary, 'kind' | 'name' | 'version'>} */
function nameOwner (owner, strings) {
  if (owner === PROJECT) return { kind: 'project', name: '(project)', version: '' }
  if (owner === RUNTIME) return { kind: 'runtime', name: '(runtime)', version: '' }
  return { kind: 'package', name: strings[owner], version: strings[owner + 1] }
}

/** @param {Table} table @returns {Accounts} */
function readAccounts (table) {
  const reader = new TableReader(table)
  const { strings } = table
  const [profilerHits, cpuTime, leadInTime, cpuEnergy, ramEnergy, unattributedCpuEnergy, unattributedRamEnergy] = reader.take(7)
  const totals = { profilerHits, cpuTime, leadInTime, cpuEnergy, ramEnergy, unattributedCpuEnergy, unattributedRamEnergy }
  const outside = reader.take(6)
  const headless = {
    externCPUTime: outside[0],
    langInternalCPUTime: outside[3],
    externCPUEnergyConsumption: outside[1],
    langInternalCPUEnergyConsumption: outside[4],
    externRAMEnergyConsumption: outside[2],
    langInternalRAMEnergyConsumption: outside[5],
  }
  const packages = reader.rows(8, (numbers, at) => ({ ...nameOwner(numbers[at], strings), ...summary(numbers, at + 1) }))

  // Frozen, because the records of a report share its list.
  /** @type {Array<readonly string[]>} */
  const reports = [Object.freeze([])]
  reader.rows(2, (numbers, at) => reports.push(Object.freeze(reports[numbers[at]].concat(strings[numbers[at + 1] + 2]))))

  const records = reader.rows(22, (numbers, at, index) => ({
    id: `f${index + 1}`,
    report: reports[numbers[at + 1]],
    section: numbers[at] === RUNTIME ? LINK_KINDS[2] : LINK_KINDS[0],
    file: strings[numbers[at + 2]],
    name: strings[numbers[at + 3]],
    line: numbers[at + 4],
    column: numbers[at + 5],
    profilerHits: numbers[at + 6],
    selfCPUTime: numbers[at + 7],
    aggregatedCPUTime: numbers[at + 10],
    internCPUTime: numbers[at + 13],
    externCPUTime: numbers[at + 16],
    langInternalCPUTime: numbers[at + 19],
    selfCPUEnergyConsumption: numbers[at + 8],
    aggregatedCPUEnergyConsumption: numbers[at + 11],
    internCPUEnergyConsumption: numbers[at + 14],
    externCPUEnergyConsumption: numbers[at + 17],
    langInternalCPUEnergyConsumption: numbers[at + 20],
    selfRAMEnergyConsumption: numbers[at + 9],
    aggregatedRAMEnergyConsumption: numbers[at + 12],
    internRAMEnergyConsumption: numbers[at + 15],
    externRAMEnergyConsumption: numbers[at + 18],
    langInternalRAMEnergyConsumption: numbers[at + 21],
  }))
  const links = reader.rows(10, (numbers, at) => ({
    caller: records[numbers[at]].id,
    callee: records[numbers[at + 1]].id,
    kind: LINK_KINDS[numbers[at + 2]],
    ...summary(numbers, at + 3),
  }))
  return { totals, packages, records, links, headless, warnings: reader.warnings }
}

/** @param {CpuProfileSource} source @param {AccountOptions} [options] @returns {Accounts} */
function account (source, options) {
  const binding = requireBinding('account()')
  return readAccounts(send(binding.v8Account, source, checkOptions(options, ACCOUNT_OPTIONS)))
}

/** @param {CpuProfileSource} source @param {AccountOptions} [options] @returns {Promise<Accounts>} */
async function accountAsync (source, options) {
  const binding = requireBinding('accountAsync()')
  return readAccounts(await sendAsync(binding.v8AccountAsync, source, checkOptions(options, ACCOUNT_OPTIONS)))
}

module.exports = { account, accountAsync }
