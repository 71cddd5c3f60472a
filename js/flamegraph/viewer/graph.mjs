// Draws the frames that are on screen. Nothing recurses, so any depth works.
import { drawAxis } from './axis.mjs'
import {
  BLOCK_PIXELS,
  MIN_LABEL_PIXELS,
  ROW_HEIGHT,
  boxAt,
  boxFor,
  colourOf,
  frameByBox,
  makeBlocks,
  showBoxes,
  windowByBlock,
} from './boxes.mjs'
import { briefText, fullText, lengthText, nameText, timeText, whereText } from './describe.mjs'
import { find } from './dom.mjs'
import { zoomTo } from './moves.mjs'
import { drawSlivers, sliverAt } from './slivers.mjs'
import { chooseWindow } from './window.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { View } from './main.mjs' */

/** These rows beyond the screen's edge are there before a scroll has the graph drawn again. */
const SPARE_ROWS = 6
/** A narrower frame is not drawn. */
const MIN_PIXELS = 1

const scroller = find('main')
const graph = find('#graph')

/** A scroll that the page has made itself needs no second drawing. */
let drawnScrollTop = 0

/** @param {MouseEvent} event */
const frameAt = event => frameByBox.get(boxAt(event)) ?? sliverAt(event)

/**
 * Draws the rows in view, and a few above and below them.
 * @param {View} view
 */
export function drawGraph(view) {
  const { frames, zoomed } = view
  const isOrdered = view.state.layout === 'ordered'
  find('#graph-axis').hidden = !isOrdered
  if (isOrdered) drawAxis(find('#graph-axis'), [zoomed.left, zoomed.left + zoomed.width], graph.clientWidth)
  if (zoomed.width === 0) {
    graph.style.height = ''
    drawSlivers([], 0)
    showBoxes([new Text('No sample has a value of this type here.')])
    return
  }
  const { scrollTop, clientHeight } = scroller
  drawnScrollTop = scrollTop
  const firstRow = scrollTop / ROW_HEIGHT - SPARE_ROWS
  const lastRow = (scrollTop + clientHeight) / ROW_HEIGHT + SPARE_ROWS
  const fullWidth = graph.clientWidth
  const scale = fullWidth / zoomed.width
  /** @type {HTMLElement[]} */
  const boxes = []
  /** @type {import('./slivers.mjs').Sliver[]} */
  const slivers = []

  /** A frame that has a name or an outline is a box. @param {Frame} frame */
  function place(frame) {
    const [left, width] = [(frame.left - zoomed.left) * scale, frame.width * scale]
    if (width >= MIN_LABEL_PIXELS || frame.definition === view.state.definition) {
      return boxes.push(boxFor(view, frame, left, width))
    }
    const isFaded = view.matches !== undefined && !view.matches.isMatch[frame.definition]
    const area = { left, top: frame.depth * ROW_HEIGHT, width: Math.max(1, width - 1), height: ROW_HEIGHT - 1 }
    return slivers.push({ frame, ...area, colour: colourOf(view, frame), isFaded })
  }

  for (let ancestor = zoomed.parent; ancestor && ancestor.depth >= firstRow; ancestor = ancestor.parent) {
    if (ancestor.depth <= lastRow) boxes.push(boxFor(view, ancestor, 0, fullWidth))
  }

  let deepest = 0
  const pending = [zoomed]
  for (let frame = pending.pop(); frame; frame = pending.pop()) {
    deepest = Math.max(deepest, frame.depth)
    if (frame.depth >= firstRow && frame.depth <= lastRow) place(frame)
    // The rows below the screen are not made, and only count for the graph's height.
    if (frame.depth > lastRow) {
      deepest = Math.max(deepest, frames.layout.depthBelow(frame, MIN_PIXELS / scale))
      continue
    }
    const children = frames.childrenOf(frame)
    /** @param {Frame} child */
    const isWide = child => child.width * scale >= (isOrdered ? BLOCK_PIXELS : MIN_PIXELS)
    for (const child of children.filter(isWide).reverse()) pending.push(child)
    if (isOrdered) {
      const narrow = children.filter(child => !isWide(child))
      for (const block of makeBlocks(narrow, zoomed.left, scale)) boxes.push(block)
      deepest = children.reduce((most, child) => Math.max(most, child.reach ?? 0), deepest)
    }
  }

  // The graph never gets so short that the browser would scroll, which would move what was just clicked.
  const minHeight = scrollTop > 0 ? scrollTop + clientHeight : 0
  graph.style.height = `${Math.max((deepest + 2) * ROW_HEIGHT, minHeight)}px`
  drawSlivers(slivers, fullWidth)
  showBoxes(boxes)
}

/**
 * Draws the graph, after scrolling to a frame if that is out of view.
 * @param {View} view
 * @param {Frame} frame
 */
export function scrollToFrame(view, frame) {
  const top = frame.depth * ROW_HEIGHT
  if (top < scroller.scrollTop || top + ROW_HEIGHT > scroller.scrollTop + scroller.clientHeight) {
    // The browser scrolls only as far as the graph is tall.
    graph.style.height = `${top + scroller.clientHeight}px`
    scroller.scrollTop = Math.max(0, top - scroller.clientHeight / 3)
  }
  drawGraph(view)
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @returns {string}
 */
function frameText({ state, measures }, { definition, total, own, left, width }) {
  const when = state.layout === 'ordered' ? `; from ${timeText(left)} for ${lengthText(width)}` : ''
  return `${nameText(definition)}: ${fullText(measures, total)}, self ${briefText(measures, own)}${when}`
}

/**
 * Shows a frame's values and place in the footer.
 * @param {View} view
 * @param {Frame} [frame]
 */
export function describeFrame(view, frame = view.selected ?? view.zoomed) {
  find('#details').textContent = frameText(view, frame)
  find('#where').textContent = whereText(view.measures, frame.definition)
}

/** @param {() => View} current */
export function listenToGraph(current) {
  scroller.addEventListener('scroll', () => scroller.scrollTop !== drawnScrollTop && drawGraph(current()))
  addEventListener('resize', () => drawGraph(current()))
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => drawGraph(current()))
  graph.addEventListener('click', event => {
    // The second click of a double click lands on whatever the first one moved there.
    if (event.detail >= 2) return
    const window = windowByBlock.get(boxAt(event))
    if (window) chooseWindow(window)
    else zoomTo(frameAt(event))
  })
  graph.addEventListener('mouseleave', () => describeFrame(current()))
  graph.addEventListener('mousemove', event => {
    const frame = frameAt(event)
    graph.title = frame ? `${frameText(current(), frame)}\n${whereText(current().measures, frame.definition)}` : ''
    graph.style.cursor = frame ? 'pointer' : ''
    describeFrame(current(), frame)
  })
}
