// The table of functions, and the selected one's callers, callees and lines.
import {
  briefText,
  fullText,
  growthOf,
  isQualified,
  nameText,
  ownerStyle,
  placeText,
  shareText,
  swatch,
  valueText,
  whereText,
} from './describe.mjs'
import { find, make, refill } from './dom.mjs'
import { reveal } from './graph.mjs'
import { amountAt, callsOf, hotLinesOf, sizeOf } from './measure.mjs'
import { data, definitions, settings } from './profile.mjs'
import { nodesOf } from './search.mjs'
import { change } from './state.mjs'

/** @import { View } from './main.mjs' */
/** @import { Amount, Measures } from './measure.mjs' */

const PAGE_ROWS = 100
const MAX_CALLS = 200
const MAX_HOT_LINES = 12
const sources = new Map(settings.sources?.map(([file, lines]) => [file, new Map(lines)]))
let shownRows = PAGE_ROWS

/**
 * @param {Measures} measures
 * @param {Amount} amount
 * @returns {HTMLElement[]}
 */
function amountCells(measures, amount) {
  const tone = !measures.isDiff || growthOf(amount) === 0 ? undefined : growthOf(amount) > 0 ? 'grew' : 'shrank'
  return [
    make('td', { class: tone, title: fullText(measures, amount) }, briefText(measures, amount)),
    make('td', { class: 'faint' }, briefText(measures, amount, shareText)),
  ]
}

/**
 * @param {number} definition
 * @param {string} key
 * @param {boolean} isStop Whether Tab stops here.
 * @param {HTMLElement[]} cells
 */
function functionRow(definition, key, isStop, cells) {
  const { name, file, owner } = definitions[definition]
  const label = make(
    'div',
    { class: 'name', title: `${name}\n${placeText(definition)}` },
    swatch(ownerStyle(owner)),
    make('span', { class: isQualified(name) ? 'own tail' : 'own' }, make('bdi', {}, name)),
    make('span', { class: 'faint' }, file.slice(1 + Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')))),
  )
  return make(
    'tr',
    { 'data-definition': definition, 'data-key': key, tabindex: isStop ? 0 : -1 },
    ...cells,
    make('td', {}, label),
  )
}

/**
 * @param {Measures} measures
 * @returns {Array<{ key: string, title: string, span: number, weight: (at: number) => number, cells: (at: number) => HTMLElement[] }>}
 */
function columnsFor(measures) {
  const { ownByDefinition: own, totalByDefinition: total, isDiff } = measures
  /**
   * @param {'before' | 'after'} side
   * @param {string} title
   */
  const plain = (side, title) => ({
    key: side,
    title,
    span: 1,
    weight: (/** @type {number} */ at) => own[side][at],
    cells: (/** @type {number} */ at) => [make('td', {}, valueText(measures, own[side][at]))],
  })
  /**
   * @param {string} key
   * @param {string} title
   * @param {typeof own} amounts
   */
  const summed = (key, title, amounts) => ({
    key,
    title,
    span: isDiff ? 1 : 2,
    weight: (/** @type {number} */ at) => growthOf(amountAt(amounts, at)),
    cells: (/** @type {number} */ at) => amountCells(measures, amountAt(amounts, at)).slice(0, isDiff ? 1 : 2),
  })
  return isDiff
    ? [
        plain('before', 'Before'),
        plain('after', 'After'),
        summed('self', 'Δ self', own),
        summed('total', 'Δ total', total),
      ]
    : [summed('self', 'Self', own), summed('total', 'Total', total)]
}

/** @param {View} view */
export function drawFunctions({ state, measures, matches }) {
  const [columns, key, isReversed] = [
    columnsFor(measures),
    state.sort.replace('-', '') || 'self',
    state.sort.startsWith('-'),
  ]
  const { weight } = columns.find(column => column.key === key) ?? {}
  const listed = definitions
    .map((_, at) => at)
    .filter(at => sizeOf(amountAt(measures.totalByDefinition, at)) > 0 && (matches?.isMatch[at] ?? true))
  listed.sort(
    (a, b) =>
      (weight ? weight(b) - weight(a) : 0) || Number(nameText(a) > nameText(b)) - Number(nameText(a) < nameText(b)),
  )
  const shown = (isReversed ? listed.reverse() : listed).slice(0, shownRows)
  const heads = [...columns, { key: 'name', title: 'Function', span: 1 }].map(column => {
    const order = column.key !== key ? undefined : isReversed === (key === 'name') ? 'descending' : 'ascending'
    const sort = column.key === key && !isReversed ? `-${key}` : column.key
    return make(
      'th',
      { colspan: column.span, 'aria-sort': order },
      make('button', { 'data-sort': sort, 'data-key': column.key }, column.title),
    )
  })
  const stop = shown.includes(state.definition) ? state.definition : shown[0]
  const rows = shown.map(at =>
    functionRow(
      at,
      `f${at}`,
      at === stop,
      columns.flatMap(column => column.cells(at)),
    ),
  )
  rows[shown.indexOf(state.definition)]?.setAttribute('aria-selected', 'true')
  const more =
    listed.length > shown.length
      ? [make('button', { id: 'more', 'data-key': 'more' }, `Show more of ${listed.length}`)]
      : []
  refill(find('#functions'), [
    make('table', {}, make('thead', {}, make('tr', {}, ...heads)), make('tbody', {}, ...rows)),
    ...more,
  ])
}

/**
 * @param {Measures} measures
 * @param {string} title
 * @param {Array<[number, Amount]>} calls
 * @returns {HTMLElement[]}
 */
function callsPart(measures, title, calls) {
  const rows = calls
    .slice(0, MAX_CALLS)
    .map(([other, amount], at) => functionRow(other, `${title}${at}`, at === 0, amountCells(measures, amount)))
  const heading = calls.length > MAX_CALLS ? `${title}: the heaviest ${MAX_CALLS} of ${calls.length}` : title
  return rows.length === 0
    ? []
    : [make('h3', {}, heading), make('table', { id: title.toLowerCase() }, make('tbody', {}, ...rows))]
}

/**
 * @param {Measures} measures
 * @param {number} definition
 * @returns {HTMLElement[]}
 */
function linesPart(measures, definition) {
  const hot = new Map(
    hotLinesOf(measures, definition)
      .filter(([line]) => line > 0)
      .slice(0, MAX_HOT_LINES),
  )
  const source = sources.get(definitions[definition].rawFile)
  const near = [...hot.keys()].flatMap(line => [line - 1, line + 1]).filter(line => source?.has(line))
  const lines = [...new Set([...hot.keys(), ...near])].sort((a, b) => a - b)
  const rows = lines.map(line => {
    const amount = hot.get(line)
    const cells = amount ? amountCells(measures, amount) : [make('td'), make('td')]
    const text = printable(source?.get(line)?.replaceAll('\t', '  ') ?? '')
    return make(
      'tr',
      { class: line === hot.keys().next().value ? 'hot' : undefined },
      ...cells,
      make('td', { class: 'faint' }, `:${line}`),
      make('td', { class: amount ? undefined : 'faint' }, text),
    )
  })
  const notes = data.notes
    .filter(note => note.startsWith(`${definitions[definition].rawFile} in `))
    .map(note => note.replace(/^.*: /s, 'Note: '))
  if (!settings.sources) notes.push('A page made with --source shows their text.')
  return rows.length === 0
    ? []
    : [
        make('h3', {}, 'Hot lines'),
        make('div', { class: 'lines', id: 'lines' }, make('table', {}, make('tbody', {}, ...rows))),
        ...notes.map(note => make('p', { class: 'faint' }, printable(note))),
      ]
}

/** @param {View} view */
export function drawSelection({ state: { definition }, measures }) {
  /** @type {HTMLElement} */
  const section = find('#selection')
  if (definition < 0)
    return refill(section, [
      make('p', { class: 'faint' }, 'Select a frame or a row to see its callers, callees and hot lines.'),
    ])
  const [callers, callees] = callsOf(measures, definition)
  /**
   * @param {string} title
   * @param {Measures['own']} amounts
   */
  const sum = (title, amounts) =>
    make(
      'p',
      { id: `selected-${title.toLowerCase()}` },
      make('b', {}, `${title} `),
      fullText(measures, amountAt(amounts, definition)),
    )
  /**
   * @param {string} id
   * @param {string} text
   * @param {string} title
   */
  const button = (id, text, title) => make('button', { id, 'data-key': id, title }, text)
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
    sum('Self', measures.ownByDefinition),
    sum('Total', measures.totalByDefinition),
    ...linesPart(measures, definition),
    ...callsPart(measures, 'Callers', callers),
    ...callsPart(measures, 'Callees', callees),
  ])
}

