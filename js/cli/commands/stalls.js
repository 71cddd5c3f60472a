// The `stalls` command, which shows what blocked the event loop.
'use strict'

const { aboutInput } = require('../errors.js')
const { FILTER, INPUT, LIMIT, REPORT, readDuration } = require('../flags.js')
const { nameOf, openSum } = require('../input.js')
const { filterOptions } = require('../narrow.js')
const { report } = require('../output.js')
const progress = require('../progress.js')
const { placeCell, remainder } = require('../ranking.js')
const { UNCERTAINTY, countStalls, inTime, remarksOn, windowOf } = require('../stalls.js')
const { printable, table } = require('../text.js')
const { noteWarnings } = require('../warnings.js')

/** @import { Stall, StallFrame } from '../../reader/types.js' */

const DEFAULT_STALLS = 10
/** How many of a stack's innermost frames are always shown. Further out, only the project's are. */
const INNERMOST_FRAMES = 3
const MAX_FRAMES = 8

/**
 * @param {StallFrame[]} stack
 * @returns {Array<StallFrame | undefined>} Undefined stands for frames that are left out.
 */
function shownFrames(stack) {
  const wanted = stack.filter((frame, depth) => depth < INNERMOST_FRAMES || frame.owner === '(project)')
  const shown = new Set(wanted.slice(0, MAX_FRAMES))
  return stack.flatMap((frame, depth) => {
    if (shown.has(frame)) return [frame]
    return shown.has(stack[depth - 1]) ? [undefined] : []
  })
}

/**
 * @param {Stall} stall
 * @param {boolean} colour
 */
function* toText(stall, colour) {
  const { since, until } = windowOf(stall)
  const thread = stall.thread ? ` in ${stall.thread.name}` : ''
  const remarks = remarksOn(stall).map(remark => `; ${remark}`)
  yield `\n${printable(`${inTime(stall.duration)}${thread}, from ${since} to ${until}${remarks.join('')}`)}\n`
  /** @param {StallFrame | undefined} frame */
  const toCells = frame => (frame ? ['', inTime(frame.duration), frame.name, placeCell(frame)] : ['', '', '…'])
  yield* table([], shownFrames(stall.stack), toCells, 'lrll', colour)
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Show the longest stretches in which an event loop did not turn',
  operands: 'FILE...',
  files: [1, Infinity],
  flags: {
    limit: { ...LIMIT.limit, help: `the most stalls, or "all" (default: ${DEFAULT_STALLS})` },
    'min-duration': { value: 'TIME', read: readDuration, help: 'the shortest that counts as a stall (default: 20ms)' },
    ...FILTER,
    ...REPORT,
    ...INPUT,
  },
  examples: ['stalls app.pb.gz', 'stalls --since 2s --min-duration 100ms -n 3 app.cpuprofile'],
  async run(files, flags) {
    const { limit = DEFAULT_STALLS, minDuration } = flags
    const reader = await openSum(files, flags)
    const filter = filterOptions(reader, flags)
    progress.update('Looking for stalls')
    const { warnings, ...found } = await reader.stallsAsync({ limit, minDuration, filter }).catch(error => {
      throw files.length === 1 ? aboutInput(error, nameOf(files[0])) : error
    })
    noteWarnings(warnings)
    return report(flags, found, colour => [
      `${countStalls(found, minDuration)}\n`,
      found.stalls.some(stall => !stall.isCertain) ? `${UNCERTAINTY}\n` : '',
      ...found.stalls.map(stall => toText(stall, colour)),
      remainder(found.stalls.length, found.count),
    ])
  },
}
