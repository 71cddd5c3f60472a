// The selected function's callers and callees.
import { percent } from '../../units.js'
import { make } from './dom.mjs'
import { amountAt, growthOf, sizeOf } from './measure.mjs'
import { NO_DEFINITION } from './profile.mjs'
import { functionRow, valueCell } from './rows.mjs'

/** @import { Amount, Measures } from './measure.mjs' */
/** @typedef {'callers' | 'callees'} Side */

const MAX_CALLS = 200

/**
 * A function's callers and callees, as `peek` counts them: each call once in a sample, and no call to itself.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {Record<Side, Array<[definition: number, Amount]>>}
 */
function callsOf({ tree: { definitionOf, parentOf, endOf, nodesOf }, total }, definition) {
  /** The nodes that are called, each with the function at the call's other end. @type {Record<Side, number[][]>} */
  const calls = { callers: [], callees: [] }
  for (const node of nodesOf(definition)) {
    calls.callers.push([node, definitionOf[parentOf[node]]])
    for (let callee = node + 1; callee < endOf[node]; callee = endOf[callee])
      calls.callees.push([callee, definitionOf[callee]])
  }

  /** @param {number[][]} ends */
  function ranked(ends) {
    /** @type {Map<number, Amount & { countedUntil: number }>} */
    const sums = new Map()
    for (const [node, other] of ends.sort((a, b) => a[0] - b[0])) {
      const sum = sums.get(other) ?? { before: 0, after: 0, countedUntil: 0 }
      if (other === definition || other === NO_DEFINITION || node < sum.countedUntil) continue
      sums.set(other, {
        before: sum.before + total.before[node],
        after: sum.after + total.after[node],
        countedUntil: endOf[node],
      })
    }
    return [...sums]
      .filter(([, amount]) => sizeOf(amount) > 0)
      .sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]) || a[0] - b[0])
  }
  return { callers: ranked(calls.callers), callees: ranked(calls.callees) }
}

/**
 * The two tables. As in `peek`, their percentages are of the function's own total.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {HTMLElement[]}
 */
export function callsPart(measures, definition) {
  const whole = growthOf(amountAt(measures.totalByDefinition, definition))
  return Object.entries(callsOf(measures, definition)).flatMap(([side, calls]) => {
    if (calls.length === 0) return []
    const rows = calls.slice(0, MAX_CALLS).map(([other, amount], rank) => {
      const cells = [valueCell(measures, amount), make('td', { class: 'faint' }, percent(growthOf(amount), whole))]
      return functionRow(measures, other, `${side}${rank}`, rank === 0, cells)
    })
    const cut = calls.length > MAX_CALLS ? `: the heaviest ${MAX_CALLS} of ${calls.length}` : ''
    return [make('h3', {}, `${side}${cut} · % of its total`), make('table', { id: side }, make('tbody', {}, ...rows))]
  })
}
