// Finds the frames whose name or file matches.
import { add, amountAt } from './measure.mjs'
import { definitionOf, definitions, endOf, nodeCount } from './profile.mjs'

/** @import { Measures } from './measure.mjs' */
/** @import { State } from './state.mjs' */
/** @typedef {ReturnType<typeof search>} Matches */

/**
 * @param {State} state
 * @returns {((text: string) => boolean) | undefined} Undefined for a pattern that is not valid.
 */
function searchTest({ search: text, regexp }) {
  const lower = text.toLowerCase()
  try {
    const pattern = regexp && new RegExp(text, 'i')
    return pattern ? name => pattern.test(name) : name => name.toLowerCase().includes(lower)
  } catch {
    return undefined
  }
}

/**
 * The heaviest node of each definition.
 * @param {Measures} measures
 * @param {number[]} nodes Heaviest first.
 * @returns {number[]}
 */
function oneEach({ own }, nodes) {
  /** @type {Map<number, number>} */
  const chosen = new Map()
  // Where it has a value of its own, it is in the inverted graph's first row.
  const hasOwn = nodes.filter(node => own.before[node] !== 0 || own.after[node] !== 0)
  for (const node of [...hasOwn, ...nodes]) chosen.set(definitionOf[node], chosen.get(definitionOf[node]) ?? node)
  return [...chosen.values()]
}

/**
 * @param {Measures} measures
 * @param {(definition: number) => boolean} isWanted
 * @param {boolean} inverted
 * @returns {number[]} Heaviest first.
 */
export function nodesOf(measures, isWanted, inverted) {
  const nodes = []
  for (let node = 1; node < nodeCount; node++) {
    if (measures.widths[node] > 0 && isWanted(definitionOf[node])) nodes.push(node)
  }
  nodes.sort((a, b) => measures.widths[b] - measures.widths[a])
  return inverted ? oneEach(measures, nodes) : nodes
}

/**
 * Undefined without a search.
 * @param {Measures} measures
 * @param {State} state
 */
export function search(measures, state) {
  if (state.search === '') return undefined
  const test = searchTest(state)
  const isMatch = definitions.map(({ name, file }) => test !== undefined && (test(name) || (file !== '' && test(file))))
  const [own, total] = [
    { before: 0, after: 0 },
    { before: 0, after: 0 },
  ]
  for (let node = 1, openUntil = 0; node < nodeCount; node++) {
    if (!isMatch[definitionOf[node]]) continue
    add(own, amountAt(measures.own, node))
    // A match inside a match is in the total already.
    if (node >= openUntil) add(total, amountAt(measures.total, node))
    openUntil = Math.max(openUntil, endOf[node])
  }
  return {
    isValid: test !== undefined,
    isMatch,
    own,
    total,
    nodes: nodesOf(measures, definition => isMatch[definition], state.inverted),
  }
}
