// An axis of time.
import { timeText } from './describe.mjs'
import { make } from './dom.mjs'

/** @import { Window } from './moments.mjs' */

const LABEL_PIXELS = 80

/**
 * The shortest round step, from a microsecond up, of which a window has at most `count`.
 * @param {Window} window
 * @param {number} count
 */
export function stepFor([since, until], count) {
  for (let power = 1000; ; power *= 10) {
    const digit = [1, 2, 5].find(digit => digit * power * Math.max(1, count) >= until - since)
    if (digit) return digit * power
  }
}

/**
 * @param {HTMLElement} axis
 * @param {Window} window
 * @param {number} width In pixels.
 */
export function drawAxis(axis, window, width) {
  const [since, until] = window
  const step = stepFor(window, width / LABEL_PIXELS)
  const labels = []
  for (let time = Math.ceil(since / step) * step; time < until; time += step) {
    const left = (width * (time - since)) / (until - since)
    // A label that the edge cut short would read as another time.
    labels.push(make('span', { style: `left:${left}px` }, left + LABEL_PIXELS / 2 < width ? timeText(time) : ''))
  }
  axis.style.width = `${width}px`
  axis.replaceChildren(...labels)
}
