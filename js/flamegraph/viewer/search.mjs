// Finds the frames whose name or place matches.
import { baseName, copiedText, whereText } from './describe.mjs'
import { add, amountAt, sizeOf } from './measure.mjs'
import { testPattern } from './patterns.mjs'
import { definitions } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */
/** @import { Outcome } from './patterns.mjs' */
/** @import { State } from './state.mjs' */

/**
 * What a search found.
 * @typedef {Outcome & { own: Amount, total: Amount, nodes: number[] }} Matches `nodes` are what Next and Previous step
 *   through, heaviest first.
 */

/**
 * Case and runs of spaces do not count, since a name that is copied out of the page may come with a tab.
 * @param {string} text
 */
const plain = text => text.trim().replace(/\s+/g, ' ').toLowerCase()

/** For each sample type, the ways in which the page writes each function. @type {string[][][]} */
const spellingsByColumn = []

/**
 * For each function: what Copy gives, its row of the table, and its name and place as the footer has them.
 * @param {Measures} measures
 */
function spellingsFor(measures) {
  return (spellingsByColumn[measures.column] ??= definitions.map(({ name, file }, definition) => {
    const place = file && whereText(measures, definition)
    return [copiedText(measures, definition), `${name} ${baseName(file)}`, `${name} ${place}`].map(plain)
  }))
}

/**
 * A name with its place finds only that function, though it is the start of another's. Any other text may be a part.
 * @param {Measures} measures
 * @param {State} state
 * @returns {Outcome}
 */
function findFunctions(measures, { search: given, regexp }) {
  const text = plain(given)
  const spellings = spellingsFor(measures)
  const isNamed = spellings.map((own, definition) => definitions[definition].file !== '' && own.includes(text))
  if (isNamed.includes(true)) return { isMatch: isNamed }
  if (regexp) {
    // As a pattern, `(anonymous a.js:1:2)` would not match itself.
    const isSame = definitions.map(({ name }) => /[([]/.test(name) && plain(name) === text)
    return isSame.includes(true) ? { isMatch: isSame } : testPattern(given)
  }
  // The footer's spelling ends in the owner, and `project` is not to find all of the project.
  const count = text.includes('·') ? undefined : 2
  return { isMatch: spellings.map(own => own.slice(0, count).some(spelling => spelling.includes(text))) }
}

/**
 * The nodes in the graph whose function is wanted. In the inverted graph, one node stands for each function.
 * @param {Measures} measures
 * @param {(definition: number) => boolean} isWanted
 * @param {State['layout']} layout
 * @returns {number[]} Heaviest first.
 */
export function nodesOf({ tree: { nodeCount, definitionOf }, widths, totalByDefinition }, isWanted, layout) {
  const nodes = []
  for (let node = 1; node < nodeCount; node++) {
    if (widths[node] > 0 && isWanted(definitionOf[node])) nodes.push(node)
  }
  if (layout !== 'inverted') return nodes.sort((a, b) => widths[b] - widths[a])
  /** @param {number} node */
  const weight = node => sizeOf(amountAt(totalByDefinition, definitionOf[node]))
  return [...new Map(nodes.map(node => [definitionOf[node], node])).values()].sort((a, b) => weight(b) - weight(a))
}

/**
 * @param {Measures} measures
 * @param {State} state
 * @returns {Matches | undefined} Undefined without a search.
 */
export function search(measures, state) {
  if (state.search === '') return undefined
  const { isMatch, problem } = findFunctions(measures, state)
  const { nodeCount, definitionOf, endOf } = measures.tree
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
  const nodes = problem ? [] : nodesOf(measures, definition => isMatch[definition], state.layout)
  return { isMatch, problem, own, total, nodes }
}
