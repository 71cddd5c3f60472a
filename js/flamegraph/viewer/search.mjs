// Finds the frames whose name or file matches.
import { add, amountAt } from './measure.mjs'
import { definitionOf, definitions, endOf, nodeCount } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */
/** @import { State } from './state.mjs' */

/**
 * What a search found.
 * @typedef {object} Matches
 * @property {boolean} isValid False for a regular expression that does not parse.
 * @property {boolean[]} isMatch By definition.
 * @property {Amount} own
 * @property {Amount} total
 * @property {number[]} nodes What Next and Previous step through, heaviest first.
 */

/**
 * The test that a name or a file must pass. It ignores case.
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
 * The heaviest node of each definition. Nodes with a self value come first, since the inverted graph has those in
 * its first row.
 * @param {Measures} measures
 * @param {number[]} nodes Heaviest first.
 * @returns {number[]}
 */
function oneEach({ own }, nodes) {
  /** @type {Map<number, number>} */
  const chosen = new Map()
  const hasOwn = nodes.filter(node => own.before[node] !== 0 || own.after[node] !== 0)
  for (const node of [...hasOwn, ...nodes]) {
    if (!chosen.has(definitionOf[node])) chosen.set(definitionOf[node], node)
  }
  return [...chosen.values()]
}

/**
 * The nodes in the graph whose function is wanted. When inverted, one node for each function.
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
 * @param {Measures} measures
 * @param {State} state
 * @returns {Matches | undefined} Undefined without a search.
 */
export function search(measures, state) {
  if (state.search === '') return undefined
  const test = searchTest(state)
  const isMatch = definitions.map(({ name, file }) => test !== undefined && (test(name) || (file !== '' && test(file))))
  const own = { before: 0, after: 0 }
  const total = { before: 0, after: 0 }
  let countedUntil = 0
  for (let node = 1; node < nodeCount; node++) {
    if (!isMatch[definitionOf[node]]) continue
    add(own, amountAt(measures.own, node))
    // A match inside a match is in the total already.
    if (node >= countedUntil) add(total, amountAt(measures.total, node))
    countedUntil = Math.max(countedUntil, endOf[node])
  }
  return {
    isValid: test !== undefined,
    isMatch,
    own,
    total,
    nodes: nodesOf(measures, definition => isMatch[definition], state.inverted),
  }
}
