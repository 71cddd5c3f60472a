// Adds up the samples that a state keeps, by node and by function.
import { ANY_THREAD, moments, rangeOf, timeline, valueIn, wholeTime } from './moments.mjs'
import { data, definitions, hasBase, isDroppedIdle, rows, settings } from './profile.mjs'
import { threadOf } from './state.mjs'
import { ownTree, wholeTree } from './tree.mjs'

/** @import { Tree } from './tree.mjs' */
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
 * The sums for one sample type, and one choice of labels, thread, window and code.
 * @typedef {object} Measures
 * @property {number} column The sample type.
 * @property {string} unit
 * @property {number} whole What shares are of.
 * @property {boolean} isDiff
 * @property {Tree} tree
 * @property {boolean[]} hasLabels For each row, whether it has the chosen labels.
 * @property {Float64Array} kept What is kept of each row.
 * @property {number} idle What is left out for being idle.
 * @property {number} untimed What is left out for having no time, where a window, a thread or the order needs one.
 * @property {Amounts} own Each node's self value.
 * @property {Amounts} total Each node's value with its descendants'.
 * @property {Float64Array} widths Each node's width in the graph, in the values' unit.
 * @property {Amounts} ownByDefinition
 * @property {Amounts} totalByDefinition
 * @property {Uint32Array} frameCounts How many of each function's nodes have a value.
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
export const isBefore = (row, value) => (hasBase ? rows.kind[row].isBase : value < 0)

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
 * What a window and a thread keep of each row, and what the rows have that has no time.
 * @param {State} state
 * @param {boolean[]} hasLabels
 */
function keptByTime(state, hasLabels) {
  const { column, window = wholeTime } = state
  const kept = new Float64Array(hasLabels.length)
  const { first, end } = rangeOf(threadOf(state))
  for (let moment = first; moment < end; moment++) {
    if (hasLabels[moments.row[moment]]) kept[moments.row[moment]] += valueIn(moment, column, window)
  }
  const untimedRows = Float64Array.from(data.rows.values[column])
  timeline.moments.values[column].forEach((value, moment) => (untimedRows[moments.row[moment]] -= value))
  const untimed = untimedRows.reduce((sum, value, row) => sum + (hasLabels[row] && !isDroppedIdle(row) ? value : 0), 0)
  return { kept, untimed }
}

/** @param {State} state */
function keptRows(state) {
  const kinds = new Set(data.kinds.filter(kind => state.labels.every(label => kind.labels.includes(label))))
  const hasLabels = rows.kind.map(kind => kinds.has(kind))
  const values = data.rows.values[state.column] ?? []
  const { kept, untimed } =
    state.window || state.layout === 'ordered' || threadOf(state) !== ANY_THREAD
      ? keptByTime(state, hasLabels)
      : { kept: Float64Array.from(values, (value, row) => (hasLabels[row] ? value : 0)), untimed: 0 }
  let idle = 0
  kept.forEach((value, row) => {
    if (!isDroppedIdle(row)) return
    idle += value
    kept[row] = 0
  })
  return { hasLabels, kept, idle, untimed }
}

/**
 * @param {Tree} tree
 * @param {Float64Array} kept
 */
function sumByNode({ nodeCount, nodeOfRow, parentOf }, kept) {
  const own = zeros(nodeCount)
  kept.forEach((value, row) => {
    if (isBefore(row, value)) own.before[nodeOfRow[row]] -= value
    else own.after[nodeOfRow[row]] += value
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
 * @param {Tree} tree
 * @param {Pick<Measures, 'own' | 'total' | 'widths'>} byNode
 */
function sumByDefinition({ nodeCount, definitionOf, endOf }, { own, total, widths }) {
  const frameCounts = new Uint32Array(definitions.length)
  const ownByDefinition = zeros(definitions.length)
  const totalByDefinition = zeros(definitions.length)
  // For each function, the nodes before this one are in its total already.
  const countedUntil = new Uint32Array(definitions.length)
  for (let node = 1; node < nodeCount; node++) {
    const definition = definitionOf[node]
    if (widths[node] === 0) continue
    frameCounts[definition]++
    addNode(ownByDefinition, definition, own, node)
    if (node < countedUntil[definition]) continue
    addNode(totalByDefinition, definition, total, node)
    countedUntil[definition] = endOf[node]
  }
  return { ownByDefinition, totalByDefinition, frameCounts }
}

/**
 * @param {State} state
 * @returns {Measures}
 */
export function measure(state) {
  const { column } = state
  const { unit = '', whole = 0 } = settings.sampleTypes[column] ?? {}
  const isDiff = hasBase || (data.rows.values[column] ?? []).some(value => value < 0)
  const tree = state.isOwnOnly ? ownTree() : wholeTree
  const byRow = keptRows(state)
  const byNode = sumByNode(tree, byRow.kept)
  return { column, unit, whole, isDiff, tree, ...byRow, ...byNode, ...sumByDefinition(tree, byNode) }
}
