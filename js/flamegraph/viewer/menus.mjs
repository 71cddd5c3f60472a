// The menus of sample types, threads and labels.
import { printable } from '../../printable.js'
import { find, findMenu, make } from './dom.mjs'
import { ANY_THREAD, threadKey, threads } from './moments.mjs'
import { data, labelKeys, settings } from './profile.mjs'
import { OVERVIEW, change, currentState, threadOf } from './state.mjs'

/** @import { View } from './main.mjs' */

/** The value of a label menu that keeps every sample. Its other values are positions in `data.labels`. */
const ANY_LABEL = -1

/**
 * @param {string} key
 * @param {number} any The value that keeps every sample.
 * @param {Array<{ text: string, value: number }>} choices
 */
function filterMenu(key, any, choices) {
  choices.sort((a, b) => a.text.localeCompare(b.text, 'en', { numeric: true }))
  const options = [{ text: 'all', value: any }, ...choices].map(({ text, value }) =>
    make('option', { value }, printable(`${key}: ${text}`)),
  )
  return make('select', { 'aria-label': printable(key), autocomplete: 'off' }, ...options)
}

const typeMenu = findMenu('#sample-type')

const threadMenu = filterMenu(
  threadKey ?? '',
  ANY_THREAD,
  threads.map(({ title }, value) => ({ text: title, value })),
)

const labelMenus = labelKeys
  .filter(key => key !== threadKey)
  .map(key => {
    const choices = data.labels.flatMap(([other, text], value) => (other === key ? [{ text, value }] : []))
    return { key, menu: filterMenu(key, ANY_LABEL, choices) }
  })

/**
 * @param {HTMLSelectElement} menu
 * @param {number} value
 */
function showChoice(menu, value) {
  menu.value = String(value)
  menu.classList.toggle('active', menu.selectedIndex > 0)
}

/** @param {View} view */
export function drawMenus({ state }) {
  typeMenu.selectedIndex = state.column
  showChoice(threadMenu, threadOf(state))
  threadMenu.options[0].disabled = state.layout === 'ordered'
  for (const { key, menu } of labelMenus) {
    showChoice(menu, state.labels.find(label => data.labels[label][0] === key) ?? ANY_LABEL)
  }
}

export function listenToMenus() {
  for (const { type, unit } of settings.sampleTypes) {
    typeMenu.append(make('option', { value: type }, printable(`${type} (${unit})`)))
  }
  typeMenu.addEventListener('change', () => change({ column: typeMenu.selectedIndex }))

  if (threadKey !== undefined) find('#labels').append(threadMenu)
  threadMenu.addEventListener('change', () => {
    change({ thread: Number(threadMenu.value), ...(currentState().layout === 'ordered' && OVERVIEW) })
  })

  const chosenLabels = () => labelMenus.map(({ menu }) => Number(menu.value)).filter(label => label !== ANY_LABEL)
  for (const { menu } of labelMenus) {
    find('#labels').append(menu)
    menu.addEventListener('change', () => change({ labels: chosenLabels() }))
  }
}
