// The stalls: their marks on the timeline, and their menu. Choosing one narrows the page to it.
import { printable } from '../../printable.js'
import { lengthText, timeText } from './describe.mjs'
import { find, findMenu, make } from './dom.mjs'
import { ANY_THREAD, GRAIN, MILLISECOND, threadKey, threads, timeline } from './moments.mjs'
import { settings } from './profile.mjs'
import { OVERVIEW, change, threadOf } from './state.mjs'
import { chooseWindow, fitWindow } from './window.mjs'

/** @import { View } from './main.mjs' */
/** @import { Window } from './moments.mjs' */
/** @import { Stall } from './profile.mjs' */

/**
 * The window that holds a stall's samples.
 * @param {Stall} stall
 * @returns {Window}
 */
function windowOf({ since, until }) {
  // A window leaves out its end, and that is the time of dd-trace's last sample.
  const shift = timeline.marks === 'end' ? GRAIN : 0
  const [start, end] = [since, until].map(time => Math.round(time * MILLISECOND) / GRAIN)
  return [Math.floor(start) * GRAIN + shift, (shift ? Math.floor(end) : Math.ceil(end)) * GRAIN + shift]
}

/** @param {Stall} stall */
function threadOfStall(stall) {
  const namesakes = [...threads.keys()].filter(thread => threads[thread].name === stall.thread)
  return threadKey !== undefined && namesakes.length === 1 ? namesakes[0] : ANY_THREAD
}

/** @param {Stall} stall */
function describeStall({ since, until, name, thread, isCertain, mayBeShortTurns, isStartUp }) {
  const length = `${isCertain ? '' : '≈'}${lengthText((until - since) * MILLISECOND)}`
  const remarks = [name, threadKey && thread, isStartUp && 'start-up', mayBeShortTurns && 'may be short turns']
  return printable([`${length} at ${timeText(since * MILLISECOND)}`, ...remarks.filter(Boolean)].join(' · '))
}

const { count = 0, list = [] } = settings.stalls ?? {}
const stalls = list.map(stall => {
  const text = describeStall(stall)
  // The menu is the way to them by keyboard.
  const attributes = {
    class: stall.mayBeShortTurns ? 'doubtful' : undefined,
    title: text,
    'aria-label': text,
    tabindex: -1,
  }
  return { text, window: windowOf(stall), thread: threadOfStall(stall), mark: make('button', attributes) }
})
const menu = findMenu('#stall')

/**
 * @param {View} view
 * @param {(window: Window) => string} placeOf The style that puts an element over a part of the timeline.
 */
export function drawStalls({ state }, placeOf) {
  const shownThread = threadOf(state)
  menu.selectedIndex = 0
  for (const [index, { window, thread, mark }] of stalls.entries()) {
    const isOfThread = thread === ANY_THREAD || thread === shownThread
    const isChosen = isOfThread && state.window !== undefined && String(fitWindow(window)) === String(state.window)
    if (isChosen) menu.selectedIndex = index + 1
    mark.setAttribute('aria-pressed', String(isChosen))
    mark.hidden = !isOfThread && shownThread !== ANY_THREAD
    mark.style.cssText = placeOf(window)
  }
  menu.classList.toggle('active', menu.selectedIndex > 0)
}

/** @param {number} index */
function chooseStall(index) {
  const { window, thread } = stalls[index]
  chooseWindow(window, { thread, ...OVERVIEW })
}

export function listenToStalls() {
  const heading =
    count > list.length
      ? `The longest ${list.length} of ${count} stalls`
      : `${count} ${count === 1 ? 'stall' : 'stalls'}`
  menu.hidden = settings.stalls === undefined
  menu.append(
    ...[count > 0 ? heading : 'No stalls', ...stalls.map(({ text }) => text)].map(text => make('option', {}, text)),
  )
  menu.addEventListener('change', () => {
    if (menu.selectedIndex > 0) chooseStall(menu.selectedIndex - 1)
    else change({ window: undefined, thread: ANY_THREAD })
  })
  stalls.forEach(({ mark }, index) => mark.addEventListener('click', () => chooseStall(index)))
  // The longest come last, and so lie on top.
  find('#stall-marks').append(...stalls.map(({ mark }) => mark).reverse())
}
