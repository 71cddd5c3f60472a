// Adds up the samples that a state keeps: by node, by function, by call and by line.
import {
  NO_DEFINITION,
  data,
  definitionOf,
  definitions,
  endOf,
  hasBase,
  nodeCount,
  parentOf,
  settings,
  stepCount,
} from './profile.mjs'

/** @import { State } from './state.mjs' */

/**
 * A value on the two sides of a difference. In a plain profile, `before` is zero.
 * @typedef {{ before: number, after: number }} Amount
 */
/**
 * An `Amount` for each node, or for each definition.
 * @typedef {{ before: Float64Array, after: Float64Array }} Amounts
 */
/**
 * The sums for one sample type, choice of labels and window.
 * @typedef {object} Measures
 * @property {number} column The sample type.
 * @property {string} unit
 * @property {number} whole What shares are of.
 * @property {boolean} isDiff
 * @property {Float64Array} rows What is kept of each of `data.rows`.
 * @property {Float64Array} timeline The value of each step, inside the window or not.
 * @property {Amounts} own Each node's self value.
 * @property {Amounts} total Each node's value with its descendants'.
 * @property {Float64Array} widths Each node's width in the graph, in the values' unit.
 * @property {Amounts} ownByDefinition
 * @property {Amounts} totalByDefinition
 */

/**
 * @param {number} length
 * @returns {Amounts}
 */
const zeros = length => ({ before: new Float64Array(length), after: new Float64Array(length) })

/**
 * @param {Amounts} amounts
 * @param {number} at
 * @returns {Amount}
 */
export const amountAt = ({ before, after }, at) => ({ before: before[at], after: after[at] })

/**
 * @param {Amount} sum
 * @param {Amount} amount
 */
export function add(sum, { before, after }) {
  sum.before += before
  sum.after += after
}

/**
 * The size of both sides together. Frames are this wide, so that what vanished still shows.
 * @param {Amount} amount
 */
export const sizeOf = ({ before, after }) => Math.abs(before) + Math.abs(after)

/**
 * The change from one side to the other. In a plain profile, that is the value.
 * @param {Amount} amount
 */
export const growthOf = ({ before, after }) => after - before

/**
 * Whether a row's value belongs to the base of a difference. Where no base is marked, the negative values do.
 * @param {number} row
 * @param {number} value
 */
const isBefore = (row, value) => (hasBase ? data.labelSets[data.rows.second[row]][0] === 1 : value < 0)

/**
 * Adds `from[node]` to `sums[at]`.
 * @param {Amounts} sums
 * @param {number} at
 * @param {Amounts} from
 * @param {number} node
 */
function addNode(sums, at, from, node) {
  sums.before[at] += from.before[node]
  sums.after[at] += from.after[node]
}

/**
 * Each row's value, and the value of each step of the timeline.
 * @param {State} state
 */
function keptRows({ column, labels, window: steps }) {
  // A set's first number is not a label.
  const isKept = data.labelSets.map(set => labels.every(label => set.includes(label, 1)))
  // With a window, the rows start empty and are filled from the steps inside it.
  const rows = Float64Array.from(data.rows.second, (set, row) =>
    isKept[set] && !steps ? data.rows.values[column][row] : 0,
  )
  const timeline = new Float64Array(stepCount)
  data.times.first.forEach((row, at) => {
    const step = data.times.second[at]
    const value = isKept[data.rows.second[row]] ? data.times.values[column][at] : 0
    timeline[step] += value
    if (steps && step >= steps[0] && step < steps[1]) rows[row] += value
  })
  return { rows, timeline }
}

