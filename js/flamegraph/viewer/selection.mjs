// The panel's section on the selected function: its values, hot lines, callers and callees.
import { callsPart } from './calls.mjs'
import { copiedText, fullText, nameText, whereText } from './describe.mjs'
import { faintParagraph, find, make, refill } from './dom.mjs'
import { linesPart } from './lines.mjs'
import { amountAt } from './measure.mjs'
import { NO_DEFINITION } from './profile.mjs'

/** @import { View } from './main.mjs' */
/** @import { Amount, Measures } from './measure.mjs' */

/**
 * @param {string} id
 * @param {string} text
 * @param {string} title
 */
const button = (id, text, title) => make('button', { id, 'data-key': id, title }, text)

/**
 * @param {Measures} measures
 * @param {string} title
 * @param {Amount} amount
 */
function amountPart(measures, title, amount) {
  return make('p', { id: `selected-${title.toLowerCase()}` }, make('b', {}, `${title} `), fullText(measures, amount))
}

/** @param {View} view */
export function drawSelection(view) {
  const { measures } = view
  const { definition } = view.state
  const section = find('#selection')
  if (definition === NO_DEFINITION) {
    refill(section, [faintParagraph('Select a frame or a row to see its callers, callees and hot lines.')])
    return
  }
  refill(section, [
    make(
      'div',
      { class: 'heading' },
      make('h2', {}, nameText(definition)),
      button('locate', 'Show', 'Go to its widest frame'),
      button('copy', 'Copy', 'Copy its name and place (c)'),
      button('deselect', '✕', 'Clear the selection'),
    ),
    make('p', { class: 'faint', id: 'place' }, whereText(measures, definition)),
    amountPart(measures, 'Self', amountAt(measures.ownByDefinition, definition)),
    amountPart(measures, 'Total', amountAt(measures.totalByDefinition, definition)),
    ...linesPart(view, definition),
    ...callsPart(measures, definition),
  ])
}

/**
 * Copies through the `copy` event. Unlike `navigator.clipboard`, that works where the page is served without TLS.
 * @param {string} text
 * @returns {boolean} Whether it worked.
 */
function copyByEvent(text) {
  /** @param {ClipboardEvent} event */
  const fill = event => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', fill)
  const isCopied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  return isCopied
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} Whether it worked.
 */
async function copyByClipboard(text) {
  try {
    await navigator.clipboard.writeText(text)
    return true
  } catch {
    return false
  }
}

/**
 * Copies the selected function's name and place.
 * @param {View} view
 */
export async function copySelection({ state: { definition }, measures }) {
  if (definition === NO_DEFINITION) return
  const text = copiedText(measures, definition)
  const copyButton = find('#copy')
  const isCopied = copyByEvent(text) || (await copyByClipboard(text))
  copyButton.textContent = isCopied ? 'Copied' : 'Not copied'
}
