// Finds the frames whose name or place matches.
import { baseName, copiedText, placeText, whereText } from './describe.mjs'
import { amountAt, sizeOf } from './measure.mjs'
import { testPattern } from './patterns.mjs'
import { definitions } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */
/** @import { Outcome } from './patterns.mjs' */
/** @import { State } from './state.mjs' */

/**
 * What a search found. `nodes` gives what Next and Previous step through, heaviest first, and `count` their number.
 * @typedef {Outcome & { own: Amount, total: Amount, count: number, nodes: () => number[] }} Matches
 */

/**
 * Case and runs of spaces do not count, since a name that is copied out of the page may come with a tab.
 * @param {string} text
 */
const plain = text => text.trim().replace(/\s+/g, ' ').toLowerCase()

/**
 * Whether a text is a function's name and place: as Copy gives them, as the table has them, or as the panel does.
 * @param {Measures} measures
 * @param {number} definition
 * @param {string} text
 */
function isNameAndPlace(measures, definition, text) {
  const { name, file } = definitions[definition]
  if (file === '' || !text.includes(baseName(file).toLowerCase())) return false
  const places = [placeText(measures, definition), baseName(file), whereText(measures, definition)]
  return places.some(place => text === plain(`${name} ${place}`))
}

/**
 * A name with its place finds only that function, though it may be the start of another's. Any other text may be a part.
 * @param {Measures} measures
 * @param {State} state
 * @returns {Outcome | undefined} Undefined while a pattern is being tested.
 */
function findFunctions(measures, { search: given, regexp }) {
  const text = plain(given)
  const isNamed = text.includes(' ')
    ? definitions.map((_, definition) => isNameAndPlace(measures, definition, text))
    : []
  if (isNamed.includes(true)) return { isMatch: isNamed }
  const lower = given.trim().toLowerCase()
  if (regexp) {
    // As a pattern, `Heap.(*Page)` or `sort[0]` would not match itself.
    const isSame = /[([]/.test(given) ? definitions.map(({ name }) => name.toLowerCase() === lower) : []
    return isSame.includes(true) ? { isMatch: isSame } : testPattern(given)
  }
  const describe = text.includes('·') ? whereText : copiedText
  return { isMatch: definitions.map((_, definition) => describe(measures, definition).toLowerCase().includes(lower)) }
}

/**
 * The nodes that some functions have in the graph, heaviest first. In the inverted graph, one stands for each function.
 * @param {Measures} measures
 * @param {number[]} wanted
 * @param {State['layout']} layout
 * @returns {number[]}
 */
export function rankNodes({ tree, widths, totalByDefinition, frameCounts }, wanted, layout) {
  if (layout !== 'inverted') {
    const nodes = wanted.flatMap(definition => [...tree.nodesOf(definition)]).filter(node => widths[node] > 0)
    return nodes.sort((a, b) => widths[b] - widths[a] || a - b)
  }
  /** @param {number} definition */
  const weight = definition => sizeOf(amountAt(totalByDefinition, definition))
  const inGraph = wanted.filter(definition => frameCounts[definition] > 0)
  return inGraph.sort((a, b) => weight(b) - weight(a)).map(definition => tree.nodesOf(definition)[0])
}

/**
 * The value of the samples that pass through a match. One inside another adds nothing.
 * @param {Measures} measures
 * @param {boolean[]} isMatch
 * @returns {Amount}
 */
function totalOf({ tree: { nodeCount, definitionOf, endOf }, total }, isMatch) {
  let [before, after] = [0, 0]
  for (let node = 1; node < nodeCount; node++) {
    if (!isMatch[definitionOf[node]]) continue
    before += total.before[node]
    after += total.after[node]
    node = endOf[node] - 1
  }
  return { before, after }
}

/**
 * @param {Measures} measures
 * @param {State} state
 * @returns {Matches | undefined} Undefined without a search, and while a pattern is being tested.
 */
export function search(measures, state) {
  const outcome = state.search === '' ? undefined : findFunctions(measures, state)
  if (outcome === undefined) return undefined
  const { isMatch, problem } = outcome
  const { ownByDefinition, frameCounts } = measures
  const found = [...definitions.keys()].filter(definition => isMatch[definition] && frameCounts[definition] > 0)
  /** @param {ArrayLike<number>} values By definition. */
  const sumOf = values => found.reduce((sum, definition) => sum + values[definition], 0)
  /** They are ranked only once somebody steps through them. @type {number[] | undefined} */
  let nodes
  return {
    isMatch,
    problem,
    own: { before: sumOf(ownByDefinition.before), after: sumOf(ownByDefinition.after) },
    total: totalOf(measures, isMatch),
    count: state.layout === 'inverted' ? found.length : sumOf(frameCounts),
    nodes: () => (nodes ??= rankNodes(measures, found, state.layout)),
  }
}
