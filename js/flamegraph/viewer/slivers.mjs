// The frames that are too narrow for a name. They are most of a graph, and a canvas draws them far sooner than boxes do.
import { canvasColours } from './colours.mjs'
import { find } from './dom.mjs'

/**
 * @typedef {object} Sliver
 * @property {import('./frames.mjs').Frame} frame
 * @property {number} left In pixels from the graph's corner, as are the next three.
 * @property {number} top
 * @property {number} width
 * @property {number} height
 * @property {string} colour
 * @property {boolean} isFaded
 */

const FADED_OPACITY = 0.4

const canvas = /** @type {HTMLCanvasElement} */ (find('#slivers'))

/** @type {Sliver[]} */
let drawn = []

/**
 * @param {Sliver[]} slivers
 * @param {number} width The graph's.
 */
export function drawSlivers(slivers, width) {
  drawn = slivers
  const top = slivers.reduce((least, sliver) => Math.min(least, sliver.top), slivers[0]?.top ?? 0)
  const height = slivers.reduce((most, sliver) => Math.max(most, sliver.top + sliver.height - top), 0)
  const colourOf = canvasColours()
  canvas.width = width * devicePixelRatio
  canvas.height = height * devicePixelRatio
  canvas.style.cssText = `top:${top}px;width:${width}px;height:${height}px`
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'))
  /** Whole pixels of the screen keep the edges sharp. @param {number} length */
  const snap = length => Math.round(length * devicePixelRatio)
  for (const sliver of slivers) {
    context.globalAlpha = sliver.isFaded ? FADED_OPACITY : 1
    context.fillStyle = colourOf(sliver.colour)
    context.fillRect(snap(sliver.left), snap(sliver.top - top), snap(sliver.width), snap(sliver.height))
  }
}

/**
 * The frame of the sliver that the pointer is on.
 * @param {MouseEvent} event
 */
export function sliverAt({ clientX, clientY }) {
  const corner = find('#graph').getBoundingClientRect()
  const [x, y] = [clientX - corner.left, clientY - corner.top]
  return drawn.find(
    ({ left, top, width, height }) => x >= left && x < left + width + 1 && y >= top && y <= top + height,
  )?.frame
}
