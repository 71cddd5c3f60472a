// The panel's section on the selected function: its values, hot lines, callers and callees.
import { printable } from '../../printable.js'
import { fullText, nameText, placeText, whereText } from './describe.mjs'
import { find, make, refill } from './dom.mjs'
import { amountAt, callsOf, hotLinesOf } from './measure.mjs'
import { NO_DEFINITION, data, definitions, settings } from './profile.mjs'
import { amountCells, functionRow } from './rows.mjs'

/** @import { View } from './main.mjs' */
/** @import { Amount, Measures } from './measure.mjs' */

const MAX_CALLS = 200
const MAX_HOT_LINES = 12

/** The text of lines, by file and then by line number. */
const sources = new Map(settings.sources?.map(([file, lines]) => [file, new Map(lines)]))

/** @param {string} text */
const faintParagraph = text => make('p', { class: 'faint' }, text)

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

/**
 * @param {Measures} measures
 * @param {string} title
 * @param {Array<[definition: number, Amount]>} calls
 * @returns {HTMLElement[]}
 */
function callsPart(measures, title, calls) {
  if (calls.length === 0) return []
  const rows = calls
    .slice(0, MAX_CALLS)
    .map(([other, amount], rank) => functionRow(other, `${title}${rank}`, rank === 0, amountCells(measures, amount)))
  const heading = calls.length > MAX_CALLS ? `${title}: the heaviest ${MAX_CALLS} of ${calls.length}` : title
  return [make('h3', {}, heading), make('table', { id: title.toLowerCase() }, make('tbody', {}, ...rows))]
}

/**
 * What the reader should know about a file's lines.
 * @param {string} file
 * @returns {string[]}
 */
function notesOn(file) {
  const notes = data.notes.filter(note => note.file === file).map(note => `Note: ${note.message}`)
  if (!settings.sources) notes.push('A page made with --source shows their text.')
  return notes
}

/**
 * The hottest lines in the file's order, each with the line before and after it if the page has their text.
 * @param {Measures} measures
 * @param {number} definition
 * @returns {HTMLElement[]}
 */
function linesPart(measures, definition) {
  const numbered = hotLinesOf(measures, definition).filter(([line]) => line > 0)
  if (numbered.length === 0) return []
  const [[hottest]] = numbered
  const hot = new Map(numbered.slice(0, MAX_HOT_LINES))
  const { rawFile } = definitions[definition]
  const source = sources.get(rawFile)
  const neighbours = [...hot.keys()].flatMap(line => [line - 1, line + 1]).filter(line => source?.has(line))
  const lines = [...new Set([...hot.keys(), ...neighbours])].sort((a, b) => a - b)
  const rows = lines.map(line => {
    const amount = hot.get(line)
    const cells = amount ? amountCells(measures, amount) : [make('td'), make('td')]
    const text = printable(source?.get(line)?.replace(/\t/g, '  ') ?? '')
    return make(
      'tr',
      { class: line === hottest ? 'hot' : undefined },
      ...cells,
      make('td', { class: 'faint' }, `:${line}`),
      make('td', { class: amount ? undefined : 'faint' }, text),
    )
  })
  return [
    make('h3', {}, 'Hot lines'),
    make('div', { class: 'lines', id: 'lines' }, make('table', {}, make('tbody', {}, ...rows))),
    ...notesOn(rawFile).map(note => faintParagraph(printable(note))),
  ]
}

/** @param {View} view */
export function drawSelection({ state: { definition }, measures }) {
  const section = find('#selection')
  if (definition === NO_DEFINITION) {
    refill(section, [faintParagraph('Select a frame or a row to see its callers, callees and hot lines.')])
    return
  }
  const { callers, callees } = callsOf(measures, definition)
  refill(section, [
    make(
      'div',
      { class: 'heading' },
      make('h2', {}, nameText(definition)),
      button('locate', 'Show', 'Go to its widest frame'),
      button('copy', 'Copy', 'Copy its name and place (c)'),
      button('deselect', '✕', 'Clear the selection'),
    ),
    make('p', { class: 'faint', id: 'place' }, whereText(definition)),
    amountPart(measures, 'Self', amountAt(measures.ownByDefinition, definition)),
    amountPart(measures, 'Total', amountAt(measures.totalByDefinition, definition)),
    ...linesPart(measures, definition),
    ...callsPart(measures, 'Callers', callers),
    ...callsPart(measures, 'Callees', callees),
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
export async function copySelection({ state: { definition } }) {
  if (definition === NO_DEFINITION) return
  const text = `${nameText(definition)} ${placeText(definition)}`.trimEnd()
  const copyButton = find('#copy')
  const isCopied = copyByEvent(text) || (await copyByClipboard(text))
  copyButton.textContent = isCopied ? 'Copied' : 'Not copied'
}
