// Moves the selection and the zoom among the frames.
import { find, hasModifier } from './dom.mjs'
import { change } from './state.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { View } from './main.mjs' */

/** A frame that is stepped to is zoomed until it is this wide. */
const READABLE_PIXELS = 60

/**
 * Selects a frame. The zoom stays if the frame can be read there, and else goes to the widest ancestor where it can.
 * @param {View} view
 * @param {Frame} frame
 * @param {string} [step] As for `change`.
 */
function reveal({ zoomed }, frame, step) {
  /** @param {Frame} ancestor */
  const isReadableIn = ancestor => (frame.width / ancestor.width) * find('#graph').clientWidth >= READABLE_PIXELS
  let zoom = frame
  while (zoom !== zoomed && zoom.parent && isReadableIn(zoom.parent)) zoom = zoom.parent
  change({ frame: frame.id, definition: frame.definition, zoom: zoom.id }, step)
}

/**
 * Selects the frame that shows a node of the call tree, at a zoom where it can be read.
 * @param {View} view
 * @param {number} node
 * @param {string} [step] As for `change`.
 */
export function revealNode(view, node, step) {
  const { frames } = view
  reveal(view, frames.nearest(frames.layout.idOf(node)), step)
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
export function zoomTo(frame) {
  if (frame) change({ zoom: frame.id, frame: frame.id, definition: frame.definition })
}

/** @param {() => View} current */
export function listenToArrows(current) {
  addEventListener('keydown', event => {
    const isForGraph = event.target === find('main') || event.target === document.body
    if (!isForGraph || hasModifier(event)) return
    if (event.key === 'Enter') zoomTo(current().selected)
    if (!event.key.startsWith('Arrow')) return
    event.preventDefault()
    const frame = neighbour(current(), event.key)
    if (frame) reveal(current(), frame, 'arrow')
  })
}
