// `account`: a CPU profile's time and energy by package, function and call.
'use strict'

const { checkBoolean, checkOptions } = require('../arguments.js')
const { binding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { ACCOUNT_OPTIONS, analysisCall, kindOf, view } = require('./request.js')

/** @import { AccountOptions, AccountSource, Accounts, Usage } from './types.js' */

const LINK_KINDS = /** @type {const} */ (['intern', 'extern', 'langInternal'])

/**
 * @param {Record<keyof Usage, Float64Array>} columns
 * @param {number} at
 * @returns {Usage}
 */
function usage(columns, at) {
  return {
    profilerHits: columns.profilerHits[at],
    selfCPUTime: columns.selfCPUTime[at],
    aggregatedCPUTime: columns.aggregatedCPUTime[at],
    selfCPUEnergyConsumption: columns.selfCPUEnergyConsumption[at],
    aggregatedCPUEnergyConsumption: columns.aggregatedCPUEnergyConsumption[at],
    selfRAMEnergyConsumption: columns.selfRAMEnergyConsumption[at],
    aggregatedRAMEnergyConsumption: columns.aggregatedRAMEnergyConsumption[at],
  }
}

/**
 * Makes an object for each row of a table, of which `column` is any column.
 * @template T
 * @param {Float64Array} column
 * @param {(at: number) => T} make
 * @returns {T[]}
 */
function rows(column, make) {
  const list = []
  for (let at = 0; at < column.length; at++) list.push(make(at))
  return list
}

/**
 * The values of a table that has one row.
 * @template {string} Name
 * @param {Record<Name, ArrayBuffer>} columns
 * @returns {Record<Name, number>}
 */
function onlyRow(columns) {
  const entries = Object.entries(view(columns)).map(([name, column]) => [name, column[0]])
  return Object.fromEntries(entries)
}

/**
 * @param {import('../native/types.js').AccountTable} table
 * @returns {Accounts}
 */
function readAccounts({ texts: { strings, packages, warnings }, ...table }) {
  const owners = view(table.owners)
  const reports = view(table.reports)
  const record = view(table.records)
  const link = view(table.links)

  // The chain of packages that leads to each report. It is frozen, because the records of a report share it.
  /** @type {Array<readonly string[]>} */
  const chains = [Object.freeze([])]
  reports.parent.forEach((parent, at) =>
    chains.push(Object.freeze(chains[parent].concat(packages[reports.package[at]].label))),
  )

  const records = rows(record.owner, at => ({
    id: `f${at + 1}`,
    report: chains[record.report[at]],
    section:
      kindOf(record.owner[at]) === 'runtime' ? /** @type {const} */ ('langInternal') : /** @type {const} */ ('intern'),
    file: strings[record.file[at]],
    name: strings[record.name[at]],
    line: record.line[at],
    column: record.column[at],
    profilerHits: record.profilerHits[at],
    selfCPUTime: record.selfCPUTime[at],
    aggregatedCPUTime: record.aggregatedCPUTime[at],
    internCPUTime: record.internCPUTime[at],
    externCPUTime: record.externCPUTime[at],
    langInternalCPUTime: record.langInternalCPUTime[at],
    selfCPUEnergyConsumption: record.selfCPUEnergyConsumption[at],
    aggregatedCPUEnergyConsumption: record.aggregatedCPUEnergyConsumption[at],
    internCPUEnergyConsumption: record.internCPUEnergyConsumption[at],
    externCPUEnergyConsumption: record.externCPUEnergyConsumption[at],
    langInternalCPUEnergyConsumption: record.langInternalCPUEnergyConsumption[at],
    selfRAMEnergyConsumption: record.selfRAMEnergyConsumption[at],
    aggregatedRAMEnergyConsumption: record.aggregatedRAMEnergyConsumption[at],
    internRAMEnergyConsumption: record.internRAMEnergyConsumption[at],
    externRAMEnergyConsumption: record.externRAMEnergyConsumption[at],
    langInternalRAMEnergyConsumption: record.langInternalRAMEnergyConsumption[at],
  }))
  return {
    totals: onlyRow(table.totals),
    packages: rows(owners.owner, at => {
      const kind = kindOf(owners.owner[at])
      const { name = `(${kind})`, version = '' } = packages[owners.owner[at]] ?? {}
      return { kind, name, version, ...usage(owners, at) }
    }),
    records,
    links: rows(link.kind, at => ({
      caller: records[link.caller[at]].id,
      callee: records[link.callee[at]].id,
      kind: LINK_KINDS[link.kind[at]],
      ...usage(link, at),
    })),
    headless: onlyRow(table.headless),
    warnings,
  }
}

/**
 * @param {AccountSource} source
 * @param {AccountOptions | undefined} given
 * @returns {[import('../native/source.js').Argument[], import('../generated/rust-types.js').AccountRequest]}
 */
function accountCall(source, given) {
  const { idle = true, ...options } = checkOptions(given, [...ACCOUNT_OPTIONS, 'idle'])
  const [inputs, request] = analysisCall(source, options)
  return [inputs, { ...request, keepsIdle: checkBoolean(idle, 'idle') }]
}

/**
 * @param {AccountSource} source
 * @param {AccountOptions} [options]
 * @returns {Accounts}
 */
function account(source, options) {
  return readAccounts(read(binding?.v8Account, ...accountCall(source, options)))
}

/**
 * @param {AccountSource} source
 * @param {AccountOptions} [options]
 * @returns {Promise<Accounts>}
 */
async function accountAsync(source, options) {
  return readAccounts(await readAsync(binding?.v8AccountAsync, ...accountCall(source, options)))
}

module.exports = { account, accountAsync }
