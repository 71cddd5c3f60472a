// What only Node.js, Bun and Deno have. Bundlers put `browser.js` in its place.
'use strict'

const MEGABYTE = 2 ** 20
const USUAL_HEAP = 2 ** 31

/**
 * For what a host may refuse: Deno guards the environment, and an ES module bundle has no `require`.
 * @template T
 * @param {() => T} read
 * @returns {T | undefined}
 */
function ifAllowed (read) {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** @type {number | undefined} */
let oldSpace

/** The size that the old generation may reach, where decoded objects end up. @returns {number} */
function heapSize () {
  if (oldSpace === undefined) {
    const flags = [ifAllowed(() => process.env.NODE_OPTIONS), ...process.execArgv].join(' ')
    const flagged = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ]"?(\d+)/g)].pop()?.[1]
    const threads = ifAllowed(() => process.getBuiltinModule?.('worker_threads') ?? require('worker_threads'))
    const megabytes = Number(flagged) || threads?.resourceLimits?.maxOldGenerationSizeMb || Infinity
    // V8's own figure includes the young generation, which is most of a small heap.
    const heap = ifAllowed(() => (process.getBuiltinModule?.('v8') ?? require('v8')).getHeapStatistics())
    oldSpace = Math.min(megabytes * MEGABYTE, heap?.heap_size_limit ?? USUAL_HEAP)
  }
  return oldSpace
}

module.exports = {
  heapSize,
  // Required here, so that the caller catches a host that cannot even run the loader.
  loadBinary: () => require('./loader.js').loadBinary(),
  requestedBackend: ifAllowed(() => process.env.PPROF_FORMAT_NATIVE_BACKEND),
  /** @returns {typeof import('zlib') | undefined} */
  zlib: () => ifAllowed(() => process.getBuiltinModule?.('zlib') ?? require('zlib')),
}
