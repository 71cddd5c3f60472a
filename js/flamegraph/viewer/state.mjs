// What is shown. It lives in the URL's fragment alone, so that Back, Forward and reload cannot disagree with it.
import { ANY_THREAD, MILLISECOND, threads, wholeTime } from './moments.mjs'
import { NO_DEFINITION, data, definitions, labelKeys, settings } from './profile.mjs'

/**
 * @typedef {object} State
 * @property {number} column The sample type.
 * @property {number[]} labels The labels that samples must have, as positions in `data.labels`.
 * @property {import('./moments.mjs').Window | undefined} window The time that samples must be in.
 * @property {number} thread The thread that samples must be of, or `ANY_THREAD`.
 * @property {'callees' | 'inverted' | 'ordered'} layout Whether the graph is upright, inverted or in the order of time.
 * @property {boolean} isOwnOnly Whether only the project's functions are shown.
 * @property {string} zoom The id of the frame that fills the width.
 * @property {string} frame The id of the selected frame, or empty.
 * @property {number} definition The selected function, or `NO_DEFINITION`.
 * @property {string} search
 * @property {boolean} regexp Whether `search` is a regular expression.
 * @property {string} sort A column of the table, after `-` to reverse it.
 */

/** What shows the whole graph, with no frame selected. */
export const OVERVIEW = { zoom: '', frame: '' }

/**
 * The state in the URL. What does not fit this profile gives way to the default.
 * @returns {State}
 */
export function currentState() {
  const given = new URLSearchParams(location.hash.slice(1))
  const column = settings.sampleTypes.findIndex(({ type }) => type === given.get('type'))
  const labels = labelKeys.map(key => {
    const value = given.get(`label.${key}`)
    return data.labels.findIndex(label => label[0] === key && label[1] === value)
  })
  const [since, until] = (given.get('window') ?? '').split('-').map(time => Math.round(Number(time) * MILLISECOND))
  const thread = Number(given.get('thread') ?? ANY_THREAD)
  const isOrdered = given.has('ordered') && threads.length > 0
  const definition = Number(given.get('function') ?? NO_DEFINITION)
  return {
    column: column < 0 ? settings.column : column,
    labels: labels.filter(label => label >= 0),
    window: since >= wholeTime[0] && since < until && until <= wholeTime[1] ? [since, until] : undefined,
    thread: thread in threads ? thread : ANY_THREAD,
    layout: isOrdered ? 'ordered' : given.has('inverted') ? 'inverted' : 'callees',
    isOwnOnly: given.has('own'),
    zoom: given.get('zoom') ?? '',
    frame: given.get('frame') ?? '',
    definition: definition in definitions ? definition : NO_DEFINITION,
    search: given.get('search') ?? '',
    regexp: given.has('regexp'),
    sort: given.get('sort') ?? '',
  }
}

/**
 * A state as a fragment, without what is at its default.
 * @param {State} state
 * @returns {string}
 */
function toFragment(state) {
  const pairs = [
    ['type', state.column === settings.column ? '' : settings.sampleTypes[state.column].type],
    ...state.labels.map(label => data.labels[label]).map(([key, value]) => [`label.${key}`, value]),
    ['window', state.window?.map(time => time / MILLISECOND).join('-') ?? ''],
    ['thread', state.thread === ANY_THREAD ? '' : String(state.thread)],
    ['function', state.definition === NO_DEFINITION ? '' : String(state.definition)],
    [state.layout, state.layout === 'callees' ? '' : '1'],
    ['own', state.isOwnOnly ? '1' : ''],
    ['zoom', state.zoom],
    ['frame', state.frame],
    ['search', state.search],
    ['regexp', state.regexp ? '1' : ''],
    ['sort', state.sort],
  ]
  return `#${new URLSearchParams(pairs.filter(([, value]) => value !== ''))}`
}

const busiestThread = threads.reduce((best, { busy }, thread) => (busy > threads[best].busy ? thread : best), 0)

/**
 * The thread that a state keeps, or `ANY_THREAD`. The order of time is always that of one.
 * @param {State} state
 */
export function threadOf({ thread, layout }) {
  return thread === ANY_THREAD && layout === 'ordered' && threads.length > 1 ? busiestThread : thread
}

/** The kind of small step that made the history's present entry, if one did. @type {string | undefined} */
let latestStep
addEventListener('popstate', () => (latestStep = undefined))

/**
 * Changes the state, which draws the page again.
 * @param {Partial<State>} changes
 * @param {string} [step] The kind of a small step, such as a letter or an arrow key. A run of steps of one kind leaves
 *   one entry in the history.
 */
export function change(changes, step) {
  const fragment = toFragment({ ...currentState(), ...changes })
  if (fragment !== (location.hash || '#')) {
    const continuesRun = step !== undefined && step === latestStep
    try {
      history[continuesRun ? 'replaceState' : 'pushState'](null, '', fragment)
    } catch {
      // Safari allows only so many of those calls in a row, and a key that is held down makes more.
      location[continuesRun ? 'replace' : 'assign'](fragment)
    }
    latestStep = step
  }
  dispatchEvent(new Event('statechange'))
}
