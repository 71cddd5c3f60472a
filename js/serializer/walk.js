// Walks a profiler's tree into a log, and pauses whenever the clock says so.
'use strict'

const { expectFields } = require('./doubt.js')
const { Frames } = require('./frames.js')

/** @import * as T from '../../index.js' */
/** @import { Log } from './log.js' */
/** @import { Revision } from './revisions.js' */
/** @import { Clock } from './slices.js' */
/** @import { TreeNode } from './types.js' */

const NODE_FIELDS = ['name', 'scriptName', 'scriptId', 'lineNumber', 'columnNumber', 'children']

/** How many entries of a table are packed between two looks at the clock. */
const PART_LENGTH = 128

/**
 * @typedef {object} Beginning
 * @property {TreeNode[]} children The nodes at the top.
 * @property {Pick<T.ProfileInput, 'sampleType' | 'periodType' | 'period'>} fields
 *
 * @typedef {object} Source What a wall or a heap tree brings to the walk.
 * @property {ConstructorParameters<typeof Frames>[2]} frameOptions
 * @property {ReadonlySet<string>} nodeFields
 * @property {T.ProfileInput} times The profile's fields that are known at the call.
 * @property {(log: Log, clock: Clock) => Generator<void, Beginning>} begin
 * @property {(log: Log, node: any) => number} enter Returns how many items the node has.
 * @property {(log: Log, node: any, index: number) => void} item
 * @property {(log: Log, node: any) => void} leave
 */

/**
 * Logs everything up to the end of the string table, and returns the profile's fields but for its samples and times.
 * @param {Source} source
 * @param {Revision} revision
 * @param {Log} log
 * @param {Clock} clock
 * @returns {Generator<void, T.ProfileInput>}
 */
function * walk (source, revision, log, clock) {
  const { strings } = log
  const frames = new Frames(strings, revision, source.frameOptions)
  const { children, fields } = yield * source.begin(log, clock)
  log.part({ sampleType: fields.sampleType })

  // The last child comes first.
  const lists = [children]
  const left = [children.length]
  for (let depth = 0; depth >= 0;) {
    if (left[depth] === 0) {
      depth--
      continue
    }
    const node = lists[depth][--left[depth]]
    expectFields(node, source.nodeFields, 'a node')
    const locationId = frames.locate(node)
    if (locationId !== 0) {
      log.node(depth, locationId)
      const count = source.enter(log, node)
      for (let index = 0; index < count; index++) {
        if (clock.isUp()) yield
        source.item(log, node, index)
      }
      source.leave(log, node)
      left[++depth] = (lists[depth] = node.children).length
    }
    if (clock.isUp()) yield
  }

  const comment = frames.lacksMaps ? [strings.dedup('dd:has-missing-map-files')] : []
  yield * inParts(frames.locations, clock, location => log.part({ location }))
  yield * inParts(frames.functions, clock, list => log.part({ function: list }))
  yield * inParts(strings.strings, clock, list => log.part({ stringTable: { strings: list } }))
  return { ...fields, location: frames.locations, function: frames.functions, stringTable: strings, comment }
}

/** @template Item @param {Item[]} items @param {Clock} clock @param {(part: Item[]) => void} use */
function * inParts (items, clock, use) {
  for (let start = 0; start < items.length; start += PART_LENGTH) {
    use(items.slice(start, start + PART_LENGTH))
    if (clock.isUp()) yield
  }
}

module.exports = { NODE_FIELDS, walk }
