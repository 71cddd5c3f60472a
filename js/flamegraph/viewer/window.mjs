// The window of time that is chosen, and the two fields that it can be typed into.
import { find, findInput, setUseful } from './dom.mjs'
import { GRAIN, MICROSECOND, MILLISECOND, SECOND, wholeTime } from './moments.mjs'
import { OVERVIEW, change, currentState } from './state.mjs'

/** @import { Window } from './moments.mjs' */
/** @import { State } from './state.mjs' */

const UNIT = wholeTime[1] >= 2 * SECOND ? { symbol: 's', size: SECOND } : { symbol: 'ms', size: MILLISECOND }

const fields = [findInput('#since'), findInput('#until')]

/** @param {number} time */
const toGrain = time => Math.round(time / GRAIN) * GRAIN

/**
 * The part of a window that the page has. Undefined if that is nothing, or everything.
 * @param {Window} window
 * @returns {Window | undefined}
 */
export function fitWindow(window) {
  const since = Math.max(toGrain(window[0]), wholeTime[0])
  const until = Math.min(toGrain(window[1]), wholeTime[1])
  return since < until && (since > wholeTime[0] || until < wholeTime[1]) ? [since, until] : undefined
}

/**
 * @param {Window} window
 * @param {Partial<State>} [changes] What changes with it.
 */
export function chooseWindow(window, changes) {
  // In the order of time, a zoom would hide the rest of the new window.
  change({ window: fitWindow(window), ...(currentState().layout === 'ordered' && OVERVIEW), ...changes })
}

/** @param {boolean} isValid */
function markFields(isValid) {
  for (const field of fields) field.setAttribute('aria-invalid', String(!isValid))
}

/** @param {Window | undefined} window */
export function drawWindowFields(window) {
  const [since, until] = window ?? [wholeTime[0], Math.ceil((1000 * wholeTime[1]) / UNIT.size) * (UNIT.size / 1000)]
  const texts = [since, Math.ceil(until / MICROSECOND) * MICROSECOND].map(time => String(time / UNIT.size))
  // Setting a value would drop the selection of a field that has just got the focus.
  fields.forEach((field, end) => field.value !== texts[end] && (field.value = texts[end]))
  markFields(true)
  setUseful('#whole-time', window !== undefined)
}

/** The two ends are typed one after the other, so a window that makes no sense yet is left as it is. */
function readFields() {
  const [since, until] = fields.map(({ value }, end) => (value === '' ? wholeTime[end] : Number(value) * UNIT.size))
  if (toGrain(since) < toGrain(until) && since < wholeTime[1] && until > wholeTime[0]) chooseWindow([since, until])
  else markFields(false)
}

export function listenToWindowFields() {
  find('#time-unit').textContent = UNIT.symbol
  find('#whole-time').addEventListener('click', () => change({ window: undefined }))
  for (const field of fields) field.addEventListener('change', readFields)
}
