// The selected function's callers and callees.
import { percent } from '../../units.js'
import { make } from './dom.mjs'
import { addNode, amountAt, growthOf, sizeOf, zeros } from './measure.mjs'
import { NO_DEFINITION, definitions } from './profile.mjs'
import { functionRow, valueCell } from './rows.mjs'

/** @import { Amount, Amounts, Measures } from './measure.mjs' */

const MAX_CALLS = 200

/**
 * A function's callers and callees, as `peek` counts them: each call once in a sample, and no call to itself.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {Record<'callers' | 'callees', Array<[definition: number, Amount]>>}
 */
function callsOf({ tree, total }, definition) {
  const { nodeCount, definitionOf, parentOf, endOf } = tree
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
  function ranked(sums) {
    /** @type {Array<[number, Amount]>} */
    const calls = definitions.map((_, other) => [other, amountAt(sums, other)])
    return calls.filter(([, amount]) => sizeOf(amount) > 0).sort((a, b) => sizeOf(b[1]) - sizeOf(a[1]))
  }
  return { callers: ranked(callers.sums), callees: ranked(callees.sums) }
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
