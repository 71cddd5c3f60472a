// What the threads did over time, as bars, and the dragging of a window on those.
import { drawAxis, stepFor } from './axis.mjs'
import { timeText, valueText } from './describe.mjs'
import { find, make } from './dom.mjs'
import { ANY_THREAD, moments, rangeOf, threads, timeline, wholeTime } from './moments.mjs'
import { data, rows } from './profile.mjs'
import { drawStalls, listenToStalls } from './stalls.mjs'
import { threadOf } from './state.mjs'
import { chooseWindow, drawWindowFields, listenToWindowFields } from './window.mjs'

/** @import { View } from './main.mjs' */
/** @import { Window } from './moments.mjs' */

const MAX_BARS = 250

const STEP = timeline.step || stepFor(wholeTime, MAX_BARS)
const FIRST_STEP = Math.floor(wholeTime[0] / STEP)
const BAR_COUNT = Math.max(0, Math.ceil(wholeTime[1] / STEP) - FIRST_STEP)

/** The time from the strip's left edge to its right. @type {Window} */
const SPAN = [FIRST_STEP * STEP, (FIRST_STEP + BAR_COUNT) * STEP]

const strip = find('#bars')
const bars = Array.from({ length: BAR_COUNT }, () => make('i'))

/** @param {Window} window */
function placeOf([since, until]) {
  const [left, right] = [since, until].map(time => Math.min(Math.max((time - SPAN[0]) / (SPAN[1] - SPAN[0]), 0), 1))
  return `left:${100 * left}%;width:${100 * (right - left)}%`
}

/**
 * The value of each bar by what was going on, inside the window or not. A moment is spread over its length.
 * @param {View} view
 */
function sumByBar({ state, measures: { column, hasLabels } }) {
  const [busy, collecting, idle] = [0, 1, 2].map(() => new Float64Array(BAR_COUNT))
  const { first, end } = rangeOf(threadOf(state))
  for (let moment = first; moment < end; moment++) {
    const row = moments.row[moment]
    if (!hasLabels[row]) continue
    const { state: doing } = rows.kind[row]
    const sums = doing === 'idle' ? idle : doing === 'collectingGarbage' ? collecting : busy
    const value = Math.max(0, timeline.moments.values[column][moment])
    const from = moments.start[moment] / STEP - FIRST_STEP
    const to = moments.end[moment] / STEP - FIRST_STEP
    if (from === to) sums[Math.min(Math.floor(from), BAR_COUNT - 1)] += value
    for (let bar = Math.max(0, Math.floor(from)); from < to && bar < Math.min(to, BAR_COUNT); bar++) {
      sums[bar] += (value * (Math.min(to, bar + 1) - Math.max(from, bar))) / (to - from)
    }
  }
  return { busy, collecting, idle }
}

/** @param {View} view */
function drawBars(view) {
  const { measures } = view
  const { busy, collecting, idle } = sumByBar(view)
  // Some profilers write no idle samples. A bar of wall time is full only if a thread was busy all through it.
  const least = timeline.wall?.[0] === measures.column ? STEP / timeline.wall[1] : 0
  // Threads that only wait must not flatten the one that works, so their idle time may run off the top.
  const threadCount = threadOf(view.state) === ANY_THREAD ? Math.max(1, threads.length) : 1
  const heights = busy.map((value, bar) =>
    Math.max(value + collecting[bar], (value + collecting[bar] + idle[bar]) / threadCount),
  )
  const highest = Math.max(least, ...heights) || 1
  bars.forEach((element, bar) => {
    const parts = { busy: busy[bar], 'garbage collection': collecting[bar], idle: idle[bar] }
    let top = 0
    const [busyTop, collectingTop, idleTop] = Object.values(parts).map(value => (top += (100 * value) / highest))
    element.style.cssText = `--busy-top:${busyTop}%;--collecting-top:${collectingTop}%;--idle-top:${idleTop}%`
    const values = Object.entries(parts).map(([name, value]) => `${name} ${valueText(measures, Math.round(value))}`)
    element.title = `From ${timeText((FIRST_STEP + bar) * STEP)}: ${values.join(', ')}`
  })
}

/** @param {Window | undefined} window */
function showWindow(window) {
  find('#window').hidden = window === undefined
  if (window) find('#window').style.cssText = placeOf(window)
  drawWindowFields(window)
}

const drawTimeAxis = () => drawAxis(find('#time-axis'), SPAN, strip.clientWidth)

/**
 * @param {View} view
 * @param {boolean} hasNewMeasures
 */
export function drawTimeline(view, hasNewMeasures) {
  if (!data.timeline) return
  if (hasNewMeasures) drawBars(view)
  drawStalls(view, placeOf)
  showWindow(view.state.window)
}

/**
 * The edge of a bar that is nearest to the pointer.
 * @param {PointerEvent} event
 */
function timeUnder({ clientX }) {
  const fraction = (clientX - strip.getBoundingClientRect().left) / strip.clientWidth
  return SPAN[0] + STEP * Math.round(Math.min(Math.max(fraction, 0), 1) * BAR_COUNT)
}

function listenToDrags() {
  /** Where the drag started, while there is one. @type {number | undefined} */
  let anchor
  /** @type {(start: number, event: PointerEvent) => Window} */
  const dragged = (start, event) => [Math.min(start, timeUnder(event)), Math.max(start, timeUnder(event))]
  strip.addEventListener('pointerdown', event => {
    anchor = timeUnder(event)
    strip.setPointerCapture(event.pointerId)
  })
  strip.addEventListener('pointermove', event => anchor !== undefined && showWindow(dragged(anchor, event)))
  strip.addEventListener('pointerup', event => anchor !== undefined && chooseWindow(dragged(anchor, event)))
  strip.addEventListener('lostpointercapture', () => (anchor = undefined))
}

export function listenToTimeline() {
  find('#timeline').hidden = !data.timeline
  if (!data.timeline) return
  strip.prepend(...bars)
  listenToDrags()
  listenToStalls()
  listenToWindowFields()
  drawTimeAxis()
  new ResizeObserver(drawTimeAxis).observe(strip)
}
