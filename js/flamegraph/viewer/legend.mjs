// The legend above the graph, which says what the colours mean.
import { MATCH_COLOUR, changeColour, ownerColour, swatch } from './colours.mjs'
import { shareText } from './describe.mjs'
import { find, make } from './dom.mjs'
import { amountAt, sizeOf } from './measure.mjs'
import { PROJECT, definitions } from './profile.mjs'

/** @import { View } from './main.mjs' */
/** @import { Measures } from './measure.mjs' */

const MAX_OWNERS = 40

/**
 * @param {string} colour
 * @param {string} name
 * @param {string} [note]
 */
const item = (colour, name, note = '') => make('li', {}, swatch(colour), name, make('span', { class: 'faint' }, note))

const changeItems = () => [
  item(changeColour(0.6), 'Grew'),
  item(changeColour(-0.6), 'Shrank'),
  item(changeColour(0), 'Unchanged', ' · A frame is as wide as before and after together'),
]

/**
 * Each owner with its share of the self values: the project first, and then the heaviest.
 * @param {Measures} measures
 */
function ownerItems(measures) {
  /** @type {Map<string, number>} */
  const sums = new Map()
  definitions.forEach(({ owner }, definition) => {
    const isInGraph = sizeOf(amountAt(measures.totalByDefinition, definition)) > 0
    if (isInGraph) sums.set(owner, (sums.get(owner) ?? 0) + measures.ownByDefinition.after[definition])
  })
  return [...sums]
    .sort(([a, sumA], [b, sumB]) => Number(b === PROJECT) - Number(a === PROJECT) || sumB - sumA)
    .slice(0, MAX_OWNERS)
    .map(([owner, sum]) => item(ownerColour(owner), owner, ` ${shareText(measures, sum)}`))
}

/** @param {View} view */
export function drawLegend({ measures, matches }) {
  const items = measures.isDiff ? changeItems() : ownerItems(measures)
  if (matches && !measures.isDiff) items.unshift(item(MATCH_COLOUR, 'Match'))
  find('#legend').replaceChildren(...items)
}
