// The data in the page. `src/report/flame.rs` wrote it.
import { find } from './dom.mjs'

/** @typedef {{ first: number[], second: number[], values: number[][] }} Sums */

/** @type {{ title: string, notes: string[], column: number, sampleTypes: Array<{ type: string, unit: string, whole: number }>, sources: Array<[string, Array<[number, string]>]> | null }} */
export const settings = JSON.parse(find('#settings').textContent)

function unpack() {
  const binary = atob(find('#data').textContent)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at)
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json()
}

/** @type {{ texts: string[], definitions: number[][], frames: number[], depths: number[], labels: string[][], labelSets: number[][], rows: Sums, lines: Sums, times: Sums, step: number, notes: string[] }} */
export const data = await unpack()

const texts = data.texts.map(printable)

export const definitions = data.definitions.map(([name, file, owner, line]) => {
  return { name: texts[name], file: texts[file], rawFile: data.texts[file], owner: texts[owner], line }
})

// Node 0 is the whole profile, and each node is followed by its descendants.
export const nodeCount = data.frames.length + 1
export const definitionOf = new Int32Array(nodeCount).fill(-1)
export const depthOf = new Uint32Array(nodeCount)
export const parentOf = new Uint32Array(nodeCount)
/** The node after its last descendant. */
export const endOf = new Uint32Array(nodeCount).fill(1)

function link() {
  const path = [0]
  for (let node = 1; node < nodeCount; node++) {
    definitionOf[node] = data.frames[node - 1]
    depthOf[node] = data.depths[node - 1] + 1
    parentOf[node] = path[depthOf[node] - 1]
    path[depthOf[node]] = node
    endOf[node] = node + 1
  }
  for (let node = nodeCount - 1; node > 0; node--) endOf[parentOf[node]] = Math.max(endOf[parentOf[node]], endOf[node])
}
link()

export const labelKeys = [...new Set(data.labels.map(([key]) => key))].sort()
export const stepCount = data.times.second.reduce((count, step) => Math.max(count, step + 1), 0)
export const hasBase = data.labelSets.some(([isBase]) => isBase === 1)
