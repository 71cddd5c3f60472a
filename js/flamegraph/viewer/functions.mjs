// The panel's table of functions.
import { nameText, valueText } from './describe.mjs'
import { find, make, refill } from './dom.mjs'
import { amountAt, growthOf, sizeOf } from './measure.mjs'
import { definitions } from './profile.mjs'
import { amountCells, functionRow } from './rows.mjs'

/** @import { View } from './main.mjs' */
/** @import { Amounts, Measures } from './measure.mjs' */

/**
 * @typedef {object} Heading
 * @property {string} key The column's name in `State.sort`.
 * @property {string} title
 * @property {number} span How many cells the column has.
 */
/**
 * A column of numbers. Sorting by it puts the greatest weight first.
 * @typedef {Heading & { weight: (definition: number) => number, cells: (definition: number) => HTMLElement[] }} Column
 */
/** @typedef {{ key: string, isReversed: boolean }} Order */

/** @type {Heading} */
const NAME_HEADING = { key: 'name', title: 'Function', span: 1 }
/** More follow when the table is scrolled to its end. */
const FIRST_ROWS = 40
const MAX_ADDED_ROWS = 2000

let rowLimit = FIRST_ROWS
/** The functions that the table has now, in order. @type {number[]} */
let latestList = []
/** @type {IntersectionObserver} */
let endWatcher

/**
 * @param {Measures} measures
 * @returns {Column[]}
 */
function columnsFor(measures) {
  const { ownByDefinition: own, totalByDefinition: total, isDiff } = measures
  /**
   * The self value on one side of a difference.
   * @param {'before' | 'after'} side
   * @param {string} title
   * @returns {Column}
   */
  const sideColumn = (side, title) => ({
    key: side,
    title,
    span: 1,
    weight: definition => own[side][definition],
    cells: definition => [make('td', {}, valueText(measures, own[side][definition]))],
  })
  // A difference has four columns, which leaves no room for shares.
  const span = isDiff ? 1 : 2
  /**
   * @param {string} key
   * @param {string} title
   * @param {Amounts} amounts
   * @returns {Column}
   */
  const amountColumn = (key, title, amounts) => ({
    key,
    title,
    span,
    weight: definition => growthOf(amountAt(amounts, definition)),
    cells: definition => amountCells(measures, amountAt(amounts, definition)).slice(0, span),
  })
  if (!isDiff) return [amountColumn('self', 'Self', own), amountColumn('total', 'Total', total)]
  return [
    sideColumn('before', 'Before'),
    sideColumn('after', 'After'),
    amountColumn('self', 'Δ self', own),
    amountColumn('total', 'Δ total', total),
  ]
}

/**
 * @param {number} a
 * @param {number} b
 */
const byName = (a, b) => Number(nameText(a) > nameText(b)) - Number(nameText(a) < nameText(b))

/**
 * The functions that are in the graph and match the search, in the table's order.
 * @param {View} view
 * @param {Column[]} columns
 * @param {Order} order
 * @returns {number[]}
 */
function listFunctions({ measures, matches }, columns, { key, isReversed }) {
  const listed = [...definitions.keys()].filter(definition => {
    const isInGraph = sizeOf(amountAt(measures.totalByDefinition, definition)) > 0
    return isInGraph && (!matches || matches.isMatch[definition])
  })
  const weight = columns.find(column => column.key === key)?.weight
  listed.sort(weight ? (a, b) => weight(b) - weight(a) || byName(a, b) : byName)
  return isReversed ? listed.reverse() : listed
}

/**
 * A heading whose button sorts by its column, or reverses the order if the table is sorted by that already.
 * @param {Heading} heading
 * @param {Order} order
 */
function headingCell({ key, title, span }, order) {
  const isSorted = key === order.key
  // Unless reversed, names ascend and numbers descend.
  const ascends = key === NAME_HEADING.key ? !order.isReversed : order.isReversed
  const direction = ascends ? 'ascending' : 'descending'
  const nextSort = isSorted && !order.isReversed ? `-${key}` : key
  const button = make('button', { 'data-sort': nextSort, 'data-key': key }, title)
  return make('th', { colspan: span, 'aria-sort': isSorted ? direction : undefined }, button)
}

/**
 * Marks the selected function's row. Tab stops at that one, or else at the first.
 * @param {View} view
 */
export function markSelectedRow({ state }) {
  const rows = [...find('#functions').querySelectorAll('tbody tr')]
  const selected = rows[latestList.indexOf(state.definition)]
  for (const row of rows) {
    row.setAttribute('aria-selected', String(row === selected))
    row.setAttribute('tabindex', row === (selected ?? rows[0]) ? '0' : '-1')
  }
}

/** @param {View} view */
export function drawFunctions(view) {
  const { sort } = view.state
  const order = { key: sort.replace('-', '') || 'self', isReversed: sort.startsWith('-') }
  const columns = columnsFor(view.measures)
  const listed = listFunctions(view, columns, order)
  // A place in one list means nothing in another.
  const isNewList =
    listed.length !== latestList.length || listed.some((definition, at) => definition !== latestList[at])
  latestList = listed
  if (isNewList) {
    rowLimit = FIRST_ROWS
    // On a small screen it is the whole panel that scrolls.
    find('#functions').scrollTop = find('aside').scrollTop = 0
  }
  const shown = listed.slice(0, rowLimit)

  const rows = shown.map(definition => {
    const cells = columns.flatMap(column => column.cells(definition))
    return functionRow(view.measures, definition, `f${definition}`, false, cells)
  })

  const headings = [...columns, NAME_HEADING].map(heading => headingCell(heading, order))
  /** @type {HTMLElement[]} */
  const parts = [make('table', {}, make('thead', {}, make('tr', {}, ...headings)), make('tbody', {}, ...rows))]
  if (listed.length > shown.length) {
    parts.push(make('p', { id: 'more', class: 'faint' }, `${listed.length - shown.length} more`))
  }
  refill(find('#functions'), parts)
  markSelectedRow(view)
  endWatcher.disconnect()
  if (listed.length > shown.length) endWatcher.observe(find('#more'))
}

/** @param {() => View} current */
export function listenToFunctions(current) {
  endWatcher = new IntersectionObserver(([end]) => {
    if (!end.isIntersecting) return
    rowLimit = Math.min(4 * rowLimit, rowLimit + MAX_ADDED_ROWS)
    drawFunctions(current())
  })
}
