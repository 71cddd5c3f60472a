// The menus, the switches and the search box. They only ever show the state, and ask to change it.
import { briefText, fullText, shareText } from './describe.mjs'
import { find, make } from './dom.mjs'
import { reveal } from './graph.mjs'
import { copySelection } from './panel.mjs'
import { data, labelKeys, settings } from './profile.mjs'
import { change } from './state.mjs'

/** @import { View } from './main.mjs' */

/** @type {HTMLInputElement} */
const searchBox = find('#search')

const menus = labelKeys.map(key => {
  const values = data.labels
    .flatMap(([other, text], at) => (other === key ? [{ text, at }] : []))
    .sort((a, b) => a.text.localeCompare(b.text, 'en', { numeric: true }))
  const options = [{ text: 'all', at: -1 }, ...values].map(({ text, at }) =>
    make('option', { value: at }, printable(`${key}: ${text}`)),
  )
  return /** @type {HTMLSelectElement} */ (
    make('select', { 'aria-label': printable(key), autocomplete: 'off' }, ...options)
  )
})

/**
 * The position of the selected frame among the matches.
 * @param {View} view
 * @returns {number}
 */
function matchIndex({ matches, frames, selected }) {
  if (!selected || !matches?.isMatch[selected.definition]) return -1
  return frames.inverted
    ? matches.nodes.findIndex(node => data.frames[node - 1] === selected.definition)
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
  const [at, count] = [matchIndex(view), matches.nodes.length]
  const sums = measures.isDiff
    ? `self ${briefText(measures, matches.own)} · total ${fullText(measures, matches.total)}`
    : `self ${shareText(measures, matches.own.after)} · total ${shareText(measures, matches.total.after)}`
  return `${at < 0 ? '' : `${at + 1} of `}${count} ${count === 1 ? 'match' : 'matches'} · ${sums}`
}

/** @param {View} view */
export function drawControls(view) {
  const { state, matches, zoomed } = view
  find('#sample-type').selectedIndex = state.column
  menus.forEach((menu, key) => {
    menu.value = String(state.labels.find(at => data.labels[at][0] === labelKeys[key]) ?? -1)
    menu.classList.toggle('active', menu.value !== '-1')
  })
  if (searchBox.value !== state.search) searchBox.value = state.search
  find('#regexp').setAttribute('aria-pressed', state.regexp)
  find('#invert').setAttribute('aria-pressed', state.inverted)
  find('#reset').disabled = zoomed.depth === 0
  find('#previous').disabled = find('#next').disabled = !matches?.nodes.length
  find('#matched').title = find('#matched').textContent = matchesText(view)
}

/**
 * @param {View} view
 * @param {1 | -1} direction
 */
function stepToMatch(view, direction) {
  const [nodes = [], at] = [view.matches?.nodes, matchIndex(view)]
  const node = nodes[at < 0 && direction < 0 ? nodes.length - 1 : (at + direction + nodes.length) % nodes.length]
  if (node !== undefined) reveal(view, view.frames.nearest(view.frames.idOf(node)), at >= 0)
}

/** @param {() => View} current */
export function listenToControls(current) {
  document.title = find('h1').textContent = printable(settings.title)
  find('#notes').textContent = printable(settings.notes.join(' · '))
  find('#sample-type').append(
    ...settings.sampleTypes.map(({ type, unit }) => make('option', { value: type }, printable(`${type} (${unit})`))),
  )
  find('#sample-type').addEventListener('change', () => change({ column: find('#sample-type').selectedIndex }))
  find('#labels').append(...menus)
  find('#labels').addEventListener('change', () =>
    change({ labels: menus.map(menu => Number(menu.value)).filter(at => at >= 0) }),
  )
  searchBox.addEventListener('input', () =>
    change({ search: searchBox.value }, current().state.search !== '' && searchBox.value !== ''),
  )

  const actions = {
    regexp: () => change({ regexp: !current().state.regexp }),
    invert: () => change({ inverted: !current().state.inverted, zoom: '', frame: '' }),
    reset: () => change({ zoom: '', frame: '' }),
    previous: () => stepToMatch(current(), -1),
    next: () => stepToMatch(current(), 1),
  }
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).addEventListener('click', action)
  /** @type {Record<string, () => unknown>} */
  const shortcuts = {
    '/': () => [searchBox.focus(), searchBox.select()],
    n: actions.next,
    N: actions.previous,
    i: actions.invert,
    c: () => copySelection(current()),
    Escape: actions.reset,
  }
  addEventListener('keydown', event => {
    const { key, target, shiftKey } = event
    const inSearch =
      key === 'Enter'
        ? shiftKey
          ? actions.previous
          : actions.next
        : key === 'Escape'
          ? () => find('main').focus()
          : undefined
    const isTyping = target instanceof HTMLInputElement || (target instanceof HTMLSelectElement && key !== 'Escape')
    const action = target === searchBox ? inSearch : isTyping ? undefined : shortcuts[key]
    if (action === undefined || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    action()
  })
}
