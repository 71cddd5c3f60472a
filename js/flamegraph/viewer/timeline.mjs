// The values over time, and the window that is chosen on them.
import { find, make } from './dom.mjs'
import { data, stepCount } from './profile.mjs'
import { change } from './state.mjs'

/** @import { View } from './main.mjs' */

const [TIME_UNIT, TIME_SIZE] = data.step * stepCount >= 2e9 ? ['s', 1e9] : ['ms', 1e6]
const bars = Array.from({ length: stepCount }, () => make('i'))
/** @type {HTMLInputElement[]} */
const bounds = ['#since', '#until'].map(find)

/** @param {number[]} steps */
function showWindow(steps) {
  bars.forEach((bar, step) => bar.classList.toggle('inside', step >= steps[0] && step < steps[1]))
  bounds.forEach((input, end) => {
    input.value = String((steps[end] * data.step) / TIME_SIZE)
  })
}

/** @param {View} view */
export function drawTimeline({ state, measures: { timeline } }) {
  const highest = timeline.reduce((most, value) => Math.max(most, value), 0) || 1
  bars.forEach((bar, step) => {
    bar.style.height = `${(100 * Math.max(0, timeline[step])) / highest}%`
  })
  showWindow(state.window ?? [0, stepCount])
  find('#whole-time').disabled = state.window === undefined
}

/** @param {number[]} steps */
function chooseWindow(steps) {
  const [since, until] = steps.map(step => Math.min(stepCount, Math.max(0, step)))
  change({ window: since < until && until - since < stepCount ? [since, until] : undefined })
}

export function listenToTimeline() {
  /** @type {HTMLElement} */
  const strip = find('#bars')
  strip.append(...bars)
  find('#timeline').hidden = stepCount < 2
  find('#time-unit').textContent = TIME_UNIT
  find('#whole-time').addEventListener('click', () => change({ window: undefined }))
  for (const input of bounds) {
    input.step = String(data.step / TIME_SIZE)
    input.addEventListener('change', () =>
      chooseWindow(
        bounds.map(({ value }, end) =>
          value === '' ? end * stepCount : Math.round((Number(value) * TIME_SIZE) / data.step),
        ),
      ),
    )
  }
  /** @type {number | undefined} */
  let anchor
  /**
   * @param {PointerEvent} event
   * @returns {number}
   */
  const stepAt = ({ clientX }) =>
    Math.min(
      stepCount,
      Math.max(0, Math.round(((clientX - strip.getBoundingClientRect().left) / strip.clientWidth) * stepCount)),
    )
  /** @param {PointerEvent} event */
  const dragged = event => [anchor ?? 0, stepAt(event)].sort((a, b) => a - b)
  strip.addEventListener('pointerdown', event => {
    anchor = stepAt(event)
    strip.setPointerCapture(event.pointerId)
  })
  strip.addEventListener('pointermove', event => anchor !== undefined && showWindow(dragged(event)))
  strip.addEventListener('pointerup', event => anchor !== undefined && chooseWindow(dragged(event)))
  strip.addEventListener('lostpointercapture', () => {
    anchor = undefined
  })
}
