// Draws the frames that are on screen. Nothing recurses, so any depth works.
import {
  briefText,
  changeStyle,
  fullText,
  growthOf,
  isQualified,
  nameText,
  ownerStyle,
  shareText,
  swatch,
  whereText,
} from './describe.mjs'
import { find, make } from './dom.mjs'
import { amountAt, sizeOf } from './measure.mjs'
import { definitions } from './profile.mjs'
import { change } from './state.mjs'

/** @import { Frame } from './frames.mjs' */
/** @import { View } from './main.mjs' */

const ROW_HEIGHT = 19
const MIN_PIXELS = 1
/** A frame that is stepped to is zoomed until it is this wide. */
const READABLE_PIXELS = 60
const MIN_LABEL_PIXELS = 28
const MAX_LEGEND = 40

/** @type {HTMLElement[]} */
const [scroller, graph] = ['main', '#graph'].map(find)
/** @type {WeakMap<object, Frame>} */
const drawn = new WeakMap()

/**
 * @param {Event} event
 * @returns {HTMLElement}
 */
const boxAt = ({ target }) => /** @type {HTMLElement} */ (target).closest('.frame') ?? graph

/**
 * @param {View} view
 * @param {Frame} frame
 * @param {number} left
 * @param {number} width
 */
function box({ state, measures, matches, zoomed, selected }, frame, left, width) {
  const { definition, depth, total } = frame
  const marks = {
    tail: isQualified(nameText(definition)),
    ancestor: depth < zoomed.depth,
    match: matches?.isMatch[definition],
    dimmed: matches && !matches.isMatch[definition],
    marked: definition >= 0 && definition === state.definition,
    selected: frame === selected,
  }
  const colour = measures.isDiff
    ? changeStyle(growthOf(total) / frame.width)
    : ownerStyle(definitions[definition]?.owner)
  const element = make(
    'div',
    {
      class: [
        'frame',
        ...Object.entries(marks)
          .filter(([, isOn]) => isOn)
          .map(([name]) => name),
      ].join(' '),
      style: `left:${left}px;width:${Math.max(1, width - 1)}px;top:${depth * ROW_HEIGHT}px;${colour}`,
    },
    width < MIN_LABEL_PIXELS ? '' : make('bdi', {}, nameText(definition)),
  )
  drawn.set(element, frame)
  return element
}

/** @param {View} view */
export function drawGraph(view) {
  const { frames, zoomed } = view
  if (zoomed.width === 0) {
    graph.style.height = ''
    return graph.replaceChildren('No sample has a value of this type here.')
  }
  const [top, height, full] = [scroller.scrollTop, scroller.clientHeight, graph.clientWidth]
  const [first, last] = [(top - height / 2) / ROW_HEIGHT, (top + 1.5 * height) / ROW_HEIGHT]
  const [boxes, scale] = [document.createDocumentFragment(), full / zoomed.width]
  for (let frame = zoomed.parent; frame && frame.depth >= first; frame = frame.parent) {
    if (frame.depth <= last) boxes.append(box(view, frame, 0, full))
  }
  let deepest = 0
  for (let pending = [zoomed], frame; (frame = pending.pop());) {
    deepest = Math.max(deepest, frame.reach ?? frame.depth)
    if (frame.depth >= first && frame.depth <= last)
      boxes.append(box(view, frame, (frame.left - zoomed.left) * scale, frame.width * scale))
    if (frames.inverted && frame.depth > last) continue
    for (const child of frames
      .childrenOf(frame)
      .filter(child => child.width * scale >= MIN_PIXELS)
      .reverse())
      pending.push(child)
  }
  // It never gets so short that the browser would scroll, which would move what was just clicked.
  graph.style.height = `${Math.max((deepest + 2) * ROW_HEIGHT, top > 0 ? top + height : 0)}px`
  graph.replaceChildren(boxes)
}

/**
 * @param {View} view
 * @param {Frame} frame
 */
export function scrollToFrame(view, frame) {
  const y = frame.depth * ROW_HEIGHT
  if (y < scroller.scrollTop || y + ROW_HEIGHT > scroller.scrollTop + scroller.clientHeight) {
    graph.style.height = `${y + scroller.clientHeight}px`
    scroller.scrollTop = Math.max(0, y - scroller.clientHeight / 3)
  }
  drawGraph(view)
}

