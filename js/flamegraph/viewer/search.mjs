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
 * @returns {Outcome}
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
 * The nodes in the graph whose function is wanted. In the inverted graph, one node stands for each function.
 * @param {Measures} measures
 * @param {(definition: number) => boolean} isWanted
 * @param {State['layout']} layout
 * @returns {{ count: number, nodes: () => number[] }} They are sorted only when asked for, heaviest first.
 */
export function nodesOf({ tree: { nodeCount, definitionOf }, widths, totalByDefinition }, isWanted, layout) {
  const isInverted = layout === 'inverted'
  const isListed = new Uint8Array(definitions.length)
  /** @type {number[]} */
  const found = []
  for (let node = 1; node < nodeCount; node++) {
    const definition = definitionOf[node]
    if (widths[node] === 0 || !isWanted(definition) || (isInverted && isListed[definition])) continue
    isListed[definition] = 1
    found.push(node)
  }
  /** @param {number} node */
  const weight = node => (isInverted ? sizeOf(amountAt(totalByDefinition, definitionOf[node])) : widths[node])
  /** @type {number[] | undefined} */
  let sorted
  return { count: found.length, nodes: () => (sorted ??= found.sort((a, b) => weight(b) - weight(a))) }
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
    own.before += measures.own.before[node]
    own.after += measures.own.after[node]
    // A match inside a match is in the total already.
    if (node < countedUntil) continue
    total.before += measures.total.before[node]
    total.after += measures.total.after[node]
    countedUntil = endOf[node]
  }
  const isWanted = (/** @type {number} */ definition) => !problem && isMatch[definition]
  return { isMatch, problem, own, total, ...nodesOf(measures, isWanted, state.layout) }
}
