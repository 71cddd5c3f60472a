// How much of the JavaScript heap one result may take. V8 ends the process when its heap is full.
'use strict'

const { builtin, env, totalMemory } = require('./platform/node.js')

const MEGABYTE = 2 ** 20
const USUAL_HEAP = 2 ** 31

/** V8 gives up before its heap is quite full, and the program needs some of it too. */
const USABLE = 0.75

/**
 * The most that V8 gives the young generation unless told otherwise.
 * @returns {number}
 */
function defaultYoungSize() {
  const inWorker = builtin('worker_threads')?.resourceLimits?.maxYoungGenerationSizeMb
  if (inWorker) return inWorker * MEGABYTE
  const [major, minor] = String(process.versions.v8).split('.').map(Number)
  const ceiling = major < 13 ? 48 : major === 13 || (major === 14 && minor < 2) ? 192 : 96
  // A smaller machine gets a smaller one, by powers of two.
  return Math.min(ceiling, 3 * 2 ** Math.ceil(Math.log2(totalMemory() / MEGABYTE / 64))) * MEGABYTE
}

/**
 * @param {number} limit Of the whole heap.
 * @returns {number}
 */
function youngSize(limit) {
  const flags = [env('NODE_OPTIONS'), ...process.execArgv].join(' ').replaceAll('_', '-')
  const semiSpace = Number([...flags.matchAll(/--max-semi-space-size[= ]"?(\d+)/g)].pop()?.[1])
  if (semiSpace) return 3 * 2 ** Math.ceil(Math.log2(semiSpace)) * MEGABYTE
  return Math.min(defaultYoungSize(), flags.includes('--max-heap-size') ? limit / 4 : Infinity)
}

/**
 * The size that the old generation may reach, where results end up. V8's own figure is right however it
 * was set, but includes the young generation, which is most of a small heap.
 * @returns {number}
 */
function oldSize() {
  const limit = builtin('v8')?.getHeapStatistics().heap_size_limit
  // Among browsers, only Chromium tells its limit.
  if (!limit) return /** @type {any} */ (globalThis).performance?.memory?.jsHeapSizeLimit ?? USUAL_HEAP
  const young = youngSize(limit)
  return limit > young ? limit - young : limit / 2
}

/** @type {number | undefined} */
let size

/**
 * It ignores what is in use now, which may be mostly garbage.
 * @returns {number}
 */
const heapLimit = () => Math.floor(USABLE * (size ??= oldSize()))

module.exports = { heapLimit }
