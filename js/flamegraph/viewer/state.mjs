// What is shown. It lives in the URL's fragment alone, so that Back, Forward and reload cannot disagree with it.
import { NO_DEFINITION, data, labelKeys, settings, stepCount } from './profile.mjs'

/**
 * @typedef {object} State
 * @property {number} column The sample type.
 * @property {number[]} labels The labels that samples must have, as positions in `data.labels`.
 * @property {[number, number] | undefined} window The span of time that samples must be in, in steps.
 * @property {boolean} inverted
 * @property {string} zoom The id of the frame that fills the width.
 * @property {string} frame The id of the selected frame, or empty.
 * @property {number} definition The selected function, or `NO_DEFINITION`.
 * @property {string} search
 * @property {boolean} regexp Whether `search` is a regular expression.
 * @property {string} sort A column of the table, after `-` to reverse it.
 */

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
  const [since, until] = (given.get('window') ?? '').split('-').map(Number)
  const definition = Number(given.get('function') ?? NO_DEFINITION)
  return {
    column: column < 0 ? settings.column : column,
    labels: labels.filter(label => label >= 0),
    window: since >= 0 && since < until && until <= stepCount ? [since, until] : undefined,
    inverted: given.has('inverted'),
    zoom: given.get('zoom') ?? '',
    frame: given.get('frame') ?? '',
    definition: definition in data.definitions ? definition : NO_DEFINITION,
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
    ['window', state.window?.join('-') ?? ''],
    ['function', state.definition === NO_DEFINITION ? '' : String(state.definition)],
    ['inverted', state.inverted ? '1' : ''],
    ['zoom', state.zoom],
    ['frame', state.frame],
    ['search', state.search],
    ['regexp', state.regexp ? '1' : ''],
    ['sort', state.sort],
  ]
  return `#${new URLSearchParams(pairs.filter(([, value]) => value !== ''))}`
}

/**
 * Changes the state, which draws the page again.
 * @param {Partial<State>} changes
 * @param {boolean} [isSmall] A small step, such as a letter or an arrow key, leaves no entry in the history.
 */
export function change(changes, isSmall = false) {
  const fragment = toFragment({ ...currentState(), ...changes })
  if (fragment !== (location.hash || '#')) {
    if (isSmall) history.replaceState(null, '', fragment)
    else history.pushState(null, '', fragment)
  }
  dispatchEvent(new Event('statechange'))
}
