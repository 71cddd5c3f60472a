// The switches, the search box and the keys. They only ever show the state, and ask to change it.
import { briefText, fullText, shareText } from './describe.mjs'
import { find, findInput, hasModifier, setUseful } from './dom.mjs'
import { threads } from './moments.mjs'
import { revealNode } from './moves.mjs'
import { prepareForPatterns } from './patterns.mjs'
import { copySelection } from './selection.mjs'
import { OVERVIEW, change } from './state.mjs'

/** @import { View } from './main.mjs' */

const searchBox = findInput('#search')

/**
 * The position of the selected frame among the matches, or -1.
 * @param {View} view
 * @returns {number}
 */
function matchIndex({ state, matches, measures, selected }) {
  if (!selected || !matches?.isMatch[selected.definition]) return -1
  return state.layout === 'inverted'
    ? matches.nodes().findIndex(node => measures.tree.definitionOf[node] === selected.definition)
    : matches.nodes().indexOf(selected.node)
}

/**
 * @param {View} view
 * @returns {string}
 */
function matchesText(view) {
  const { matches, measures } = view
  if (view.isSearching) return 'Searching…'
  if (!matches) return ''
  if (matches.count === 0) return matches.problem ?? 'No match'
  const index = matchIndex(view)
  const position = index < 0 ? '' : `${index + 1} of `
  const { count } = matches
  const sums = measures.isDiff
    ? `self ${briefText(measures, matches.own)} · total ${fullText(measures, matches.total)}`
    : `self ${shareText(measures, matches.own.after)} · total ${shareText(measures, matches.total.after)}`
  return `${position}${count} ${count === 1 ? 'match' : 'matches'} · ${sums}`
}

/** @param {View} view */
export function drawControls(view) {
  const { state, matches, zoomed } = view
  if (searchBox.value !== state.search) searchBox.value = state.search
  const switches = {
    regexp: state.regexp,
    invert: state.layout === 'inverted',
    order: state.layout === 'ordered',
    own: state.isOwnOnly,
  }
  for (const [id, isOn] of Object.entries(switches)) find(`#${id}`).setAttribute('aria-pressed', String(isOn))
  setUseful('#reset', zoomed.depth > 0)
  for (const button of ['#previous', '#next']) setUseful(button, Boolean(matches?.count))
  find('#matched').textContent = matchesText(view)
}

/**
 * Goes to the next match or the previous one, and round at the ends.
 * @param {View} view
 * @param {1 | -1} direction
 */
function stepToMatch(view, direction) {
  const nodes = view.matches?.nodes() ?? []
  if (nodes.length === 0 || view.isSearching) return
  const index = matchIndex(view)
  const isOnMatch = index >= 0
  const entry = direction > 0 ? 0 : nodes.length - 1
  const next = isOnMatch ? (index + direction + nodes.length) % nodes.length : entry
  revealNode(view, nodes[next], 'match')
}

/** @param {() => View} current */
export function listenToControls(current) {
  find('#order').hidden = threads.length === 0
  searchBox.addEventListener('input', () => change({ search: searchBox.value }, searchBox.value ? 'typing' : undefined))

  /** @param {'inverted' | 'ordered'} layout */
  const toggleLayout = layout => change({ layout: current().state.layout === layout ? 'callees' : layout, ...OVERVIEW })

  /** What each button does, by its id. */
  const actions = {
    regexp() {
      prepareForPatterns()
      change({ regexp: !current().state.regexp })
    },
    invert: () => toggleLayout('inverted'),
    order: () => threads.length > 0 && toggleLayout('ordered'),
    own: () => change({ isOwnOnly: !current().state.isOwnOnly, ...OVERVIEW }),
    reset: () => change(OVERVIEW),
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
    t: actions.order,
    o: actions.own,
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
