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

/** @returns {number | undefined} */
function workerMegabytes () {
  return ifAllowed(() => process.getBuiltinModule?.('worker_threads') ?? require('worker_threads'))?.resourceLimits?.maxOldGenerationSizeMb
}

/** @type {number | undefined} */
let oldSpace

/** The size that the old generation may reach, where decoded objects end up. @returns {number} */
function heapSize () {
  if (oldSpace === undefined) {
    const flags = [ifAllowed(() => process.env.NODE_OPTIONS), ...process.execArgv].join(' ')
    const flagged = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ]"?(\d+)/g)].pop()?.[1]
    const limit = ifAllowed(() => (process.getBuiltinModule?.('v8') ?? require('v8')).getHeapStatistics())?.heap_size_limit ?? USUAL_HEAP
    // V8's figure includes the young generation, which is most of a small heap.
    oldSpace = Math.min(limit, (Number(flagged) || (limit < USUAL_HEAP && workerMegabytes()) || Infinity) * MEGABYTE)
  }
  return oldSpace
}

module.exports = {
  /** @param {string} name @returns {import('diagnostics_channel').Channel | undefined} */
  channel: name => ifAllowed(() => (process.getBuiltinModule?.('diagnostics_channel') ?? require('diagnostics_channel')).channel(name)),
  heapSize,
  // Required here, so that the caller catches a host that cannot even run the loader.
  loadBinary: () => require('./loader.js').loadBinary(),
  requestedBackend: ifAllowed(() => process.env.PPROF_FORMAT_NATIVE_BACKEND),
  /** @returns {typeof import('zlib') | undefined} */
  zlib: () => ifAllowed(() => process.getBuiltinModule?.('zlib') ?? require('zlib')),
}
