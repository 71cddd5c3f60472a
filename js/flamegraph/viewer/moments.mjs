// When the samples were taken, and by which thread. Times are in nanoseconds, from where `--since` counts.
import { printable } from '../../printable.js'
import { data, rows } from './profile.mjs'

/** A stretch of time, without its end. @typedef {[since: number, until: number]} Window */

/** @type {import('./profile.mjs').Timeline} */
const NO_TIMELINE = {
  since: 0,
  until: 0,
  step: 0,
  marks: 'start',
  wall: null,
  threads: [],
  moments: { keys: [[], []], values: [] },
}

export const timeline = data.timeline ?? NO_TIMELINE

export const MICROSECOND = 1e3
export const MILLISECOND = 1e6
export const SECOND = 1e9

/** What a window's ends are multiples of. */
export const GRAIN = timeline.step || MICROSECOND

const [rowOf, intervals] = timeline.moments.keys
const count = rowOf.length

/** Each field is an array by moment. A window goes by `time`, and a moment is drawn from `start` to `end`. */
export const moments = {
  count,
  row: rowOf,
  time: new Float64Array(count),
  start: new Float64Array(count),
  end: new Float64Array(count),
}

/** @param {number} moment */
const lengthOf = moment => (timeline.wall ? timeline.moments.values[timeline.wall[0]][moment] * timeline.wall[1] : 0)

for (let moment = 0, time = 0; moment < count; moment++) {
  time += intervals[moment]
  moments.time[moment] = time
  moments.start[moment] = timeline.marks === 'end' ? time - lengthOf(moment) : time
  moments.end[moment] = moments.start[moment] + lengthOf(moment)
}

/**
 * @typedef {object} Thread
 * @property {string | undefined} name As the profile has it.
 * @property {string} title Tells it from the others.
 * @property {number} first Its first moment.
 * @property {number} end The moment after its last.
 * @property {number} busy How long it was not idle.
 */

/** @returns {Thread[]} */
function listThreads() {
  /** @type {Map<string | undefined, number>} */
  const namesakes = new Map()
  let end = 0
  return timeline.threads.map(({ label, count }) => {
    const first = end
    end += count
    let busy = 0
    for (let moment = first; moment < end; moment++) {
      // dd-trace gives every sample the same length, however soon it followed the last.
      if (moment > first) moments.start[moment] = Math.max(moments.start[moment], moments.end[moment - 1])
      moments.end[moment] = Math.max(moments.start[moment], moments.end[moment])
      if (rows.kind[rowOf[moment]].state !== 'idle') busy += lengthOf(moment)
    }
    const name = label?.[1]
    const number = (namesakes.get(name) ?? 0) + 1
    namesakes.set(name, number)
    const title = printable(name === undefined ? `#${number}` : number > 1 ? `${name} #${number}` : name)
    return { name, title, first, end, busy }
  })
}

/** Empty unless what each did can be put in order. */
export const threads = listThreads()

/** The label that names the threads, if there are several to choose from. */
export const threadKey = threads.length > 1 ? (timeline.threads[0].label?.[0] ?? 'thread') : undefined

/** Stands for a thread where none is chosen. */
export const ANY_THREAD = -1

/**
 * The first moment of a thread or of all, and the one after the last.
 * @param {number} thread
 */
export const rangeOf = thread => threads[thread] ?? { first: 0, end: count }

function findEnd() {
  let end = timeline.until
  for (let moment = 0; moment < count; moment++) {
    end = Math.max(end, timeline.marks === 'stretch' ? moments.end[moment] : moments.time[moment] + 1)
  }
  return end
}

/** All the time that the page holds. @type {Window} */
export const wholeTime = [timeline.since, findEnd()]

/**
 * Whether a window holds a moment, or a part of it.
 * @param {number} moment
 * @param {Window} window
 */
export function isIn(moment, [since, until]) {
  const time = moments.time[moment]
  return time < until && (time >= since || (timeline.marks === 'stretch' && time + lengthOf(moment) > since))
}

/**
 * What a window holds of a moment's value, as `--since` and `--until` count it.
 * @param {number} moment
 * @param {number} column
 * @param {Window} window
 */
export function valueIn(moment, column, window) {
  if (!isIn(moment, window)) return 0
  const value = timeline.moments.values[column][moment]
  const time = moments.time[moment]
  const length = timeline.marks === 'stretch' ? lengthOf(moment) : 0
  if (length <= 0) return value
  const before = Math.round((value * Math.max(window[0] - time, 0)) / length)
  return Math.round((value * Math.min(window[1] - time, length)) / length) - before
}
