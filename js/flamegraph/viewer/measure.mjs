// Adds up the samples that a state keeps. A plain profile is all `after`.
import {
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
/** @typedef {{ before: number, after: number }} Amount */
/** @typedef {{ before: Float64Array, after: Float64Array }} Amounts */
/** @typedef {ReturnType<typeof measure>} Measures */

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
 * Both sides together, so that what vanished still shows.
 * @param {Amount} amount
 */
export const sizeOf = ({ before, after }) => Math.abs(before) + Math.abs(after)

/**
 * Whether a row's value belongs to the base. Unless that is marked, the negative ones do.
 * @param {number} row
 * @param {number} value
 */
const isBefore = (row, value) => (hasBase ? data.labelSets[data.rows.second[row]][0] === 1 : value < 0)

/**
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
  const isKept = data.labelSets.map(set => labels.every(label => set.includes(label, 1)))
  const rows = Float64Array.from(data.rows.second, (set, row) =>
    isKept[set] && !steps ? data.rows.values[column][row] : 0,
  )
  const timeline = new Float64Array(stepCount)
  data.times.first.forEach((row, at) => {
    const [step, value] = [data.times.second[at], isKept[data.rows.second[row]] ? data.times.values[column][at] : 0]
    timeline[step] += value
    if (steps && step >= steps[0] && step < steps[1]) rows[row] += value
  })
  return { rows, timeline }
}

/** @param {State} state */
export function measure(state) {
  const { rows, timeline } = keptRows(state)
  const [own, total, ownByDefinition, totalByDefinition] = [
    nodeCount,
    nodeCount,
    definitions.length,
    definitions.length,
  ].map(zeros)
  rows.forEach((value, row) => {
    if (isBefore(row, value)) own.before[data.rows.first[row] + 1] -= value
    else own.after[data.rows.first[row] + 1] += value
  })
  const widths = new Float64Array(nodeCount)
  for (let node = nodeCount - 1; node > 0; node--) {
    addNode(total, node, own, node)
    addNode(total, parentOf[node], total, node)
    widths[parentOf[node]] += widths[node] += Math.abs(own.before[node]) + Math.abs(own.after[node])
  }
  // A sample counts once, however often a function recurses in it.
  const openUntil = new Uint32Array(definitions.length)
  for (let node = 1; node < nodeCount; node++) {
    const definition = definitionOf[node]
    addNode(ownByDefinition, definition, own, node)
    if (node < openUntil[definition]) continue
    addNode(totalByDefinition, definition, total, node)
    openUntil[definition] = endOf[node]
  }
  const { unit = '', whole = 0 } = settings.sampleTypes[state.column] ?? {}
  const isDiff = hasBase || (data.rows.values[state.column] ?? []).some(value => value < 0)
  return {
    column: state.column,
    unit,
    whole,
    isDiff,
    rows,
    timeline,
    own,
    total,
    widths,
    ownByDefinition,
    totalByDefinition,
  }
}

/**
 * As `peek` counts them.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {Array<Array<[definition: number, Amount]>>} Callers, then callees.
 */
export function callsOf({ total }, definition) {
  const sides = [0, 1].map(() => ({ sums: zeros(definitions.length), openUntil: new Uint32Array(definitions.length) }))
  for (let node = 1; node < nodeCount; node++) {
    const [caller, callee] = [definitionOf[parentOf[node]], definitionOf[node]]
    if (caller < 0 || (caller === definition) === (callee === definition)) continue
    const [{ sums, openUntil }, other] = callee === definition ? [sides[0], caller] : [sides[1], callee]
    if (node < openUntil[other]) continue
    addNode(sums, other, total, node)
    openUntil[other] = endOf[node]
  }
  return sides.map(({ sums }) => heaviest(definitions.map((_, other) => [other, amountAt(sums, other)])))
}

/** @param {Array<[number, Amount]>} entries */
const heaviest = entries =>
  entries.filter(([, amount]) => sizeOf(amount) > 0).sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]))

/**
 * Within a window, a row's lines keep their proportions.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {Array<[line: number, Amount]>}
 */
export function hotLinesOf({ column, rows }, definition) {
  /** @type {Map<number, Amount>} */
  const lines = new Map()
  data.lines.first.forEach((row, at) => {
    if (definitionOf[data.rows.first[row] + 1] !== definition || rows[row] === 0) return
    const value = Math.round(data.lines.values[column][at] * (rows[row] / (data.rows.values[column][row] || 1)))
    const { before, after } = lines.get(data.lines.second[at]) ?? { before: 0, after: 0 }
    lines.set(
      data.lines.second[at],
      isBefore(row, rows[row]) ? { before: before - value, after } : { before, after: after + value },
    )
  })
  return heaviest([...lines])
}
