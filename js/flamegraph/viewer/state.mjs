// What is shown. It lives in the URL's fragment alone, so that Back, Forward and reload cannot disagree with it.
import { data, labelKeys, settings, stepCount } from './profile.mjs'

/**
 * @typedef {object} State
 * @property {number} column
 * @property {number[]} labels Positions in `data.labels`.
 * @property {[number, number] | undefined} window In steps.
 * @property {boolean} inverted
 * @property {string} zoom A frame's id.
 * @property {string} frame The selected one's id.
 * @property {number} definition The selected one, or -1.
 * @property {string} search
 * @property {boolean} regexp
 * @property {string} sort A column of the table, after `-` to reverse it.
 */

/** @returns {State} */
export function currentState() {
  const given = new URLSearchParams(location.hash.slice(1))
  const column = settings.sampleTypes.findIndex(({ type }) => type === given.get('type'))
  const [since, until] = (given.get('window') ?? '').split('-').map(Number)
  const definition = Number(given.get('function') ?? -1)
  return {
    column: column < 0 ? settings.column : column,
    labels: labelKeys
      .map(key => data.labels.findIndex(label => label[0] === key && label[1] === given.get(`label.${key}`)))
      .filter(at => at >= 0),
    window: since >= 0 && since < until && until <= stepCount ? [since, until] : undefined,
    inverted: given.has('inverted'),
    zoom: given.get('zoom') ?? '',
    frame: given.get('frame') ?? '',
    definition: definition in data.definitions ? definition : -1,
    search: given.get('search') ?? '',
    regexp: given.has('regexp'),
    sort: given.get('sort') ?? '',
  }
}

/**
 * Small steps, such as a letter or an arrow key, leave no entry in the history.
 * @param {Partial<State>} changes
 * @param {boolean} [isSmall]
 */
export function change(changes, isSmall = false) {
  const {
    column,
    labels,
    window: steps,
    inverted,
    zoom,
    frame,
    definition,
    search,
    regexp,
    sort,
  } = { ...currentState(), ...changes }
  const pairs = [
    ['type', column === settings.column ? '' : settings.sampleTypes[column].type],
    ...labels.map(at => [`label.${data.labels[at][0]}`, data.labels[at][1]]),
    ['window', steps?.join('-') ?? ''],
    ['function', definition < 0 ? '' : String(definition)],
    ...Object.entries({ inverted: inverted ? '1' : '', zoom, frame, search, regexp: regexp ? '1' : '', sort }),
  ]
  const fragment = `#${new URLSearchParams(pairs.filter(([, value]) => value !== ''))}`
  if (fragment !== (location.hash || '#')) history[isSmall ? 'replaceState' : 'pushState'](null, '', fragment)
  dispatchEvent(new Event('statechange'))
}
