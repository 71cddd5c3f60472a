// The title, and under it what the numbers leave out.
import { printable } from '../../printable.js'
import { shareText, valueText } from './describe.mjs'
import { find } from './dom.mjs'
import { timeline } from './moments.mjs'
import { data, settings } from './profile.mjs'

/** @import { View } from './main.mjs' */

/** A menu on a small screen may not have room for a longer label. */
const LONGEST_IN_MENU = 30

/** @param {View} view */
export function drawHeading({ state, measures }) {
  const { idle, untimed, isDiff } = measures
  const labels = state.labels.map(label => data.labels[label].join(': '))
  const notes = [
    ...settings.notes,
    ...labels.filter(label => label.length > LONGEST_IN_MENU),
    idle !== 0 && `Idle: ${isDiff ? 'a change of ' : ''}${valueText(measures, idle)}, left out`,
    untimed !== 0 &&
      `Samples without a time: ${valueText(measures, untimed)} (${shareText(measures, untimed)}), left out`,
    state.isOwnOnly && 'Self includes the packages and the runtime that a function calls',
    timeline.step > 0 && 'Too many samples for the order of time; narrow the page with --since and --until',
  ]
  document.title = find('h1').textContent = printable(settings.title)
  find('#notes').textContent = printable(notes.filter(Boolean).join(' · '))
}