/** @param {Float64Array} rows */
function sumByNode(rows) {
  const own = zeros(nodeCount)
  rows.forEach((value, row) => {
    const node = data.rows.first[row] + 1
    if (isBefore(row, value)) own.before[node] -= value
    else own.after[node] += value
  })
  const total = zeros(nodeCount)
  const widths = new Float64Array(nodeCount)
  // Backwards, so that a node is complete before it is added to its parent.
  for (let node = nodeCount - 1; node > 0; node--) {
    addNode(total, node, own, node)
    addNode(total, parentOf[node], total, node)
    widths[node] += Math.abs(own.before[node]) + Math.abs(own.after[node])
    widths[parentOf[node]] += widths[node]
  }
  return { own, total, widths }
}

/**
 * A sample counts once in a function's total, however often the function recurses in it.
 * @param {Amounts} own By node.
 * @param {Amounts} total By node.
 */
function sumByDefinition(own, total) {
  const ownByDefinition = zeros(definitions.length)
  const totalByDefinition = zeros(definitions.length)
  // For each function, the nodes before this one are in its total already.
  const countedUntil = new Uint32Array(definitions.length)
  for (let node = 1; node < nodeCount; node++) {
    const definition = definitionOf[node]
    addNode(ownByDefinition, definition, own, node)
    if (node < countedUntil[definition]) continue
    addNode(totalByDefinition, definition, total, node)
    countedUntil[definition] = endOf[node]
  }
  return { ownByDefinition, totalByDefinition }
}

/**
 * @param {State} state
 * @returns {Measures}
 */
export function measure(state) {
  const { column } = state
  const { unit = '', whole = 0 } = settings.sampleTypes[column] ?? {}
  const isDiff = hasBase || (data.rows.values[column] ?? []).some(value => value < 0)
  const { rows, timeline } = keptRows(state)
  const { own, total, widths } = sumByNode(rows)
  return { column, unit, whole, isDiff, rows, timeline, own, total, widths, ...sumByDefinition(own, total) }
}

/**
 * The entries that have a value, heaviest first.
 * @param {Array<[number, Amount]>} entries
 */
const heaviest = entries =>
  entries.filter(([, amount]) => sizeOf(amount) > 0).sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]))

/**
 * A function's callers and callees, as `peek` counts them: each call once in a sample, and no call to itself.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {Record<'callers' | 'callees', Array<[definition: number, Amount]>>}
 */
export function callsOf({ total }, definition) {
  const newTally = () => ({ sums: zeros(definitions.length), countedUntil: new Uint32Array(definitions.length) })
  const callers = newTally()
  const callees = newTally()
  for (let node = 1; node < nodeCount; node++) {
    const caller = definitionOf[parentOf[node]]
    const callee = definitionOf[node]
    const isOutgoing = caller === definition
    const isIncoming = callee === definition
    if (caller === NO_DEFINITION || isOutgoing === isIncoming) continue
    const { sums, countedUntil } = isIncoming ? callers : callees
    const other = isIncoming ? caller : callee
    if (node < countedUntil[other]) continue
    addNode(sums, other, total, node)
    countedUntil[other] = endOf[node]
  }
  /** @param {Amounts} sums */
  const ranked = sums => heaviest(definitions.map((_, other) => [other, amountAt(sums, other)]))
  return { callers: ranked(callers.sums), callees: ranked(callees.sums) }
}

/**
 * A function's self value by line, heaviest first. Lines are not timed, so inside a window a row's lines keep the
 * proportions that they have in the whole profile.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {Array<[line: number, Amount]>}
 */
export function hotLinesOf({ column, rows }, definition) {
  /** @type {Map<number, Amount>} */
  const lines = new Map()
  data.lines.first.forEach((row, at) => {
    const node = data.rows.first[row] + 1
    if (definitionOf[node] !== definition || rows[row] === 0) return
    const keptShare = rows[row] / (data.rows.values[column][row] || 1)
    const value = Math.round(data.lines.values[column][at] * keptShare)
    const line = data.lines.second[at]
    const amount = lines.get(line) ?? { before: 0, after: 0 }
    if (isBefore(row, rows[row])) amount.before -= value
    else amount.after += value
    lines.set(line, amount)
  })
  return heaviest([...lines])
}
