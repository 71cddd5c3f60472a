// Draws the whole page from the state, each time that changes.
import { drawControls, listenToControls } from './controls.mjs'
import { Frames } from './frames.mjs'
import { describeFrame, drawGraph, drawLegend, listenToGraph, scrollToFrame } from './graph.mjs'
import { measure } from './measure.mjs'
import { drawFunctions, drawSelection, listenToPanel } from './panel.mjs'
import { search } from './search.mjs'
import { currentState } from './state.mjs'
import { drawTimeline, listenToTimeline } from './timeline.mjs'

/**
 * @typedef {object} View
 * @property {import('./state.mjs').State} state
 * @property {import('./measure.mjs').Measures} measures
 * @property {import('./search.mjs').Matches} matches
 * @property {Frames} frames
 * @property {import('./frames.mjs').Frame} zoomed
 * @property {import('./frames.mjs').Frame | undefined} selected
 */

/** @type {View} */
let latest

function render() {
  const [state, old] = [currentState(), latest]
  /** @param {Array<keyof typeof state>} names */
  const keeps = (...names) => old !== undefined && names.every(name => String(old.state[name]) === String(state[name]))
  const measures = keeps('column', 'labels', 'window') ? old.measures : measure(state)
  const frames = measures === old?.measures && keeps('inverted') ? old.frames : new Frames(measures, state.inverted)
  const matches = frames === old?.frames && keeps('search', 'regexp') ? old.matches : search(measures, state)
  const selected = state.frame === '' ? undefined : frames.nearest(state.frame)
  const view = (latest = {
    state,
    measures,
    frames,
    matches,
    zoomed: frames.nearest(state.zoom),
    selected: selected?.definition === state.definition ? selected : undefined,
  })
  for (const draw of [drawControls, drawTimeline, drawLegend, describeFrame]) draw(view)
  if (frames === old?.frames && keeps('zoom') && (keeps('frame') || !view.selected)) drawGraph(view)
  else scrollToFrame(view, view.selected ?? view.zoomed)
  drawFunctions(view)
  drawSelection(view)
}

for (const listen of [listenToControls, listenToGraph, listenToPanel, listenToTimeline]) listen(() => latest)
// A browser may restore a form's values after the script has run, so the page is drawn again once it shows.
for (const name of ['statechange', 'hashchange', 'popstate', 'pageshow']) addEventListener(name, render)
render()
