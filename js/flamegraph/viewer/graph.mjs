// Draws the frames that are on screen. Nothing recurses, so any depth works.
import { drawAxis } from './axis.mjs'
import { MATCH_COLOUR, changeColour, ownerColour } from './colours.mjs'
import { briefText, fullText, isQualified, lengthText, nameText, timeText, whereText } from './describe.mjs'
import { find, make } from './dom.mjs'
import { growthOf } from './measure.mjs'
import { zoomTo } from './moves.mjs'
import { NO_DEFINITION, definitions } from './profile.mjs'
import { chooseWindow } from './window.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { View } from './main.mjs' */

const ROW_HEIGHT = 19
/** These rows beyond the screen's edge are there before a scroll has the graph drawn again. */
const SPARE_ROWS = 6
/** A narrower frame is not drawn. */
const MIN_PIXELS = 1
/** A narrower frame is drawn without its name. */
const MIN_LABEL_PIXELS = 28
/** In the order of time, narrower frames are drawn together, as blocks of about this width. */
const BLOCK_PIXELS = 3
/** A click on such a block chooses the time within this distance. */
const BLOCK_MARGIN_PIXELS = 20

const scroller = find('main')
const graph = find('#graph')
/** @type {WeakMap<HTMLElement, Frame>} */
const frameByBox = new WeakMap()
/** @type {WeakMap<Frame, { box: HTMLElement, left: number, width: number }>} */
const placedBoxes = new WeakMap()
/** @type {WeakMap<HTMLElement, import('./moments.mjs').Window>} */
const windowByBlock = new WeakMap()

/**
 * The box that an event happened in, or the graph itself between the boxes.
 * @param {Event} event
 * @returns {HTMLElement}
 */
const boxAt = ({ target }) => /** @type {HTMLElement} */ (target).closest('.frame, .block') ?? graph

/**
 * The CSS classes of a frame's box.
 * @param {View} view
 * @param {Frame} frame
 * @param {boolean} isNamed
 */
function classesOf(view, frame, isNamed) {
  const { state, matches, zoomed, selected } = view
  const { definition, depth } = frame
  const classes = ['frame', colourOf(view, frame)]
  if (isNamed) classes.push(isQualified(nameText(definition)) ? 'named tail' : 'named')
  if (depth < zoomed.depth) classes.push('ancestor')
  if (matches) classes.push(matches.isMatch[definition] ? 'match' : 'dimmed')
  if (definition !== NO_DEFINITION && definition === state.definition) classes.push('marked')
  if (frame === selected) classes.push('selected')
  return classes.join(' ')
}

/**
 * In a difference the colour tells the change, so there a match has only its outline.
 * @param {View} view
 * @param {Frame} frame
 */
function colourOf({ measures, matches }, { definition, total, width }) {
  if (measures.isDiff) return changeColour(growthOf(total) / width)
  return matches?.isMatch[definition] ? MATCH_COLOUR : ownerColour(definitions[definition]?.owner)
}

/**
 * A frame's box: the one that it has on screen if that has the same place, since a new one must be laid out again.
 * @param {View} view
 * @param {Frame} frame
 * @param {number} left In pixels.
 * @param {number} width In pixels.
 */
function boxFor(view, frame, left, width) {
  const isNamed = width >= MIN_LABEL_PIXELS
  const known = placedBoxes.get(frame)
  const box = known?.left === left && known.width === width ? known.box : document.createElement('div')
  if (box !== known?.box) {
    box.style.cssText = `left:${left}px;width:${Math.max(1, width - 1)}px;top:${frame.depth * ROW_HEIGHT}px`
    if (isNamed) box.append(make('bdi', {}, nameText(frame.definition)))
    frameByBox.set(box, frame)
    placedBoxes.set(frame, { box, left, width })
  }
  const classes = classesOf(view, frame, isNamed)
  if (box.className !== classes) box.className = classes
  return box
}

/**
 * Makes these the graph's boxes, in this order, without touching those that are in their place already.
 * @param {HTMLElement[]} boxes
 */
function showBoxes(boxes) {
  const wanted = new Set(/** @type {Node[]} */ (boxes))
  for (const box of [...graph.childNodes]) if (!wanted.has(box)) box.remove()
  let next = graph.firstChild
  for (const box of boxes) {
    if (box === next) next = next.nextSibling
    else graph.insertBefore(box, next)
  }
}