/** @param {View} view */
export async function copySelection({ state: { definition } }) {
  if (definition < 0) return
  const text = `${nameText(definition)} ${placeText(definition)}`.trimEnd()
  /** @param {ClipboardEvent} event */
  const fill = event => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  // Unlike `navigator.clipboard`, this also works where the page is served without TLS.
  document.addEventListener('copy', fill)
  const isDone = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  find('#copy').textContent =
    isDone ||
    (await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    ))
      ? 'Copied'
      : 'Not copied'
}

/**
 * @param {View} view
 * @param {number} definition
 */
function locate(view, definition) {
  const [node] = nodesOf(view.measures, other => other === definition, view.state.inverted)
  if (node !== undefined) reveal(view, view.frames.nearest(view.frames.idOf(node)), false)
}

/** @param {() => View} current */
export function listenToPanel(current) {
  /** @type {HTMLElement} */
  const panel = find('aside')
  /**
   * @param {Event} event
   * @returns {HTMLElement | null}
   */
  const sourceOf = ({ target }) => /** @type {HTMLElement} */ (target).closest('button, [data-definition]')
  panel.addEventListener('click', event => {
    const {
      id,
      dataset: { sort, definition },
    } = sourceOf(event) ?? panel
    if (sort) change({ sort }, true)
    else if (definition && event.detail < 2) change({ definition: Number(definition), frame: '' })
    else if (id === 'copy') copySelection(current())
    else if (id === 'locate' || definition) locate(current(), current().state.definition)
    else if (id === 'deselect') change({ definition: -1, frame: '' })
    else if (id === 'more') {
      shownRows = Math.min(4 * shownRows, shownRows + 2000)
      drawFunctions(current())
    }
  })
  panel.addEventListener('keydown', event => {
    const row = sourceOf(event)
    if (row?.dataset.definition === undefined || !['Enter', ' ', 'ArrowUp', 'ArrowDown'].includes(event.key)) return
    event.preventDefault()
    if (event.key.startsWith('Arrow'))
      /** @type {HTMLElement | null} */ (
        event.key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling
      )?.focus()
    else row.click()
  })
}
