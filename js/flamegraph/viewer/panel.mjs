// Handles clicks and keys in the panel beside the graph. `functions.mjs` and `selection.mjs` draw its two sections.
import { find } from './dom.mjs'
import { revealNode } from './moves.mjs'
import { NO_DEFINITION } from './profile.mjs'
import { rankNodes } from './search.mjs'
import { copySelection } from './selection.mjs'
import { change } from './state.mjs'

/** @import { View } from './main.mjs' */

/**
 * Goes to the selected function's widest frame.
 * @param {View} view
 */
function locateSelection(view) {
  const [node] = rankNodes(view.measures, [view.state.definition], view.state.layout)
  if (node !== undefined) revealNode(view, node)
}

/**
 * The button or the function's row that an event happened in.
 * @param {Event} event
 * @returns {HTMLElement | null}
 */
const controlAt = ({ target }) => /** @type {HTMLElement} */ (target).closest('button, [data-definition]')

/**
 * @param {View} view
 * @param {MouseEvent} event
 */
function onClick(view, event) {
  const control = controlAt(event)
  if (!control) return
  const { sort, definition } = control.dataset
  const isDoubleClick = event.detail >= 2
  if (sort) change({ sort }, 'sort')
  else if (definition && isDoubleClick) locateSelection(view)
  else if (definition) change({ definition: Number(definition), frame: '' })
  else if (control.id === 'locate') locateSelection(view)
  else if (control.id === 'copy') copySelection(view)
  else if (control.id === 'deselect') change({ definition: NO_DEFINITION, frame: '' })
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const row = controlAt(event)
  if (row?.dataset.definition === undefined) return
  if (event.key === 'Enter' || event.key === ' ') {
    event.preventDefault()
    row.click()
  } else if (event.key === 'ArrowUp' || event.key === 'ArrowDown') {
    event.preventDefault()
    const next = event.key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling
    if (next instanceof HTMLElement) next.focus()
  }
}

/** @param {() => View} current */
export function listenToPanel(current) {
  const panel = find('aside')
  panel.addEventListener('click', event => onClick(current(), event))
  panel.addEventListener('keydown', onKey)
}
