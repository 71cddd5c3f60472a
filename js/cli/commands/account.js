// The `account` command, which splits a profile's time and energy between their owners.
'use strict'

const { partsOf } = require('../../errors.js')
const { keyOf } = require('../../text-keys.js')
const { accountAsync } = require('../../v8/index.js')
const { aboutInput } = require('../errors.js')
const { ANY_INPUT, IDLE, LIMIT, REPORT, sourceMapsOption } = require('../flags.js')
const { nameOf, sourceOf } = require('../input.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { DEFAULT_LIMIT, describeIdle, placeCell, remainder } = require('../ranking.js')
const { percent, table } = require('../text.js')
const { noteWarnings } = require('../warnings.js')
const { formatValue } = require('../../units.js')

/** @import { Accounts, Usage } from '../../v8/types.js' */

/** @typedef {Pick<Usage, 'selfCPUTime' | 'selfCPUEnergyConsumption' | 'selfRAMEnergyConsumption'>} SelfUsage */
/** @typedef {SelfUsage & { name: string, owner: string, file: string, line: number }} FunctionRow */

/** @param {Accounts['records'][number]} record */
function ownerOf({ section, report }) {
  if (section === 'langInternal') return '(runtime)'
  return report[report.length - 1] ?? '(project)'
}

/**
 * The functions, heaviest first. Each has a record in every report that reaches it, and of those only the self
 * values can be added up.
 * @param {Accounts} accounts
 * @returns {FunctionRow[]}
 */
function topFunctions({ records }) {
  /** @type {Map<unknown, FunctionRow>} */
  const functions = new Map()
  for (const record of records.filter(record => record.selfCPUTime > 0)) {
    const { name, file, line, column, selfCPUTime, selfCPUEnergyConsumption, selfRAMEnergyConsumption } = record
    const owner = ownerOf(record)
    const key = keyOf(functions, JSON.stringify([owner, name, file, line, column]))
    const row = functions.get(key)
    if (row) {
      row.selfCPUTime += selfCPUTime
      row.selfCPUEnergyConsumption += selfCPUEnergyConsumption
      row.selfRAMEnergyConsumption += selfRAMEnergyConsumption
    } else {
      functions.set(key, {
        name: name || '(anonymous)',
        owner,
        file,
        line,
        selfCPUTime,
        selfCPUEnergyConsumption,
        selfRAMEnergyConsumption,
      })
    }
  }
  return [...functions.values()].sort((a, b) => b.selfCPUTime - a.selfCPUTime)
}

/**
 * @param {Accounts} accounts
 * @param {import('../types.js').Flags} flags
 * @param {boolean} colour
 */
function toText(accounts, { metrics, idle, limit = DEFAULT_LIMIT }, colour) {
  const hasEnergy = metrics !== undefined
  const { totals } = accounts
  /** @param {number} microseconds */
  const timeCells = microseconds => [formatValue(microseconds, 'us'), percent(microseconds, totals.cpuTime)]
  /** @param {SelfUsage} usage */
  const energyCells = ({ selfCPUEnergyConsumption: cpu, selfRAMEnergyConsumption: ram }) =>
    hasEnergy ? [formatValue(cpu, 'mJ'), formatValue(ram, 'mJ')] : []
  const energyHeading = hasEnergy ? ['CPU energy', 'RAM energy'] : []
  const energyAlignment = 'r'.repeat(energyHeading.length)

  const ownerHeading = ['self', 'self%', 'total', 'total%', ...energyHeading, 'owner']
  /** @param {Accounts['packages'][number]} owner */
  const ownerCells = owner => [
    ...timeCells(owner.selfCPUTime),
    ...timeCells(owner.aggregatedCPUTime),
    ...energyCells(owner),
    owner.version ? `${owner.name}@${owner.version}` : owner.name,
  ]

  const functionHeading = ['self', 'self%', ...energyHeading, 'function', 'owner']
  /** @param {FunctionRow} row */
  const functionCells = row => [...timeCells(row.selfCPUTime), ...energyCells(row), row.name, row.owner, placeCell(row)]
  const functions = topFunctions(accounts)
  const rows = functions.slice(0, limit)

  const totalEnergy = hasEnergy
    ? `, CPU energy: ${formatValue(totals.cpuEnergy, 'mJ')}, RAM energy: ${formatValue(totals.ramEnergy, 'mJ')}`
    : ''
  return [
    `Total time: ${formatValue(totals.cpuTime, 'us')}${totalEnergy}\n`,
    !idle && totals.idleTime > 0 ? describeIdle(formatValue(totals.idleTime, 'us')) : '',
    '\n',
    table(ownerHeading, accounts.packages, ownerCells, `rrrr${energyAlignment}l`, colour),
    '\n',
    table(functionHeading, rows, functionCells, `rr${energyAlignment}lll`, colour),
    remainder(rows.length, functions.length),
  ]
}

/**
 * The file that an error is about.
 * @param {unknown} error
 * @param {string[]} profiles
 * @param {string | undefined} metrics
 */
function fileAtFault(error, profiles, metrics) {
  const [input, index] = partsOf(error)?.firstStep ?? []
  if (metrics !== undefined && input?.toLowerCase() === 'metrics') return metrics
  return profiles[input === 'source' ? (index ?? 0) : 0]
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: "Split a profile's time and energy between the project, its packages and the runtime",
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    root: { value: 'FOLDER', help: "the project's folder, as the profile spells it (default: the working folder)" },
    workspaces: { help: "count the project's workspaces as packages" },
    metrics: { value: 'FILE', help: 'energy measurements taken while the profile ran' },
    'begin-time-ns': {
      value: 'N',
      help: "when the profile begins on the measurements' clock (default: its start time)",
    },
    'allow-partial-metrics': { help: 'give no energy to samples after the last measurement, instead of failing' },
    ...IDLE,
    ...LIMIT,
    ...REPORT,
    ...ANY_INPUT,
  },
  examples: ['account app.cpuprofile', 'account --root /srv/app --metrics energy.json --json app.cpuprofile'],
  async run(files, flags) {
    const { workspaces, beginTimeNs, allowPartialMetrics, maxBytes, idle = false } = flags
    progress.update(`Reading ${nameOf(files[0])}`)
    const sources = await Promise.all(files.map(file => sourceOf(file, flags)))
    const metrics = flags.metrics && (await sourceOf(flags.metrics, flags))
    const options = {
      rootDir: flags.root,
      workspaces,
      idle,
      metrics,
      beginTimeNs,
      allowPartialMetrics,
      sourceMaps: sourceMapsOption(flags),
      maxBytes,
    }
    const accounts = await accountAsync(sources.length > 1 ? sources : sources[0], options).catch(error => {
      throw aboutInput(error, nameOf(fileAtFault(error, files, flags.metrics)))
    })
    noteWarnings(accounts.warnings.map(({ file, message }) => (file ? `${file}: ${message}` : message)))
    return report(flags, accounts, colour => toText(accounts, flags, colour))
  },
}
