// Reads the profile that is embedded in the page, and links its call tree.
import { printable } from '../../printable.js'
import { find } from './dom.mjs'

/**
 * What `js/flamegraph/page.js` wrote.
 * @typedef {object} Settings
 * @property {string} title
 * @property {string[]} notes
 * @property {number} column The sample type that the page opens on.
 * @property {Array<{ type: string, unit: string, whole: number }>} sampleTypes `whole` is what shares are of.
 * @property {Array<[file: string, Array<[line: number, text: string]>]> | null} sources Null without `--source`.
 */

/**
 * Sums by a pair of numbers, as columns.
 * @typedef {object} Sums
 * @property {number[]} first
 * @property {number[]} second
 * @property {number[][]} values One column for each sample type.
 */

/**
 * What `src/report/flame.rs` wrote. It has no root node, so its numbers for nodes are one less than the viewer's.
 * @typedef {object} Data
 * @property {string[]} texts
 * @property {Array<[name: number, file: number, owner: number, line: number]>} definitions The functions. All but
 *   the line are positions in `texts`.
 * @property {number[]} frames Each node's definition.
 * @property {number[]} depths Each node's depth.
 * @property {Array<[key: string, value: string]>} labels
 * @property {Array<[isBase: number, ...labels: number[]]>} labelSets 1 for the base of a difference or else 0, and
 *   then positions in `labels`.
 * @property {Sums} rows By node and label set.
 * @property {Sums} lines By row and line.
 * @property {Sums} times By row and step of the timeline.
 * @property {number} step A step's length in nanoseconds.
 * @property {Array<{ file: string | null, message: string }>} notes Why some time is not on its line.
 */

/** @type {Settings} */
export const settings = JSON.parse(find('#settings').textContent)

/**
 * The data is JSON, gzipped and then in Base64.
 * @returns {Promise<Data>}
 */
function unpack() {
  const binary = atob(find('#data').textContent)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at)
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))
  return new Response(json).json()
}

export const data = await unpack()

const texts = data.texts.map(printable)

/** The functions, ready to show. `rawFile` is not escaped, and is for looking things up. */
export const definitions = data.definitions.map(([name, file, owner, line]) => {
  return { name: texts[name], file: texts[file], rawFile: data.texts[file], owner: texts[owner], line }
})

/** Stands for a definition where there is none: at the root, or when nothing is selected. */
export const NO_DEFINITION = -1

// The call tree, as arrays by node. Node 0 is the whole profile, and each node is followed by its descendants.
export const nodeCount = data.frames.length + 1
export const definitionOf = new Int32Array(nodeCount).fill(NO_DEFINITION)
export const depthOf = new Uint32Array(nodeCount)
export const parentOf = new Uint32Array(nodeCount)
/** The node after its last descendant. */
export const endOf = new Uint32Array(nodeCount).fill(1)

function linkTree() {
  const latestAtDepth = [0]
  for (let node = 1; node < nodeCount; node++) {
    definitionOf[node] = data.frames[node - 1]
    depthOf[node] = data.depths[node - 1] + 1
    parentOf[node] = latestAtDepth[depthOf[node] - 1]
    latestAtDepth[depthOf[node]] = node
    endOf[node] = node + 1
  }
  for (let node = nodeCount - 1; node > 0; node--) {
    const parent = parentOf[node]
    endOf[parent] = Math.max(endOf[parent], endOf[node])
  }
}
linkTree()

export const labelKeys = [...new Set(data.labels.map(([key]) => key))].sort()
export const stepCount = data.times.second.reduce((count, step) => Math.max(count, step + 1), 0)
/** Whether the profile is a difference whose base is marked. */
export const hasBase = data.labelSets.some(([isBase]) => isBase === 1)
