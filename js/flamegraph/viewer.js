// @ts-nocheck: this runs in the page. It draws only the frames on screen and never recurses, so any depth works.
/* global document, window, formatValue */

const ROW_HEIGHT = 19
const MIN_PIXELS = 1
const MIN_LABEL_PIXELS = 24

const element = selector => document.querySelector(selector)
const [view, graph, search, picker] = ['main', '#graph', '#search', '#sample-type'].map(element)
const [settings, { names, frames: treeNames, depths: treeDepths, columns }] = JSON.parse(element('#data').textContent)

// Node 0 is the whole profile, and each node is followed by its descendants.
const count = treeNames.length + 1
const nameOf = node => node === 0 ? 'all' : names[treeNames[node - 1]]
const depthOf = node => node === 0 ? 0 : treeDepths[node - 1] + 1
const parents = new Uint32Array(count)
const ends = Uint32Array.from(parents, (_, node) => node + 1)
for (let node = 1, path = [0]; node < count; node++) {
  parents[node] = path[depthOf(node) - 1]
  path[depthOf(node)] = node
}
for (let node = count - 1; node > 0; node--) ends[parents[node]] = Math.max(ends[parents[node]], ends[node])

let values
let zoomed = 0
let isMatch = []

/** A plain profile is all `after`. A frame is as wide as both sides together, so what vanished still shows. */
function measure (column) {
  const { flat, base } = columns[column]
  const [before, after, widths, lefts] = Array.from({ length: 4 }, () => new Float64Array(count))
  for (let node = count - 1; node > 0; node--) {
    const was = base.length > 0 ? -base[node - 1] : Math.max(0, -flat[node - 1])
    before[node] += was
    after[node] += flat[node - 1] + was
    widths[node] += Math.abs(was) + Math.abs(flat[node - 1] + was)
    for (const sums of [before, after, widths]) sums[parents[node]] += sums[node]
  }
  const filled = new Float64Array(count)
  for (let node = 1; node < count; node++) {
    lefts[node] = lefts[parents[node]] + filled[parents[node]]
    filled[parents[node]] += widths[node]
  }
  return { flat, before, after, widths, lefts, isDiff: before.some(Boolean), unit: settings.sampleTypes[column].unit }
}

const percent = (part, whole) => `${(100 * part / (whole || 1)).toFixed(1)}%`

function describe (node) {
  const { flat, before, after, isDiff, unit } = values
  const show = value => formatValue(value, unit)
  const own = flat[node - 1] ?? 0
  if (!isDiff) return `${nameOf(node)}: ${show(after[node])} (${percent(after[node], after[0])}), self ${show(own)}`
  const change = after[node] - before[node]
  return `${nameOf(node)}: ${show(before[node])} → ${show(after[node])}, ${change > 0 ? '+' : ''}${show(change)} ` +
    `(${percent(change, before[0])} of the base), self ${own > 0 ? '+' : ''}${show(own)}`
}

function colourOf (node) {
  if (values.isDiff) {
    const change = (values.after[node] - values.before[node]) / values.widths[node]
    return change === 0 ? '#e6e6e6' : `hsl(${change > 0 ? 4 : 214} 85% ${93 - 27 * Math.sqrt(Math.abs(change))}%)`
  }
  let hash = 0
  for (const letter of nameOf(node).slice(0, 80)) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x9e3779b1) >>> 8
  return `hsl(${14 + hash % 36} 90% ${68 + (hash >> 8) % 12}%)`
}

function frame (node, left, width) {
  const box = document.createElement('div')
  box.className = 'frame'
  box.classList.toggle('ancestor', node < zoomed)
  box.classList.toggle('match', isMatch[treeNames[node - 1]] === true)
  box.dataset.node = node
  box.textContent = width < MIN_LABEL_PIXELS ? '' : nameOf(node)
  const top = depthOf(node) * ROW_HEIGHT
  box.style.cssText = `left:${left}px;width:${Math.max(1, width - 1)}px;top:${top}px;background:${colourOf(node)}`
  return box
}

function draw () {
  const { widths, lefts } = values
  element('#reset').disabled = zoomed === 0
  if (widths[0] === 0) {
    graph.style.height = ''
    return graph.replaceChildren('No sample has a value of this type.')
  }
  const [top, height, full] = [view.scrollTop, view.clientHeight, graph.clientWidth]
  const isOnScreen = node => Math.abs(depthOf(node) * ROW_HEIGHT - top - height / 2) < height
  const scale = full / widths[zoomed]
  const frames = document.createDocumentFragment()
  for (let node = zoomed; node > 0;) {
    node = parents[node]
    if (isOnScreen(node)) frames.append(frame(node, 0, full))
  }
  let deepest = 0
  for (let node = zoomed; node < ends[zoomed];) {
    if (widths[node] * scale < MIN_PIXELS) {
      node = ends[node]
      continue
    }
    deepest = Math.max(deepest, depthOf(node))
    if (isOnScreen(node)) frames.append(frame(node, (lefts[node] - lefts[zoomed]) * scale, widths[node] * scale))
    node++
  }
  graph.style.height = `${(deepest + 1) * ROW_HEIGHT}px`
  graph.replaceChildren(frames)
}

function find () {
  const text = search.value
  let pattern
  try {
    pattern = new RegExp(text, 'i')
  } catch {
    // Half-typed, or a name with brackets: it is still looked for as text.
  }
  isMatch = text === '' ? [] : names.map(name => name.includes(text) || pattern?.test(name) === true)
  let matched = 0
  for (let node = 1; node < count;) {
    // A match inside a match is already counted.
    if (isMatch[treeNames[node - 1]]) matched += values.widths[node]
    node = isMatch[treeNames[node - 1]] ? ends[node] : node + 1
  }
  element('#matched').textContent = text === '' ? '' : `${percent(matched, values.widths[0])} matched`
  draw()
}

function zoom (node) {
  zoomed = node
  draw()
}

function pick () {
  values = measure(picker.selectedIndex)
  if (values.widths[zoomed] === 0) zoomed = 0
  element('#details').textContent = describe(0)
  element('#legend').textContent = `${values.isDiff ? 'Red grew, blue shrank. ' : ''}Click a frame to zoom.`
  find()
}

document.title = element('h1').textContent = settings.title
for (const { type, unit } of settings.sampleTypes) picker.add(new window.Option(`${type} (${unit})`, type))
picker.selectedIndex = settings.column

picker.addEventListener('change', pick)
search.addEventListener('input', find)
view.addEventListener('scroll', draw)
window.addEventListener('resize', draw)
window.addEventListener('keydown', ({ key }) => key === 'Escape' && zoom(0))
element('#reset').addEventListener('click', () => zoom(0))
graph.addEventListener('click', ({ target }) => target.dataset.node && zoom(Number(target.dataset.node)))
graph.addEventListener('mouseover', ({ target }) => {
  if (target.dataset.node) element('#details').textContent = target.title = describe(Number(target.dataset.node))
})
pick()