/**
 * Selects a frame, at a zoom where it can be read.
 * @param {View} view
 * @param {Frame} frame
 * @param {boolean} isSmall
 */
export function reveal({ zoomed }, frame, isSmall) {
  let [widest, holdsZoomed] = [frame, frame === zoomed]
  while (widest.parent && (frame.width / widest.parent.width) * graph.clientWidth >= READABLE_PIXELS)
    holdsZoomed = (widest = widest.parent) === zoomed || holdsZoomed
  change({ frame: frame.id, definition: frame.definition, zoom: (holdsZoomed ? zoomed : widest).id }, isSmall)
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @returns {string}
 */
const frameText = ({ measures }, { definition, total, own }) =>
  `${nameText(definition)}: ${fullText(measures, total)}, self ${briefText(measures, own)}`

/**
 * @param {View} view
 * @param {Frame} [frame]
 */
export function describeFrame(view, frame = view.selected ?? view.zoomed) {
  find('#details').textContent = frameText(view, frame)
  find('#where').textContent = whereText(frame.definition)
}

/** @param {View} view */
export function drawLegend({ measures }) {
  /** @type {Map<string, number>} */
  const sums = new Map()
  definitions.forEach(({ owner }, at) => {
    if (sizeOf(amountAt(measures.totalByDefinition, at)) > 0)
      sums.set(owner, (sums.get(owner) ?? 0) + measures.ownByDefinition.after[at])
  })
  const owners = [...sums]
    .sort((a, b) => Number(b[0] === '(project)') - Number(a[0] === '(project)') || b[1] - a[1])
    .slice(0, MAX_LEGEND)
  const items = measures.isDiff
    ? [
        [changeStyle(0.6), 'Grew', ''],
        [changeStyle(-0.6), 'Shrank', ''],
        [changeStyle(0), 'Unchanged', ' · A frame is as wide as before and after together'],
      ]
    : owners.map(([owner, sum]) => [ownerStyle(owner), owner, ` ${shareText(measures, sum)}`])
  find('#legend').replaceChildren(
    ...items.map(([style, name, note]) => make('li', {}, swatch(style), name, make('span', { class: 'faint' }, note))),
  )
}

/**
 * The frame that an arrow key leads to.
 * @param {View} view
 * @param {string} key
 * @returns {Frame | undefined}
 */
function neighbour({ frames, selected, zoomed }, key) {
  const frame = selected ?? zoomed
  const siblings = frame.parent ? frames.childrenOf(frame.parent) : []
  if (key === 'ArrowUp') return frame.parent
  if (key === 'ArrowDown')
    return frames
      .childrenOf(frame)
      .reduce((widest, child) => (child.width > widest.width ? child : widest), frames.childrenOf(frame)[0])
  return siblings[siblings.indexOf(frame) + (key === 'ArrowLeft' ? -1 : 1)]
}

/** @param {() => View} current */
export function listenToGraph(current) {
  /** @param {Frame | undefined} frame */
  const zoomTo = frame => frame && change({ zoom: frame.id, frame: frame.id, definition: frame.definition })
  scroller.addEventListener('scroll', () => drawGraph(current()))
  addEventListener('resize', () => drawGraph(current()))
  graph.addEventListener('click', event => event.detail < 2 && zoomTo(drawn.get(boxAt(event))))
  graph.addEventListener('mouseleave', () => describeFrame(current()))
  graph.addEventListener('mousemove', event => {
    const frame = drawn.get(boxAt(event))
    if (frame) boxAt(event).title = `${frameText(current(), frame)}\n${whereText(frame.definition)}`
    describeFrame(current(), frame)
  })
  addEventListener('keydown', event => {
    if ((event.target !== scroller && event.target !== document.body) || event.altKey || event.ctrlKey || event.metaKey)
      return
    if (event.key === 'Enter') zoomTo(current().selected)
    if (!event.key.startsWith('Arrow')) return
    event.preventDefault()
    const frame = neighbour(current(), event.key)
    if (frame) reveal(current(), frame, true)
  })
}
