// Draws the frames that are on screen, and moves among them. Nothing recurses, so any depth works.
import { changeStyle, ownerStyle } from './colours.mjs'
import { briefText, fullText, isQualified, nameText, whereText } from './describe.mjs'
import { find, hasModifier, make } from './dom.mjs'
import { growthOf } from './measure.mjs'
import { NO_DEFINITION, definitions } from './profile.mjs'
import { change } from './state.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { View } from './main.mjs' */

const ROW_HEIGHT = 19
/** A narrower frame is not drawn. */
const MIN_PIXELS = 1
/** A narrower frame is drawn without its name. */
const MIN_LABEL_PIXELS = 28
/** A frame that is stepped to is zoomed until it is this wide. */
const READABLE_PIXELS = 60

const scroller = find('main')
const graph = find('#graph')
/** @type {WeakMap<HTMLElement, Frame>} */
const frameByBox = new WeakMap()

/**
 * The box that an event happened in, or the graph itself between the boxes.
 * @param {Event} event
 * @returns {HTMLElement}
 */
const boxAt = ({ target }) => /** @type {HTMLElement} */ (target).closest('.frame') ?? graph

/**
 * The CSS classes of a frame's box.
 * @param {View} view
 * @param {Frame} frame
 */
function classesOf({ state, matches, zoomed, selected }, frame) {
  const { definition, depth } = frame
  const classes = ['frame']
  if (isQualified(nameText(definition))) classes.push('tail')
  if (depth < zoomed.depth) classes.push('ancestor')
  if (matches) classes.push(matches.isMatch[definition] ? 'match' : 'dimmed')
  if (definition !== NO_DEFINITION && definition === state.definition) classes.push('marked')
  if (frame === selected) classes.push('selected')
  return classes.join(' ')
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @param {number} left In pixels.
 * @param {number} width In pixels.
 */
function makeBox(view, frame, left, width) {
  const { definition, depth, total } = frame
  const colour = view.measures.isDiff
    ? changeStyle(growthOf(total) / frame.width)
    : ownerStyle(definitions[definition]?.owner)
  const style = `left:${left}px;width:${Math.max(1, width - 1)}px;top:${depth * ROW_HEIGHT}px;${colour}`
  const label = width < MIN_LABEL_PIXELS ? '' : make('bdi', {}, nameText(definition))
  const box = make('div', { class: classesOf(view, frame), style }, label)
  frameByBox.set(box, frame)
  return box
}

/**
 * Draws the rows in view, and half a screen above and below them.
 * @param {View} view
 */
export function drawGraph(view) {
  const { frames, zoomed } = view
  if (zoomed.width === 0) {
    graph.style.height = ''
    graph.replaceChildren('No sample has a value of this type here.')
    return
  }
  const { scrollTop, clientHeight } = scroller
  const firstRow = (scrollTop - clientHeight / 2) / ROW_HEIGHT
  const lastRow = (scrollTop + 1.5 * clientHeight) / ROW_HEIGHT
  const fullWidth = graph.clientWidth
  const scale = fullWidth / zoomed.width
  const boxes = document.createDocumentFragment()

  for (let ancestor = zoomed.parent; ancestor && ancestor.depth >= firstRow; ancestor = ancestor.parent) {
    if (ancestor.depth <= lastRow) boxes.append(makeBox(view, ancestor, 0, fullWidth))
  }

  let deepest = 0
  const pending = [zoomed]
  for (let frame = pending.pop(); frame; frame = pending.pop()) {
    deepest = Math.max(deepest, frame.reach ?? frame.depth)
    if (frame.depth >= firstRow && frame.depth <= lastRow) {
      boxes.append(makeBox(view, frame, (frame.left - zoomed.left) * scale, frame.width * scale))
    }
    // An inverted frame knows how deep it reaches, so those below the screen need not be made.
    if (frames.inverted && frame.depth > lastRow) continue
    const wideEnough = frames.childrenOf(frame).filter(child => child.width * scale >= MIN_PIXELS)
    for (const child of wideEnough.reverse()) pending.push(child)
  }

  // The graph never gets so short that the browser would scroll, which would move what was just clicked.
  const minHeight = scrollTop > 0 ? scrollTop + clientHeight : 0
  graph.style.height = `${Math.max((deepest + 2) * ROW_HEIGHT, minHeight)}px`
  graph.replaceChildren(boxes)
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
 * Selects a frame. The zoom stays if the frame can be read there, and else goes to the widest ancestor where it can.
 * @param {View} view
 * @param {Frame} frame
 * @param {boolean} isSmall As for `change`.
 */
function reveal({ zoomed }, frame, isSmall) {
  /** @param {Frame} ancestor */
  const isReadableIn = ancestor => (frame.width / ancestor.width) * graph.clientWidth >= READABLE_PIXELS
  let zoom = frame
  while (zoom !== zoomed && zoom.parent && isReadableIn(zoom.parent)) zoom = zoom.parent
  change({ frame: frame.id, definition: frame.definition, zoom: zoom.id }, isSmall)
}

/**
 * Selects the frame that shows a node of the call tree, at a zoom where it can be read.
 * @param {View} view
 * @param {number} node
 * @param {boolean} isSmall As for `change`.
 */
export function revealNode(view, node, isSmall) {
  const { frames } = view
  reveal(view, frames.nearest(frames.idOf(node)), isSmall)
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @returns {string}
 */
const frameText = ({ measures }, { definition, total, own }) =>
  `${nameText(definition)}: ${fullText(measures, total)}, self ${briefText(measures, own)}`

/**
 * Shows a frame's values and place in the footer.
 * @param {View} view
 * @param {Frame} [frame]
 */
export function describeFrame(view, frame = view.selected ?? view.zoomed) {
  find('#details').textContent = frameText(view, frame)
  find('#where').textContent = whereText(frame.definition)
}

/**
 * The frame that an arrow key leads to.
 * @param {View} view
 * @param {string} key
 * @returns {Frame | undefined}
 */
function neighbour({ frames, selected, zoomed }, key) {
  const frame = selected ?? zoomed
  if (key === 'ArrowUp') return frame.parent
  if (key === 'ArrowDown') {
    const children = frames.childrenOf(frame)
    return children.reduce((widest, child) => (child.width > widest.width ? child : widest), children[0])
  }
  const siblings = frame.parent ? frames.childrenOf(frame.parent) : []
  return siblings[siblings.indexOf(frame) + (key === 'ArrowLeft' ? -1 : 1)]
}

/** @param {Frame | undefined} frame */
function zoomTo(frame) {
  if (frame) change({ zoom: frame.id, frame: frame.id, definition: frame.definition })
}

/** @param {() => View} current */
export function listenToGraph(current) {
  scroller.addEventListener('scroll', () => drawGraph(current()))
  addEventListener('resize', () => drawGraph(current()))
  graph.addEventListener('click', event => {
    // The second click of a double click lands on whatever the first one moved there.
    if (event.detail < 2) zoomTo(frameByBox.get(boxAt(event)))
  })
  graph.addEventListener('mouseleave', () => describeFrame(current()))
  graph.addEventListener('mousemove', event => {
    const box = boxAt(event)
    const frame = frameByBox.get(box)
    if (frame) box.title = `${frameText(current(), frame)}\n${whereText(frame.definition)}`
    describeFrame(current(), frame)
  })
  addEventListener('keydown', event => {
    const isForGraph = event.target === scroller || event.target === document.body
    if (!isForGraph || hasModifier(event)) return
    if (event.key === 'Enter') zoomTo(current().selected)
    if (!event.key.startsWith('Arrow')) return
    event.preventDefault()
    const frame = neighbour(current(), event.key)
    if (frame) reveal(current(), frame, true)
  })
}
