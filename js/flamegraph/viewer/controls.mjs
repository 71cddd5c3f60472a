// The menus, the switches and the search box. They only ever show the state, and ask to change it.
import { printable } from '../../printable.js'
import { briefText, fullText, shareText } from './describe.mjs'
import { find, findButton, findInput, hasModifier, make } from './dom.mjs'
import { revealNode } from './graph.mjs'
import { data, definitionOf, labelKeys, settings } from './profile.mjs'
import { copySelection } from './selection.mjs'
import { change } from './state.mjs'

/** @import { View } from './main.mjs' */

/** The value of a label menu that keeps every sample. Its other values are positions in `data.labels`. */
const ANY_LABEL = -1

const searchBox = findInput('#search')
const typeMenu = /** @type {HTMLSelectElement} */ (find('#sample-type'))

/** @param {string} key */
function labelMenu(key) {
  const choices = data.labels
    .flatMap(([other, text], label) => (other === key ? [{ text, label }] : []))
    .sort((a, b) => a.text.localeCompare(b.text, 'en', { numeric: true }))
  const options = [{ text: 'all', label: ANY_LABEL }, ...choices].map(({ text, label }) =>
    make('option', { value: label }, printable(`${key}: ${text}`)),
  )
  return make('select', { 'aria-label': printable(key), autocomplete: 'off' }, ...options)
}

const labelMenus = labelKeys.map(labelMenu)

/**
 * The position of the selected frame among the matches, or -1.
 * @param {View} view
 * @returns {number}
 */
function matchIndex({ matches, frames, selected }) {
  if (!selected || !matches?.isMatch[selected.definition]) return -1
  return frames.inverted
    ? matches.nodes.findIndex(node => definitionOf[node] === selected.definition)
    : matches.nodes.indexOf(selected.node)
}

/**
 * @param {View} view
 * @returns {string}
 */
function matchesText(view) {
  const { matches, measures } = view
  if (!matches) return ''
  if (matches.nodes.length === 0) return matches.isValid ? 'No match' : 'Not a valid regular expression'
  const index = matchIndex(view)
  const position = index < 0 ? '' : `${index + 1} of `
  const count = matches.nodes.length
  const sums = measures.isDiff
    ? `self ${briefText(measures, matches.own)} · total ${fullText(measures, matches.total)}`
    : `self ${shareText(measures, matches.own.after)} · total ${shareText(measures, matches.total.after)}`
  return `${position}${count} ${count === 1 ? 'match' : 'matches'} · ${sums}`
}

/** @param {View} view */
export function drawControls(view) {
  const { state, matches, zoomed } = view
  typeMenu.selectedIndex = state.column
  labelMenus.forEach((menu, index) => {
    const chosen = state.labels.find(label => data.labels[label][0] === labelKeys[index])
    menu.value = String(chosen ?? ANY_LABEL)
    menu.classList.toggle('active', chosen !== undefined)
  })
  if (searchBox.value !== state.search) searchBox.value = state.search
  find('#regexp').setAttribute('aria-pressed', String(state.regexp))
  find('#invert').setAttribute('aria-pressed', String(state.inverted))
  findButton('#reset').disabled = zoomed.depth === 0
  findButton('#previous').disabled = findButton('#next').disabled = !matches?.nodes.length
  find('#matched').title = find('#matched').textContent = matchesText(view)
}

/**
 * Goes to the next match or the previous one, and round at the ends.
 * @param {View} view
 * @param {1 | -1} direction
 */
function stepToMatch(view, direction) {
  const nodes = view.matches?.nodes ?? []
  if (nodes.length === 0) return
  const index = matchIndex(view)
  const isOnMatch = index >= 0
  const entry = direction > 0 ? 0 : nodes.length - 1
  const next = isOnMatch ? (index + direction + nodes.length) % nodes.length : entry
  revealNode(view, nodes[next], isOnMatch)
}

/** Fills in what depends on the profile and not on the state. */
function fillControls() {
  document.title = find('h1').textContent = printable(settings.title)
  find('#notes').textContent = printable(settings.notes.join(' · '))
  for (const { type, unit } of settings.sampleTypes) {
    typeMenu.append(make('option', { value: type }, printable(`${type} (${unit})`)))
  }
  find('#labels').append(...labelMenus)
}

/** @param {() => View} current */
export function listenToControls(current) {
  fillControls()
  typeMenu.addEventListener('change', () => change({ column: typeMenu.selectedIndex }))
  find('#labels').addEventListener('change', () => {
    const chosen = labelMenus.map(menu => Number(menu.value))
    change({ labels: chosen.filter(label => label !== ANY_LABEL) })
  })
  searchBox.addEventListener('input', () => {
    // Only starting a search and clearing it enter the history.
    const isSmall = current().state.search !== '' && searchBox.value !== ''
    change({ search: searchBox.value }, isSmall)
  })

  /** What each button does, by its id. */
  const actions = {
    regexp: () => change({ regexp: !current().state.regexp }),
    invert: () => change({ inverted: !current().state.inverted, zoom: '', frame: '' }),
    reset: () => change({ zoom: '', frame: '' }),
    previous: () => stepToMatch(current(), -1),
    next: () => stepToMatch(current(), 1),
  }
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).addEventListener('click', action)

  /** @type {Record<string, (() => unknown) | undefined>} */
  const shortcuts = {
    '/': () => {
      searchBox.focus()
      searchBox.select()
    },
    n: actions.next,
    N: actions.previous,
    i: actions.invert,
    c: () => copySelection(current()),
    Escape: actions.reset,
  }

  /** @param {KeyboardEvent} event */
  function actionFor({ key, target, shiftKey }) {
    if (target === searchBox && key === 'Enter') return shiftKey ? actions.previous : actions.next
    if (target === searchBox && key === 'Escape') return () => find('main').focus()
    const isTyping = target instanceof HTMLInputElement || (target instanceof HTMLSelectElement && key !== 'Escape')
    return isTyping ? undefined : shortcuts[key]
  }
  addEventListener('keydown', event => {
    const action = actionFor(event)
    if (action === undefined || hasModifier(event)) return
    event.preventDefault()
    action()
  })
}
