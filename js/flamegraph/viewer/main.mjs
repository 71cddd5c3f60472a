// The viewer's entry: draws the whole page from the state, each time that changes.
// After a change in this folder, `node scripts/bundle-viewer.js` or `npm run generate` renews the page that ships.
import { drawControls, listenToControls } from './controls.mjs'
import { Frames } from './frames.mjs'
import { drawFunctions, listenToFunctions, markSelectedRow } from './functions.mjs'
import { describeFrame, drawGraph, listenToGraph, scrollToFrame } from './graph.mjs'
import { drawHeading } from './heading.mjs'
import { calleesLayout } from './layouts/callees.mjs'
import { invertedLayout } from './layouts/inverted.mjs'
import { OrderedLayout } from './layouts/ordered.mjs'
import { drawLegend } from './legend.mjs'
import { measure } from './measure.mjs'
import { drawMenus, listenToMenus } from './menus.mjs'
import { listenToArrows } from './moves.mjs'
import { listenToPanel } from './panel.mjs'
import { search } from './search.mjs'
import { drawSelection } from './selection.mjs'
import { currentState } from './state.mjs'
import { drawTimeline, listenToTimeline } from './timeline.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { Measures } from './measure.mjs' */
/** @import { Matches } from './search.mjs' */
/** @import { State } from './state.mjs' */

/**
 * A state, and all that is worked out from it for drawing.
 * @typedef {object} View
 * @property {State} state
 * @property {Measures} measures
 * @property {Matches | undefined} matches Undefined without a search.
 * @property {boolean} isSearching Whether `matches` are not yet those of the state's search.
 * @property {Frames} frames
 * @property {Frame} zoomed The frame that fills the width.
 * @property {Frame | undefined} selected
 */

/**
 * Whether two states agree in these fields.
 * @param {State} a
 * @param {State} b
 * @param {Array<keyof State>} fields
 */
const agree = (a, b, ...fields) => fields.every(field => String(a[field]) === String(b[field]))

/**
 * @param {Measures} measures
 * @param {State} state
 */
function layOut(measures, state) {
  if (state.layout === 'ordered') return new OrderedLayout(measures, state)
  return state.layout === 'inverted' ? invertedLayout(measures) : calleesLayout(measures)
}

/**
 * Works out a state's view, and takes from the previous view what the change leaves as it was.
 * @param {State} state
 * @param {View | undefined} previous
 * @returns {View}
 */
function viewOf(state, previous) {
  const keepsMeasures =
    previous !== undefined &&
    agree(previous.state, state, 'column', 'labels', 'window', 'thread', 'isOwnOnly') &&
    (previous.state.layout === 'ordered') === (state.layout === 'ordered')
  const keepsFrames = keepsMeasures && agree(previous.state, state, 'layout')
  const keepsMatches = keepsFrames && agree(previous.state, state, 'search', 'regexp') && !previous.isSearching
  const measures = keepsMeasures ? previous.measures : measure(state)
  const frames = keepsFrames ? previous.frames : new Frames(layOut(measures, state))
  const found = keepsMatches ? previous.matches : search(measures, state)
  const isSearching = state.search !== '' && found === undefined
  // Meanwhile the matches before stay, so that the page does not flicker.
  const matches = isSearching && keepsFrames ? previous.matches : found
  // Where a filter has removed the selected frame, the nearest one is another function's.
  const nearest = state.frame === '' ? undefined : frames.nearest(state.frame)
  const selected = nearest?.definition === state.definition ? nearest : undefined
  return { state, measures, frames, matches, isSearching, zoomed: frames.nearest(state.zoom), selected }
}

/**
 * Whether a change leads to another place in the graph, which must then be scrolled to.
 * @param {View} view
 * @param {View | undefined} previous
 */
function hasMoved({ state, frames, selected }, previous) {
  if (frames !== previous?.frames || state.zoom !== previous.state.zoom) return true
  return selected !== undefined && state.frame !== previous.state.frame
}

/** @type {View} */
let view

function render() {
  const previous = view
  view = viewOf(currentState(), previous)
  const hasNewMeasures = view.measures !== previous?.measures
  const hasNewMatches = hasNewMeasures || view.matches !== previous.matches
  if (hasNewMatches || view.state.sort !== previous.state.sort) drawFunctions(view)
  else markSelectedRow(view)
  if (hasNewMeasures || view.state.definition !== previous.state.definition) drawSelection(view)
  if (hasNewMatches) drawLegend(view)
  drawHeading(view)
  drawMenus(view)
  drawControls(view)
  drawTimeline(view, hasNewMeasures)
  describeFrame(view)
  // The graph comes last, since it fits itself to the room that the rest leaves.
  if (hasMoved(view, previous)) scrollToFrame(view, view.selected ?? view.zoomed)
  else drawGraph(view)
}

const currentView = () => view
listenToControls(currentView)
listenToMenus()
listenToGraph(currentView)
listenToArrows(currentView)
listenToPanel(currentView)
listenToFunctions(currentView)
listenToTimeline()
// A browser may restore a form's values after the script has run, so the page is drawn again once it shows.
for (const name of ['statechange', 'hashchange', 'popstate', 'pageshow']) addEventListener(name, render)
render()
