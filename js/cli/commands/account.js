'use strict'

const { keyOf } = require('../../text-keys.js')
const { accountAsync } = require('../../v8/index.js')
const { ANY_INPUT, LIMIT, REPORT } = require('../flags.js')
const { about, nameOf, noteWarnings, sourceOf } = require('../input.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { DEFAULT_LIMIT, placeCell, remainder } = require('../ranking.js')
const { percent, table } = require('../text.js')
const { formatValue } = require('../../units.js')

/** @import { Accounts, Usage } from '../../v8/types.js' */
/** @typedef {Pick<Usage, 'selfCPUTime' | 'selfCPUEnergyConsumption' | 'selfRAMEnergyConsumption'>} Own */

const OWN = /** @type {const} */ (['selfCPUTime', 'selfCPUEnergyConsumption', 'selfRAMEnergyConsumption'])

/**
 * A function has a record in every report that reaches it. Only self values can be added up.
 * @param {Accounts} accounts
 */
function topFunctions({ records }) {
  /** @type {Map<unknown, Own & { name: string, owner: string, file: string, line: number }>} */
  const functions = new Map()
  for (const record of records.filter(record => record.selfCPUTime > 0)) {
    const owner =
      record.section === 'langInternal' ? '(runtime)' : (record.report[record.report.length - 1] ?? '(project)')
    const { name, file, line, selfCPUTime, selfCPUEnergyConsumption, selfRAMEnergyConsumption } = record
    const key = keyOf(functions, JSON.stringify([owner, name, file, line, record.column]))
    const known = functions.get(key)
    if (known)
      OWN.forEach(field => {
        known[field] += record[field]
      })
    else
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
  return [...functions.values()].sort((a, b) => b.selfCPUTime - a.selfCPUTime)
}

/**
 * @param {Accounts} accounts
 * @param {boolean} hasEnergy
 * @param {number} limit
 * @param {boolean} colour
 */
function toText(accounts, hasEnergy, limit, colour) {
  const { totals } = accounts
  /** @param {number} microseconds */
  const time = microseconds => [formatValue(microseconds, 'us'), percent(microseconds, totals.cpuTime)]
  /** @param {Own} own */
  const energy = own =>
    hasEnergy ? [own.selfCPUEnergyConsumption, own.selfRAMEnergyConsumption].map(value => formatValue(value, 'mJ')) : []
  const [energyNames, energySides] = hasEnergy ? [['CPU energy', 'RAM energy'], 'rr'] : [[], '']
  /** @param {Accounts['packages'][number]} owner */
  const ownerCells = owner => [
    ...time(owner.selfCPUTime),
    ...time(owner.aggregatedCPUTime),
    ...energy(owner),
    owner.version ? `${owner.name}@${owner.version}` : owner.name,
  ]
  const functions = topFunctions(accounts)
  const rows = functions.slice(0, limit)
  const totalEnergy = hasEnergy
    ? `, CPU energy: ${formatValue(totals.cpuEnergy, 'mJ')}, RAM energy: ${formatValue(totals.ramEnergy, 'mJ')}`
    : ''
  return [
    `Total time: ${formatValue(totals.cpuTime, 'us')}${totalEnergy}\n\n`,
    table(
      ['self', 'self%', 'total', 'total%', ...energyNames, 'owner'],
      accounts.packages,
      ownerCells,
      `rrrr${energySides}l`,
      colour,
    ),
    '\n',
    table(
      ['self', 'self%', ...energyNames, 'function', 'owner'],
      rows,
      row => [...time(row.selfCPUTime), ...energy(row), row.name, row.owner, placeCell(row)],
      `rr${energySides}lll`,
      colour,
    ),
    remainder(rows.length, functions.length),
  ]
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: "Split a V8 profile's time and energy between the project, its packages and the runtime",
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
    ...LIMIT,
    ...REPORT,
    ...ANY_INPUT,
  },
  examples: ['account app.cpuprofile', 'account --root /srv/app --metrics energy.json --json app.cpuprofile'],
  async run(files, flags) {
    const {
      root: rootDir,
      workspaces,
      beginTimeNs,
      allowPartialMetrics,
      noSourceMaps,
      maxBytes,
      limit = DEFAULT_LIMIT,
    } = flags
    progress.update(`Reading ${nameOf(files[0])}`)
    const sources = await Promise.all(files.map(file => sourceOf(file, flags)))
    const metrics = flags.metrics && (await sourceOf(flags.metrics, flags))
    const options = {
      rootDir,
      workspaces,
      metrics,
      beginTimeNs,
      allowPartialMetrics,
      sourceMaps: !noSourceMaps,
      maxBytes,
    }
    const accounts = await accountAsync(sources.length > 1 ? sources : sources[0], options).catch(error => {
      const [, index = 0] = /^source\[(\d+)]/.exec(error.path) ?? []
      throw about(error, nameOf(/^metrics/i.test(error.path) ? flags.metrics : files[Number(index)]))
    })
    noteWarnings(accounts.warnings.map(({ file, message }) => (file ? `${file}: ${message}` : message)))
    return report(flags, accounts, colour => toText(accounts, metrics !== undefined, limit, colour))
  },
}
