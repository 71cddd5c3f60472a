// The values over time, and the window that is chosen on them. Time is counted in steps, one to a bar.
import { find, findButton, findInput, make } from './dom.mjs'
import { data, stepCount } from './profile.mjs'
import { change } from './state.mjs'

/** @import { View } from './main.mjs' */

// In nanoseconds.
const SECOND = 1e9
const MILLISECOND = 1e6
/** The unit of the window's two fields. */
const UNIT = data.step * stepCount >= 2 * SECOND ? { symbol: 's', size: SECOND } : { symbol: 'ms', size: MILLISECOND }

const strip = find('#bars')
const bars = Array.from({ length: stepCount }, () => make('i'))
const sinceField = findInput('#since')
const untilField = findInput('#until')

/** @param {number} step */
const clamp = step => Math.min(stepCount, Math.max(0, step))

/** @param {number} step */
const timeText = step => String((step * data.step) / UNIT.size)

/**
 * @param {HTMLInputElement} field
 * @param {number} whenEmpty
 */
const stepIn = ({ value }, whenEmpty) =>
  value === '' ? whenEmpty : Math.round((Number(value) * UNIT.size) / data.step)

/** @param {PointerEvent} event */
function stepUnder({ clientX }) {
  const fraction = (clientX - strip.getBoundingClientRect().left) / strip.clientWidth
  return clamp(Math.round(fraction * stepCount))
}

/** @param {number[]} steps */
function showWindow([since, until]) {
  bars.forEach((bar, step) => bar.classList.toggle('inside', step >= since && step < until))
  sinceField.value = timeText(since)
  untilField.value = timeText(until)
}

/** @param {View} view */
export function drawTimeline({ state, measures: { timeline } }) {
  const highest = timeline.reduce((most, value) => Math.max(most, value), 0) || 1
  bars.forEach((bar, step) => {
    bar.style.height = `${(100 * Math.max(0, timeline[step])) / highest}%`
  })
  showWindow(state.window ?? [0, stepCount])
  findButton('#whole-time').disabled = state.window === undefined
}

/**
 * Changes the window. One that holds no step, or every step, clears it.
 * @param {number[]} steps
 */
function chooseWindow(steps) {
  const [since, until] = steps.map(clamp)
  change({ window: since < until && until - since < stepCount ? [since, until] : undefined })
}

function listenToDrags() {
  /**
   * The step at which the drag started, while there is one.
   * @type {number | undefined}
   */
  let anchor
  strip.addEventListener('pointerdown', event => {
    anchor = stepUnder(event)
    strip.setPointerCapture(event.pointerId)
  })
  /** @param {number[]} steps */
  const inOrder = (...steps) => steps.sort((a, b) => a - b)
  strip.addEventListener('pointermove', event => {
    if (anchor !== undefined) showWindow(inOrder(anchor, stepUnder(event)))
  })
  strip.addEventListener('pointerup', event => {
    if (anchor !== undefined) chooseWindow(inOrder(anchor, stepUnder(event)))
  })
  strip.addEventListener('lostpointercapture', () => {
    anchor = undefined
  })
}

export function listenToTimeline() {
  strip.append(...bars)
  find('#timeline').hidden = stepCount < 2
  find('#time-unit').textContent = UNIT.symbol
  find('#whole-time').addEventListener('click', () => change({ window: undefined }))
  for (const field of [sinceField, untilField]) {
    field.step = timeText(1)
    field.addEventListener('change', () => chooseWindow([stepIn(sinceField, 0), stepIn(untilField, stepCount)]))
  }
  listenToDrags()
}
