// The cells and rows that the panel's tables share.
import { ownerColour, swatch } from './colours.mjs'
import { baseName, briefText, fullText, isQualified, placeText, shareText } from './describe.mjs'
import { make } from './dom.mjs'
import { growthOf } from './measure.mjs'
import { definitions } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */

/**
 * The CSS class that colours a change.
 * @param {Measures} measures
 * @param {Amount} amount
 */
function toneOf({ isDiff }, amount) {
  const growth = growthOf(amount)
  if (!isDiff || growth === 0) return undefined
  return growth > 0 ? 'grew' : 'shrank'
}

/**
 * @param {Measures} measures
 * @param {Amount} amount
 */
export const valueCell = (measures, amount) =>
  make('td', { class: toneOf(measures, amount), title: fullText(measures, amount) }, briefText(measures, amount))

/**
 * Two cells: a value and its share.
 * @param {Measures} measures
 * @param {Amount} amount
 * @returns {HTMLElement[]}
 */
export function amountCells(measures, amount) {
  return [valueCell(measures, amount), make('td', { class: 'faint' }, briefText(measures, amount, shareText))]
}

/**
 * A row that selects a function: the given cells, and then the function's name.
 * @param {Measures} measures
 * @param {number} definition
 * @param {string} key What `refill` knows the row by.
 * @param {boolean} isTabStop
 * @param {HTMLElement[]} cells
 */
export function functionRow(measures, definition, key, isTabStop, cells) {
  const { name, file, owner } = definitions[definition]
  const label = make(
    'div',
    { class: 'name', title: `${name}\n${placeText(measures, definition)}` },
    swatch(ownerColour(owner)),
    make('span', { class: isQualified(name) ? 'own tail' : 'own' }, make('bdi', {}, name)),
    make('span', { class: 'faint' }, baseName(file)),
  )
  const attributes = { 'data-definition': definition, 'data-key': key, tabindex: isTabStop ? 0 : -1 }
  return make('tr', attributes, ...cells, make('td', {}, label))
}
