// A summary as a page of Markdown. Each part that applies to the profile ends with the commands to run next.
'use strict'

const { code, codeBlock, codeInCell, markdownTable } = require('./markdown.js')
const { nextCommand, patternFor } = require('./next-command.js')
const { nameOf } = require('./input.js')
const { inWords, placeOf } = require('./ranking.js')
const { UNCERTAINTY, countStalls, inTime, remarksOn, windowOf } = require('./stalls.js')
const { percent } = require('./text.js')
const { formatValue } = require('../units.js')

/** @import { FunctionPlace, OwnFunction, Stall, Summary } from '../reader/types.js' */
/** @import { Flags } from './types.js' */

/**
 * What every part is written from.
 * @typedef {object} Context
 * @property {Omit<Summary, 'warnings'>} summary
 * @property {Flags & { limit: number }} flags
 * @property {import('./ranking.js').Amount} amount
 * @property {(start: string[], changes?: Flags) => string} command Makes a command for the same files and flags.
 */

/** @param {FunctionPlace} place */
const nameAndPlace = (place, span = code) => `${span(place.name)} ${span(placeOf(place))}`.trimEnd()

/**
 * @param {Context} context
 * @param {string[]} files
 * @returns {string[]} Paragraphs, as from every part.
 */
function heading({ summary: { sampleType, total, whole, idle } }, files) {
  const others = files.length > 1 ? ` and ${files.length - 1} more` : ''
  const share = total === whole ? '' : `, which is ${percent(total, whole)} of the whole profile`
  const leftOut = idle === 0n ? '' : ` Idle: ${formatValue(idle, sampleType.unit)}, left out.`
  return [
    `## Summary of ${code(nameOf(files[0]))}${others}`,
    `Total ${code(sampleType.type)}: ${formatValue(total, sampleType.unit)}${share}.${leftOut}`,
  ]
}

/** @param {Context} context */
function owners({ summary, flags, amount, command }) {
  // A profile that names no files has nothing but the runtime.
  if (summary.owners.every(({ name }) => name === '(runtime)')) return []
  const shown = summary.owners.filter(({ name }, rank) => rank < flags.limit || name === '(project)')
  const rows = shown.map(({ name, flat, cum }) => [codeInCell(name), inWords(amount(flat)), inWords(amount(cum))])
  const rest = summary.owners.slice(flags.limit).filter(({ name }) => name !== '(project)')
  const restValue = rest.reduce((sum, { flat }) => sum + flat, 0n)
  if (rest.length > 0) rows.push([`${rest.length} more`, inWords(amount(restValue)), ''])
  return [
    '### By owner',
    markdownTable(['Owner', 'In its own code', 'With what it calls'], 'lrr', rows),
    codeBlock([command(['top', '--by', 'package'])]),
  ]
}

/**
 * One item of the numbered list.
 * @param {OwnFunction} own
 * @param {number} index
 * @param {Context} context
 */
function describeFunction(own, index, { amount }) {
  /** @param {FunctionPlace & { value: bigint }} call */
  const describeCall = call => `${nameAndPlace(call)} (${amount(call.value)[0]})`
  const details = {
    'Its own lines': own.lines.map(({ line, value }) => `${line} (${amount(value)[0]})`),
    Calls: own.callees.map(describeCall),
    'Called by': own.callers.map(describeCall),
  }
  const marker = `${index + 1}. `
  const items = Object.entries(details)
    .filter(([, texts]) => texts.length > 0)
    .map(([title, texts]) => `${' '.repeat(marker.length)}- ${title}: ${texts.join(', ')}`)
  return [`${marker}${nameAndPlace(own)}: **${inWords(amount(own.value))}**`, ...items].join('\n')
}

