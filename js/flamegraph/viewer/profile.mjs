// Reads the profile that is embedded in the page.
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
 * @property {{ count: number, list: Stall[] }} [stalls] `list` has the longest.
 */

/**
 * One of the reader's stalls. Its times are in milliseconds, and `name` is the function that held most of it.
 * @typedef {{ since: number, until: number, thread?: string, name: string }
 *   & Record<'isCertain' | 'mayBeShortTurns' | 'isStartUp', boolean>} Stall
 */

/**
 * A table by columns: one for each number of its keys, and one for each sample type.
 * @typedef {{ keys: number[][], values: number[][] }} Sums
 */

/**
 * `src/report/flame/timeline.rs` describes the fields.
 * @typedef {object} Timeline
 * @property {number} since
 * @property {number} until
 * @property {number} step
 * @property {'start' | 'end' | 'stretch'} marks
 * @property {[column: number, nanosPerUnit: number] | null} wall
 * @property {Array<{ label: [key: string, text: string] | null, count: number }>} threads
 * @property {Sums} moments
 */

/**
 * `src/report/flame/mod.rs` describes the fields. It has no root node, so its nodes are one less than the viewer's.
 * @typedef {object} Data
 * @property {string[]} texts
 * @property {Array<[name: number, file: number, owner: number]>} definitions
 * @property {number[][]} places
 * @property {number[]} frames
 * @property {number[]} depths
 * @property {Array<[key: string, value: string]>} labels
 * @property {Array<{ isBase: boolean, state: 'idle' | 'program' | 'collectingGarbage' | null, labels: number[] }>} kinds
 * @property {Sums} rows
 * @property {Sums} ticks
 * @property {Timeline | null} timeline
 * @property {boolean} dropsIdle
 * @property {Array<{ file: string | null, message: string }>} notes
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

// The two owners that are not packages. Only these have names in brackets.
export const PROJECT = '(project)'
export const RUNTIME = '(runtime)'

/** The functions, ready to show. `rawFile` is not escaped, and is for looking things up. */
export const definitions = data.definitions.map(([name, file, owner]) => {
  return { name: texts[name], file: texts[file], rawFile: data.texts[file], owner: texts[owner] }
})

/** While only the project's code is shown, this stands for the samples that have none of it. */
export const OUTSIDE = definitions.push({ name: '(outside your code)', file: '', rawFile: '', owner: RUNTIME }) - 1

/** Stands for a definition where there is none: at the root, or when nothing is selected. */
export const NO_DEFINITION = -1

/** The samples, added up by all that the page tells them apart by. Each field is an array by row. */
export const rows = {
  node: data.rows.keys[0].map(node => node + 1),
  kind: data.rows.keys[1].map(kind => data.kinds[kind]),
  line: data.rows.keys[2],
}

export const labelKeys = [...new Set(data.labels.map(([key]) => key))].sort()

/** Whether the profile is a difference whose base is marked. */
export const hasBase = data.kinds.some(kind => kind.isBase)

/**
 * Whether a row is idle time that the graph and the table leave out.
 * @param {number} row
 */
export const isDroppedIdle = row => data.dropsIdle && rows.kind[row].state === 'idle'
