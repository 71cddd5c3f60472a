// How much of the JavaScript heap one result may take. V8 ends the process when its heap is full.
//
// A result ends up in the heap's old generation. V8 tells only the limit of the old and the young one together, and
// the young one can be most of that: a limit of 292 MB may leave the old one 100 MB or 244 MB. Only the settings that
// made the heap tell those apart, so they are read, and a bound stands in where there are none.
'use strict'

const { builtin, env, totalMemory } = require('./platform/node.js')

const MEGABYTE = 2 ** 20

/** Assumed where the host does not tell its limit. */
const USUAL_HEAP = 2 ** 31

/** V8 gives up before its heap is quite full, and the program needs some of it too. */
const USABLE_SHARE = 0.75

/** Unless it is told to, V8 makes the young generation no larger than this, nor than a share of the memory. */
const LARGEST_YOUNG = 192 * MEGABYTE
const LARGEST_YOUNG_SHARE_OF_MEMORY = 0.1

/** When V8 splits `--max-heap-size` between the generations, the old one gets at least this share. */
const LEAST_OLD_SHARE = 0.75

/** Assumed where a setting that is out of sight has made the heap so small that the bound leaves less. */
const SMALLEST_OLD = 16 * MEGABYTE

const SEMI_SPACES = 3

/**
 * The number that the process was given for a flag. The last one counts, and the command line follows NODE_OPTIONS.
 * @param {string} flag
 * @returns {number} 0 if the flag is not set.
 */
function flagValue(flag) {
  const fromEnvironment = (env('NODE_OPTIONS') ?? '').replaceAll('"', '').split(' ')
  const words = [...fromEnvironment, ...process.execArgv].flatMap(word => word.replaceAll('_', '-').split('='))
  const position = words.lastIndexOf(flag)
  return position < 0 ? 0 : Number(words[position + 1]) || 0
}

/**
 * The size of a young generation. V8 rounds each of its semi-spaces up to a power of two.
 * @param {number} semiSpaceMegabytes
 */
const youngSize = semiSpaceMegabytes => SEMI_SPACES * 2 ** Math.ceil(Math.log2(semiSpaceMegabytes)) * MEGABYTE

/** @returns {number} The size that a flag gives the old generation, or 0. */
function requestedOldSize() {
  const percentage = flagValue('--max-old-space-size-percentage')
  const megabytes = percentage > 0 ? (totalMemory() / MEGABYTE) * (percentage / 100) : flagValue('--max-old-space-size')
  return Math.floor(megabytes) * MEGABYTE
}

/**
 * How much of the heap's limit surely belongs to the old generation.
 * @param {number} limit
 * @returns {number}
 */
function oldPartOf(limit) {
  // A flag that asks for more than the limit is not in force: the program has set NODE_OPTIONS for its children.
  const semiSpace = flagValue('--max-semi-space-size')
  if (semiSpace > 0 && youngSize(semiSpace) < limit) return limit - youngSize(semiSpace)

  const requested = requestedOldSize()
  if (requested > 0 && requested < limit) return requested
  if (flagValue('--max-heap-size') > 0) return LEAST_OLD_SHARE * limit

  // Flags overrule a worker's limits even where it cannot see them, so neither of the two is trusted alone.
  const { maxYoungGenerationSizeMb = 0, maxOldGenerationSizeMb = 0 } = builtin('worker_threads')?.resourceLimits ?? {}
  if (maxYoungGenerationSizeMb > 0) {
    const rest = limit - youngSize(maxYoungGenerationSizeMb / SEMI_SPACES)
    return Math.min(rest > 0 ? rest : SMALLEST_OLD, maxOldGenerationSizeMb * MEGABYTE)
  }

  const largestYoung = Math.min(LARGEST_YOUNG, LARGEST_YOUNG_SHARE_OF_MEMORY * totalMemory())
  return Math.max(limit - largestYoung, SMALLEST_OLD)
}

/** @returns {number} A size that the old generation can reach. */
function oldSize() {
  const limit = builtin('v8')?.getHeapStatistics().heap_size_limit
  if (!limit) {
    // Among browsers, only Chromium tells its limit.
    const { performance } = /** @type {{ performance?: { memory?: { jsHeapSizeLimit: number } } }} */ (globalThis)
    return performance?.memory?.jsHeapSizeLimit ?? USUAL_HEAP
  }
  return oldPartOf(limit)
}

/** @type {number | undefined} */
let knownOldSize

/**
 * The most bytes that one result may take. What is in use now is not counted, since it may be mostly garbage.
 * @returns {number}
 */
function heapLimit() {
  knownOldSize ??= oldSize()
  return Math.floor(USABLE_SHARE * knownOldSize)
}

module.exports = { heapLimit }