/**
 * The blocks for some siblings that are too narrow. Without them, a thread of short calls would look idle.
 * @param {Frame[]} narrow
 * @param {number} origin The time at the graph's left edge.
 * @param {number} scale Pixels for a nanosecond.
 * @returns {HTMLElement[]}
 */
function makeBlocks(narrow, origin, scale) {
  const blocks = []
  for (let first = 0, end = 0; first < narrow.length; first = end) {
    const { left, depth } = narrow[first]
    let [right, reach] = [left, depth]
    for (; end < narrow.length && (narrow[end].left - left) * scale < BLOCK_PIXELS; end++) {
      right = narrow[end].left + narrow[end].width
      reach = Math.max(reach, narrow[end].reach ?? 0)
    }
    const across = `left:${(left - origin) * scale}px;width:${Math.max(1, (right - left) * scale)}px`
    const down = `top:${depth * ROW_HEIGHT}px;height:${(reach - depth + 1) * ROW_HEIGHT - 1}px`
    const block = make('div', { class: 'block', style: `${across};${down}`, title: 'Short calls. Click to zoom in.' })
    windowByBlock.set(block, [left - BLOCK_MARGIN_PIXELS / scale, right + BLOCK_MARGIN_PIXELS / scale])
    blocks.push(block)
  }
  return blocks
}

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
    graph.replaceChildren('No sample has a value of this type here.')
    return
  }
  const { scrollTop, clientHeight } = scroller
  const firstRow = scrollTop / ROW_HEIGHT - SPARE_ROWS
  const lastRow = (scrollTop + clientHeight) / ROW_HEIGHT + SPARE_ROWS
  const fullWidth = graph.clientWidth
  const scale = fullWidth / zoomed.width
  /** @type {HTMLElement[]} */
  const boxes = []

  for (let ancestor = zoomed.parent; ancestor && ancestor.depth >= firstRow; ancestor = ancestor.parent) {
    if (ancestor.depth <= lastRow) boxes.push(boxFor(view, ancestor, 0, fullWidth))
  }

  let deepest = 0
  const pending = [zoomed]
  for (let frame = pending.pop(); frame; frame = pending.pop()) {
    deepest = Math.max(deepest, frame.reach ?? frame.depth)
    if (frame.depth >= firstRow && frame.depth <= lastRow) {
      boxes.push(boxFor(view, frame, (frame.left - zoomed.left) * scale, frame.width * scale))
    }
    // A frame that knows how deep it reaches need not make the rows below the screen.
    if (frame.reach !== undefined && frame.depth > lastRow) continue
    const children = frames.childrenOf(frame)
    /** @param {Frame} child */
    const isWide = child => child.width * scale >= (isOrdered ? BLOCK_PIXELS : MIN_PIXELS)
    for (const child of children.filter(isWide).reverse()) pending.push(child)
    for (const block of isOrdered
      ? makeBlocks(
          children.filter(child => !isWide(child)),
          zoomed.left,
          scale,
        )
      : []) {
      boxes.push(block)
    }
    if (isOrdered) deepest = children.reduce((most, child) => Math.max(most, child.reach ?? 0), deepest)
  }

  // The graph never gets so short that the browser would scroll, which would move what was just clicked.
  const minHeight = scrollTop > 0 ? scrollTop + clientHeight : 0
  graph.style.height = `${Math.max((deepest + 2) * ROW_HEIGHT, minHeight)}px`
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
  scroller.addEventListener('scroll', () => drawGraph(current()))
  addEventListener('resize', () => drawGraph(current()))
  graph.addEventListener('click', event => {
    // The second click of a double click lands on whatever the first one moved there.
    if (event.detail >= 2) return
    const window = windowByBlock.get(boxAt(event))
    if (window) chooseWindow(window)
    else zoomTo(frameByBox.get(boxAt(event)))
  })
  graph.addEventListener('mouseleave', () => describeFrame(current()))
  graph.addEventListener('mousemove', event => {
    const box = boxAt(event)
    const frame = frameByBox.get(box)
    if (frame) box.title = `${frameText(current(), frame)}\n${whereText(current().measures, frame.definition)}`
    describeFrame(current(), frame)
  })
}
