// The graph's elements: a box for each frame that has a name or an outline, and the blocks of the order of time.
import { MATCH_COLOUR, changeColour, ownerColour } from './colours.mjs'
import { isQualified, nameText } from './describe.mjs'
import { find, make } from './dom.mjs'
import { growthOf } from './measure.mjs'
import { NO_DEFINITION, definitions } from './profile.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { View } from './main.mjs' */

export const ROW_HEIGHT = 19
/** A narrower frame is drawn without its name. */
export const MIN_LABEL_PIXELS = 28
/** In the order of time, narrower frames are drawn together, as blocks of about this width. */
export const BLOCK_PIXELS = 3
/** A click on such a block chooses the time within this distance. */
const BLOCK_MARGIN_PIXELS = 20

const boxLayer = find('#boxes')
/** @type {WeakMap<HTMLElement, Frame>} */
export const frameByBox = new WeakMap()
/** @type {WeakMap<Frame, { box: HTMLElement, left: number, width: number }>} */
const placedBoxes = new WeakMap()
/** @type {WeakMap<HTMLElement, import('./moments.mjs').Window>} */
export const windowByBlock = new WeakMap()

/**
 * The box that an event happened in, or their layer between them.
 * @param {Event} event
 * @returns {HTMLElement}
 */
export const boxAt = ({ target }) => /** @type {HTMLElement} */ (target).closest('.frame, .block') ?? boxLayer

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
export function colourOf({ measures, matches }, { definition, total, width }) {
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
export function boxFor(view, frame, left, width) {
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
 * @param {Node[]} boxes
 */
export function showBoxes(boxes) {
  const wanted = new Set(boxes)
  for (const box of [...boxLayer.childNodes]) if (!wanted.has(box)) box.remove()
  let next = boxLayer.firstChild
  for (const box of boxes) {
    if (box === next) next = next.nextSibling
    else boxLayer.insertBefore(box, next)
  }
}

/**
 * The blocks for some siblings that are too narrow. Without them, a thread of short calls would look idle.
 * @param {Frame[]} narrow
 * @param {number} origin The time at the graph's left edge.
 * @param {number} scale Pixels for a nanosecond.
 * @returns {HTMLElement[]}
 */
export function makeBlocks(narrow, origin, scale) {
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