/** @param {Context} context */
function functions(context) {
  const { summary, command } = context
  const [first] = summary.functions
  if (first === undefined) return []
  const pattern = patternFor(first.name)
  const commands = [command(['peek', pattern])]
  if (first.lines.length > 0) commands.unshift(command(['list', pattern]))
  const title = summary.hasProject
    ? ['### Heaviest own functions', 'Each counts with the packages and the runtime that it calls.']
    : ['### Heaviest functions']
  return [
    ...title,
    summary.functions.map((own, index) => describeFunction(own, index, context)).join('\n'),
    codeBlock(commands),
  ]
}

/**
 * The innermost of the project's functions that held a stall, and where the time went from there.
 * @param {Stall} stall
 */
function heldBy({ stack }) {
  const own = stack.find(({ owner }) => owner === '(project)')
  const [innermost] = stack
  if (innermost === undefined) return ''
  if (own === undefined || own === innermost) return nameAndPlace(innermost, codeInCell)
  return `${nameAndPlace(own, codeInCell)}, in ${codeInCell(innermost.name)}`
}

/**
 * The flags that narrow a report to one stall.
 * @param {Stall} stall
 * @param {Flags} flags
 * @returns {Flags}
 */
function flagsFor(stall, flags) {
  const { thread, waiting } = stall
  const window = { ...windowOf(stall), idle: waiting > 0 ? true : flags.idle }
  if (thread === undefined) return window
  // Two conditions on one key would be alternatives.
  const isOnThread = (/** @type {string} */ text) =>
    text.startsWith(`${thread.key}=`) || text.startsWith(`${thread.key}~`)
  const others = (flags.label ?? []).filter(condition => !isOnThread(condition))
  return { ...window, label: [...others, `${thread.key}=${thread.name}`] }
}

/** @param {Context} context */
function stalls({ summary, flags, command }) {
  if (summary.stalls === undefined) return []
  const found = summary.stalls.stalls
  const title = ['### Stalls of the event loop', countStalls(summary.stalls)]
  if (found.length === 0) return title
  const rows = found.map(stall => {
    const { since, until } = windowOf(stall)
    const thread = stall.thread ? ` in ${codeInCell(stall.thread.name)}` : ''
    return [inTime(stall.duration), `${since} to ${until}${thread}`, heldBy(stall), remarksOn(stall).join('; ')]
  })
  const worst = found.find(stall => !stall.isStartUp && !stall.mayBeShortTurns) ?? found[0]
  return [
    ...title,
    markdownTable(['Length', 'When', 'Held by', 'Notes'], 'rlll', rows),
    ...(found.every(stall => stall.isCertain) ? [] : [UNCERTAINTY]),
    codeBlock([
      command(['stalls'], { sampleType: undefined, idle: undefined }),
      command(['top', '--by', 'line'], flagsFor(worst, flags)),
    ]),
  ]
}

/** @param {Context} context */
function garbageCollection({ summary, amount }) {
  if (summary.garbageCollection === 0n) return []
  return [
    '### Garbage collection',
    `The collector took ${inWords(amount(summary.garbageCollection))}. To see what allocates, record the heap:`,
    codeBlock([
      nextCommand(['record', '--heap', '-o', 'heap.pb.gz', '--'], {}, ['COMMAND']),
      nextCommand(['summary'], { sampleType: 'alloc_space' }, ['heap.pb.gz']),
    ]),
  ]
}

/**
 * @param {Omit<Summary, 'warnings'>} summary
 * @param {string[]} files
 * @param {Flags & { limit: number }} flags
 * @returns {string}
 */
function summaryPage(summary, files, flags) {
  /** @type {Context} */
  const context = {
    summary,
    flags,
    amount: value => [formatValue(value, summary.sampleType.unit), percent(value, summary.whole)],
    command: (start, changes) => nextCommand(start, { ...flags, ...changes }, files),
  }
  const parts = [owners, functions, stalls, garbageCollection].flatMap(part => part(context))
  return `${[...heading(context, files), ...parts].join('\n\n')}\n`
}

module.exports = { summaryPage }
